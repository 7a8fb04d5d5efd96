import threading

from werkzeug.test import Client
from werkzeug.wrappers import Response

from tests.support.people import eventually
from wye_http import watchdog


def test_clients_are_turned_away_for_as_long_as_the_store_is_silent(monkeypatch):
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.02)
    answers, hung_up = threading.Event(), threading.Event()
    client = Client(watchdog.Watchdog(Response("well"), answers.wait, hung_up.set))
    assert hung_up.wait(30)
    assert client.post("/v1/players").json["code"] == "store_unavailable"
    assert client.get("/healthz").text == "well"
    answers.set()
    eventually(lambda: client.post("/v1/players").text == "well")
