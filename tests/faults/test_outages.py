"""Clocks stop whenever a player cannot see or answer a move, and owed work outlasts any outage."""

import time

import pytest
import redis

from tests.chaos.stores import soon
from tests.support.people import ME, ai, ok, play, start
from tests.support.processes import Process, StoreServer
from wye import ai as engines
from wye.settings import Settings
from wye.store import pulse
from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye_cli.valkey import DURABLE
from wye_worker import adviser, sweeper

GAP = 0.3


@pytest.fixture
def site(real_site, monkeypatch):
    monkeypatch.setattr(pulse, "GAP_MS", int(GAP * 1000))
    monkeypatch.setattr(pulse, "_BEAT_MS", 20)
    return real_site


def live(site, seconds, *, without=None):
    """Let time pass with every part of the service at work but one. The sweeper always looks on."""
    parts = {"query": site.reader.pulse.watch, "projector": site.work, "command": site.backend.pulse.beat}
    until = time.monotonic() + seconds
    while True:
        for name, part in parts.items():
            if name != without:
                part()
        for partition in range(site.worker.store.partitions):
            due = site.worker.schedule.due(partition, site.worker.pulse.last_beat(partition).now)
            sweeper.settle(site.worker, site.send, due)
        if time.monotonic() > until:
            return
        time.sleep(0.02)


@pytest.mark.parametrize("down", ["command", "query", "projector"])
def test_an_outage_longer_than_the_clock_costs_no_time(site, down):
    """Fault 14."""
    people = site.people(2)
    live(site, 0)
    view = play(start("yote", *people, clock={"initial": 2}), people, actions=2)
    live(site, 2.2, without=down)
    live(site, 0)
    mine = people[0].view(view)
    after = ok(people[0].act(mine, mine["legal_actions"][0]))
    credits = [event["ms"] for event in people[0].events(view) if event["type"] == "credited"]
    assert after["status"] == "playing" and sum(credits) >= 2100


def test_a_flag_still_falls_after_an_outage(site):
    people = site.people(2)
    live(site, 0)
    view = play(start("yote", *people, clock={"initial": 1}), people, actions=2)
    time.sleep(2 * GAP)
    for _ in range(100):
        live(site, 0.2)
        if ending := people[0].view(view)["end_reason"]:
            break
    assert ending == "timeout"


def test_the_time_to_come_back_after_an_outage_is_given_back_too_and_only_once(site, monkeypatch):
    monkeypatch.setattr(pulse, "RETURN_MS", 60_000)
    people = site.people(2)
    live(site, 0)
    view = play(start("yote", *people, clock={"initial": 1}), people, actions=2)
    for _ in range(2):
        time.sleep(2 * GAP)
        live(site, 1.1)
    mine = people[0].view(view)
    after = ok(people[0].act(mine, mine["legal_actions"][0]))
    assert after["status"] == "playing" and after["clocks"]["remaining"][0] <= 1000


def test_a_command_that_gets_through_does_not_end_an_outage_for_the_others(site):
    people = site.people(2)
    live(site, 0)
    before = [site.backend.pulse.last_beat(partition) for partition in (0, 1)]
    time.sleep(2 * GAP)
    play(start("yote", *people), people, actions=2)
    assert [site.backend.pulse.last_beat(partition) for partition in (0, 1)] == before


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
                site.run("think", [view["id"], 0])
    chosen = site.worker.log.load(view["id"]).state.legal_actions()[7]
    site.run("think", [view["id"], 0])
    assert ann.events(view)[-1]["action"] == chosen


def test_an_outage_does_not_drop_a_question(site, monkeypatch):
    monkeypatch.setattr(adviser, "MOST_SECONDS", 0.01)
    ann = site.person()
    view = ann.create("yote", ME, ai())
    ok(ann.command(view, "hint"))
    with monkeypatch.context() as patch:
        patch.setattr(site.worker.advice, "answer", unavailable)
        for _ in range(5):
            with pytest.raises(redis.ConnectionError):
                site.run("hint", [view["id"], 0])
    site.run("hint", [view["id"], 0])
    assert ok(ann.get(f"/v1/matches/{view['id']}/hint"))["action"] in view["legal_actions"]


def test_a_lost_ai_task_is_sent_again_although_the_queue_never_empties(site, monkeypatch):
    view = site.person().create("yote", ai(), ME)
    site.broker.lpush("think", "somebody else's task")
    partition, now = site.worker.store.partition_of(view["id"]), site.worker.pulse.estimate()
    for waited, tasks in ((sweeper.OVERDUE_MS, 0), (sweeper.BEHIND_A_QUEUE_MS, 1)):
        monkeypatch.setattr(site.worker.pulse, "estimate", lambda waited=waited: now + waited + 1000)
        sweeper.sweep(site.worker, site.send, partition)
        assert [task for task, _ in site.tasks].count("think") == tasks


def test_a_store_that_is_loading_its_data_is_waited_for_and_not_refused(tmp_path):
    with StoreServer(tmp_path, *DURABLE, "key-load-delay 100") as store:
        for _ in range(300):
            store.client.eval("for _ = 1, 500 do redis.call('INCR', 'count') end", 0)
        store.kill()
        Process.start(store)
        assert soon(store.client.info)["loading"]
        with pytest.raises(STORE_FAULTS):
            Backend.open(Settings(store_url=store.url))
