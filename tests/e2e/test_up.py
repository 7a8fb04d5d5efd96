"""The life of `wye up`: its children, its ends and its refusals."""

import os
import signal
import time

import click
import httpx
import pytest

from tests.support.people import ME, ai, eventually, ok, play, start
from tests.support.processes import StoreServer, Up, descendants, is_running, run_wye
from wye_cli import valkey


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("own"), ai_processes=1) as server:
        yield server


def heard(call):
    """The answer of `call` once the server is back."""

    def attempt():
        try:
            return call()
        except (httpx.TransportError, AssertionError):
            return None

    return eventually(attempt, 90)


def test_a_busy_port_or_data_folder_gets_advice(own, tmp_path):
    port = run_wye("up", "--port", own.port, "--data", tmp_path)
    folder = run_wye("up", "--port", valkey.free_port(), "--data", own.data)
    for result, advice in ((port, "--port"), (folder, "--data")):
        assert result.returncode == 1 and advice in result.stderr and result.stderr.count("\n") == 1
    assert own.answers()


def test_the_ai_replies_while_an_analysis_is_stuck(own):
    ann, bo = own.person(), own.person()
    over = ann.resign(play(start("yote", ann, bo), [ann, bo], actions=2))
    path, analyst = f"/v1/matches/{over['id']}/analysis", own.child("--role analyse")
    os.killpg(os.getpgid(analyst), signal.SIGSTOP)
    try:
        ok(ann.post(path))
        assert play(ann.create("yinsh", ME, ai()), [ann], actions=2)["ply"] >= 3
        assert ok(ann.get(path))["status"] == "pending"
    finally:
        os.killpg(os.getpgid(analyst), signal.SIGCONT)
    eventually(lambda: ok(ann.get(path))["analysis"], 120)


def test_play_goes_on_when_every_child_is_killed(own):
    ann = own.person()
    view = play(ann.create("yinsh", ME, ai(2)), [ann], actions=2)
    victims = [pid for pid, command in descendants(own.pid).items() if "reaper" not in command]
    for pid in victims:
        os.kill(pid, signal.SIGKILL)
    assert heard(lambda: ann.view(view))["version"] >= view["version"]
    assert play(view, [ann], actions=2)["ply"] == 7


def test_the_workers_outlive_their_broker(own):
    ann = own.person()
    view = ann.create("yinsh", ai(), ai())
    eventually(lambda: ann.view(view)["ply"] > 2)
    workers = [own.child(f"--role {role}") for role in ("project", "think", "tend")]
    os.kill(own.server("broker").info()["process_id"], signal.SIGKILL)
    eventually(lambda: ann.view(view)["status"] == "finished", 90)
    assert all(map(is_running, workers))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_no_process_is_left_behind_and_every_match_goes_on(own, how):
    ann = own.person()
    view = play(ann.create("yspahan", ME, ai(), ai()), [ann], actions=3)
    children = descendants(own.pid)
    assert own.stop(how) == (-9 if how == signal.SIGKILL else 0)
    eventually(lambda: not any(map(is_running, children)), 5)
    stopped = time.time() * 1000
    own.start()
    assert int(own.server().hget("wye:{p0}:pulse", "beat")) > stopped
    assert ann.events(view)[view["version"] - 1]["hash"] == view["head"]
    assert play(view, [ann], actions=3)["ply"] > view["ply"]


def test_a_store_that_does_not_persist_is_refused(tmp_path):
    with StoreServer(tmp_path) as store:
        for command in (["up", "--data", tmp_path / "data"], ["serve", "query"]):
            result = run_wye(*command, "--port", 0, store_url=store.url)
            assert result.returncode == 1 and "appendonly yes" in result.stderr


def test_a_first_run_without_a_network_says_what_to_do(tmp_path, monkeypatch):
    async def offline(_):
        raise OSError("dns error")

    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(valkey.platformdirs, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(valkey, "_install", offline)
    with pytest.raises(click.ClickException, match=r"dns error.*needs a network.*WYE_STORE_URL"):
        valkey.find()
    assert not list(tmp_path.iterdir())


def test_an_outage_longer_than_the_clock_costs_no_time_and_then_the_flag_falls(own):
    """A flag falls by the stored deadline, whatever became of the broker."""
    ann, bo = own.person(), own.person()
    view = play(start("yote", ann, bo, clock={"initial": 6}), [ann, bo], actions=2)
    own.stop(signal.SIGKILL)
    eventually(lambda: time.time() * 1000 > view["clocks"]["deadline"])
    own.start()
    own.server("broker").flushall()
    with ann.follow(view) as stream:
        credited, *_, forfeited, ended = [event for _, one in stream for event in one["events"]][
            view["version"] :
        ]
    assert (credited["type"], credited["seat"], ended["reason"]) == ("credited", 0, "timeout")
    credit = sum(event.get("ms", 0) for event in ann.events(view, after=view["version"]))
    assert credit > 5000 and forfeited["at"] >= view["clocks"]["deadline"] + credit
