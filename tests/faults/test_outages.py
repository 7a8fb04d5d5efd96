"""Clocks stop whenever a player cannot see or answer a move, and owed work outlasts any outage."""

import pytest
import redis

from tests.chaos.stores import soon
from tests.support.people import ME, ai, ok, play, start
from tests.support.processes import Process, StoreServer
from tests.support.site import Parts
from wye import ai as engines
from wye.matches.service.ai_seats import AiSeats
from wye.matches.store.heartbeat import GAP_MS, RETURN_MS
from wye.storage.broker import BEHIND_A_QUEUE_MS
from wye.storage.connection import STORE_FAULTS
from wye.storage.fair_queue import FairQueues
from wye_cli.valkey import DURABLE
from wye_worker.jobs import OVERDUE_MS
from wye_worker.tasks.matches import sweep_schedule


@pytest.fixture
def site(real_site):
    real_site.clock.stop()
    real_site.live(0)
    return real_site


def timed_match(site, seconds):
    people = site.people(2)
    return people[0], play(start("yote", *people, clock={"initial": seconds}), people, actions=2)


def live(site, ms, *, without=None):
    """Let time pass with every part of the service at work but one. Deadlines are enforced all along."""
    for _ in range(ms // 1000):
        site.live(1000, without=without)
        for partition in range(site.worker.store.partitions):
            due = site.worker.schedule.due(partition, site.worker.heartbeat.last_beat(partition).now)
            site.run("enforce_deadlines", [due])


@pytest.mark.parametrize("down", ["command", "query", "projector"])
def test_an_outage_longer_than_the_clock_costs_no_time(site, down):
    ann, view = timed_match(site, 200)
    live(site, 220_000, without=down)
    site.live(0)
    mine = ann.view(view)
    after = ok(ann.act(mine, mine["legal_actions"][0]))
    credits = [event["ms"] for event in ann.events(view) if event["type"] == "credited"]
    assert after["status"] == "playing" and sum(credits) >= 210_000


def test_a_flag_still_falls_after_an_outage(site):
    ann, view = timed_match(site, 10)
    site.clock.advance(2 * GAP_MS)
    site.live(0)
    live(site, RETURN_MS + 9000)
    assert ann.view(view)["status"] == "playing"
    live(site, 1000)
    assert ann.view(view)["end_reason"] == "timeout"


def test_the_time_to_come_back_after_an_outage_is_given_back_too_and_only_once(site):
    ann, view = timed_match(site, 1)
    for _ in range(2):
        site.clock.advance(2 * GAP_MS)
        live(site, 2000)
    mine = ann.view(view)
    after = ok(ann.act(mine, mine["legal_actions"][0]))
    assert after["status"] == "playing" and after["clocks"]["remaining"][0] == 1000


def test_a_command_that_gets_through_does_not_end_an_outage_for_the_others(site):
    people = site.people(2)
    before = [site.writer.heartbeat.last_beat(partition) for partition in (0, 1)]
    site.clock.advance(2 * GAP_MS)
    play(start("yote", *people), people, actions=2)
    assert [site.writer.heartbeat.last_beat(partition) for partition in (0, 1)] == before


def unavailable(*_):
    raise redis.ConnectionError


def test_an_outage_does_not_make_the_ai_play_at_random(site, monkeypatch):
    ann = site.person()
    view = ann.create("yinsh", ai(8), ME)
    monkeypatch.setattr(engines, "choose", lambda state, *_: state.legal_actions()[7])
    with monkeypatch.context() as patch:
        patch.setattr(site.worker.log, "append", unavailable)
        for _ in range(5):
            with pytest.raises(redis.ConnectionError):
                site.worker.services[AiSeats].play(view["id"], 0)
    chosen = site.worker.log.load(view["id"]).state.legal_actions()[7]
    site.worker.services[AiSeats].play(view["id"], 0)
    assert ann.events(view)[-1]["action"] == chosen


def test_an_outage_does_not_drop_a_question(site, monkeypatch):
    ann = site.person()
    view = ann.create("yote", ME, ai())
    ok(ann.command(view, "hint"))
    with monkeypatch.context() as patch:
        patch.setattr(site.worker.advice.jobs, "finish", unavailable)
        for _ in range(5):
            with pytest.raises(redis.ConnectionError):
                site.sweep()
    site.sweep()
    assert ok(ann.get(f"/v1/matches/{view['id']}/hint"))["action"] in view["legal_actions"]


def test_a_lost_ai_task_is_sent_again_although_the_queue_never_empties(site):
    site.person().create("yote", ai(), ME)
    queues = site.worker.services[FairQueues]
    queues.add("think", "move", "another match", 0, owner="somebody else", cost_ms=1)
    for waited, jobs in ((OVERDUE_MS, 1), (BEHIND_A_QUEUE_MS, 2)):
        site.clock.advance(waited + 1000)
        site.run_loop(sweep_schedule)
        assert queues.length("think") == jobs


def test_a_store_that_is_loading_its_data_is_waited_for_and_not_refused(tmp_path):
    with StoreServer(tmp_path, *DURABLE, "key-load-delay 100") as store:
        for _ in range(300):
            store.client.eval("for _ = 1, 500 do redis.call('INCR', 'count') end", 0)
        store.kill()
        Process.start(store)
        assert soon(store.client.info)["loading"]
        with pytest.raises(STORE_FAULTS):
            Parts.connect(store_url=store.url)
