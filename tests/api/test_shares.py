"""Sharing a web process's loop and its side process among players."""

import os
import signal
import threading

import pytest

from tests.support.clock import ManualClock
from tests.support.people import eventually, ok, play, refused, start
from tests.support.processes import descendants, is_running
from wye.core.refusals import TooMany
from wye_http import dispatch
from wye_http.shares import Pacer, Turns


@pytest.fixture
def clock():
    (clock := ManualClock()).stop()
    return clock


def test_each_key_waits_for_its_own_work_alone(clock):
    pacer = Pacer(clock, share=0.25, burst_seconds=2)
    pacer.charge("noisy", 2)
    assert pacer.delay("noisy") == pytest.approx(0, abs=1e-6)
    pacer.charge("noisy", 1)
    assert (pacer.delay("noisy"), pacer.delay("quiet")) == (pytest.approx(4), 0)
    clock.advance(3_600_000)
    pacer.charge("noisy", 3)
    assert pacer.delay("noisy") == pytest.approx(4), "a long rest saves up no more than the burst"


def test_a_key_that_has_its_turns_waits_and_others_do_not():
    turns, entered = Turns(1, patience_seconds=30), threading.Event()

    def second():
        with turns.take("noisy"):
            entered.set()

    with turns.take("noisy"), turns.take("quiet"):
        threading.Thread(target=second).start()
        assert not entered.wait(0.05)
    assert entered.wait(30)


def test_a_turn_that_does_not_come_is_refused():
    turns = Turns(1, patience_seconds=0.01)
    with turns.take("noisy"), pytest.raises(TooMany), turns.take("noisy"):
        pass
    with turns.take("noisy"):
        pass


def test_a_flood_of_queries_holds_up_neither_its_senders_moves_nor_others(make_site, monkeypatch):
    site = make_site(rate_limits=True, rate_limit_scale=0.02)
    ann, bo = site.people(2)
    view, waits = start("yote", ann, bo), []
    site.clock.stop()
    site.clock.advance(60_000)
    monkeypatch.setattr(site.clock, "sleep", waits.append)
    replies = [ann.get("/v1/me") for _ in range(60)]
    assert waits == sorted(waits) and 4.5 < waits[-1] <= 5.001
    assert refused(replies[-1]) == (429, "rate_limited")
    waits.clear()
    assert ok(bo.get("/v1/me")) and ok(ann.act(view, "c3")) and not waits


def test_idempotency_keys_do_not_add_up_without_limit(make_site, monkeypatch):
    monkeypatch.setattr(dispatch, "KEYS", dispatch.RateLimit("keys", each="3/day"))
    site = make_site(rate_limits=True)
    ann, path = site.person(), "/v1/matches/0000000000000000/resign"
    statuses = [ann.post(path, headers={"Idempotency-Key": str(key)}).status_code for key in range(4)]
    assert statuses == [404, 404, 404, 429]


def test_moves_go_on_without_the_side_process_and_it_is_replaced(up):
    ann, bo = up.person(), up.person()
    view = start("yote", ann, bo)
    os.kill(side := up.child("serve side"), signal.SIGKILL)
    eventually(lambda: not is_running(side))
    view = play(view, [ann, bo], 4)
    assert view["ply"] == 4 and not any("serve side" in one for one in descendants(up.pid).values())
    assert len(ann.events(view)) == view["version"] and up.child("serve side") != side


def test_uses_reach_the_broker_in_batches_and_one_process_still_refuses_exactly(make_site):
    site, limit = make_site(rate_limits=True), dispatch.RateLimit("things", each="250/minute", batch=100)
    site.clock.stop()
    for used in range(1, 251):
        site.writer.limiter.hit(limit, "ann", "home")
        assert (
            sum(map(int, site.broker.mget(["none", *site.broker.keys("*things*")])[1:])) == used // 100 * 100
        )
    with pytest.raises(TooMany):
        site.writer.limiter.hit(limit, "ann", "home")
