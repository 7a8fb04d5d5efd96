import contextlib
import threading

import httpx
import pytest

from wye.client import Client, bot_state, connection


@pytest.fixture(autouse=True)
def no_ambient_server(monkeypatch):
    for name in ("WYE_URL", "WYE_TOKEN", "WYE_PASSWORD"):
        monkeypatch.delenv(name, raising=False)


class Wire(httpx.BaseTransport):
    """The way to the services in this process. `meddle` stands between, and is handed the way on."""

    def __init__(self, site):
        self.site, self.requests, self._replies = site, [], []
        self.meddle = lambda request, onward: onward(request)

    def handle_request(self, request):
        self.requests.append(request)
        return self.meddle(request, self._onward)

    def _onward(self, request):
        # Kept until the end, since a stream that the garbage collector closes can deadlock fakeredis.
        self._replies.append(reply := self.site.http._transport.handle_request(request))
        return httpx.Response(reply.status_code, headers=reply.headers, content=iter(reply.stream))

    def close(self):
        for reply in self._replies:
            with contextlib.suppress(ValueError):  # Another thread is reading it to its end.
                reply.close()


@pytest.fixture
def connect(site, monkeypatch):
    """Makes a client of `site`, whose `wire` a test can meddle with. It is a guest unless told otherwise."""
    monkeypatch.setattr(connection, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(bot_state, "REST_SECONDS", 0.01)
    made = []

    def make(token=None, *, sign_up=True, patience=60, **account):
        client = Client("http://wye.test", token, patience=patience)
        client.wire = Wire(site)
        client._line.http = httpx.Client(base_url=client.url, transport=client.wire)
        made.append(client)
        if sign_up and not token:
            client.id = client.sign_up(**account).id
        return client

    yield make
    site.reader.pubsub.close_all()
    for client in made:
        client.close()


@pytest.fixture
def working(site):
    """Keeps the workers of `site` running."""
    stop = threading.Event()

    def work():
        while not stop.wait(0.02):
            site.pair()

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    yield site
    stop.set()
    thread.join()
