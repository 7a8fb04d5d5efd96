"""Flags and outages through the store, with the clock in the test's hands."""

import pytest

from tests.support.people import ok, play, refused, start
from wye.matches.store.heartbeat import RETURN_MS
from wye_worker.tasks.matches import sweep_schedule


@pytest.fixture
def timed(site):
    """The player to act and their match, which has a minute on each clock. Time stands still."""
    site.clock.stop()
    site.live(0)
    people = site.people(2)
    return people[0], play(start("yote", *people, clock={"initial": 60}), people, actions=2)


def kinds(person, view):
    return [event["type"] for event in person.events(view, after=view["version"])]


@pytest.mark.parametrize("sweeper_first", [False, True])
def test_a_late_move_and_the_sweeper_agree_on_one_flag(site, timed, sweeper_first):
    ann, view = timed
    site.live(60_000)
    for _ in range(2 * sweeper_first):
        site.sweep()
    assert bool(kinds(ann, view)) == sweeper_first
    assert refused(ann.act(view, "f5")) == (409, "not_playing")
    site.sweep()
    assert kinds(ann, view) == ["forfeited", "ended"]


def test_the_first_flags_fall_without_a_task_and_the_rest_with_one(site, timed, monkeypatch):
    monkeypatch.setattr("wye_worker.tasks.matches._DEADLINES_IN_A_TASK", 1)
    people, views, partition_of = site.people(2), [], site.worker.store.partition_of
    while len({partition_of(view["id"]) for view in views}) == len(views):
        views.append(play(start("yote", *people, clock={"initial": 60}), people, actions=2))
    views.append(timed[1])
    site.live(60_000)
    site.tasks.clear()
    site.run_loop(sweep_schedule)
    fallen = [view for view in views if kinds(timed[0], view)]
    assert len(fallen) == len({partition_of(view["id"]) for view in views}) < len(views)
    site.work()
    assert all(kinds(timed[0], view) == ["forfeited", "ended"] for view in views)


def test_a_move_in_the_last_millisecond_beats_a_sweeper_that_saw_the_deadline(site, timed):
    ann, view = timed
    site.live(59_999)
    site.worker.log.load(view["id"])
    ok(ann.act(view, ann.view(view)["legal_actions"][0]))
    site.clock.advance(500)
    site.writer.heartbeat.beat()
    site.run("enforce_deadlines", [[view["id"]]])
    assert kinds(ann, view) == ["acted"]


def test_whoever_comes_first_after_an_outage_credits_it_once(site, timed):
    ann, view = timed
    site.live(50_000)
    site.clock.advance(104_000)
    site.live(RETURN_MS + 1000)
    after = ok(ann.act(view, ann.view(view)["legal_actions"][0]))
    site.sweep()
    assert kinds(ann, view) == ["credited", "acted"] and after["clocks"]["remaining"][0] == 9000


def test_no_flag_falls_while_no_command_service_beats(site, timed):
    ann, view = timed
    store = site.worker.store
    site.store.zadd(store.key(store.partition_of(view["id"]), "deadlines"), {view["id"]: 1})
    site.live(120_000, without="command")
    site.sweep()
    assert ann.view(view)["status"] == "playing"
