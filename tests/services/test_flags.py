"""Flags and outages through the store, with the store's clock in the test's hands."""

import pytest

from tests.support.people import ok, play, refused, start
from wye.store.pulse import Moment, Pulse


@pytest.fixture
def timed(site, monkeypatch):
    """A match with a minute on each clock, and a function that sets how long after its deadline it is."""
    people = site.people(2)
    view = play(start("yote", *people, clock={"initial": 60}), people, actions=2)

    def set_time(ms, outages=()):
        for name in ("serving", "last_beat", "observing"):
            monkeypatch.setattr(Pulse, name, lambda *_: Moment(view["clocks"]["deadline"] + ms, outages))

    return people[0], view, set_time


def kinds(person, view):
    return [event["type"] for event in person.events(view, after=view["version"])]


@pytest.mark.parametrize("sweeper_first", [False, True])
def test_a_late_move_and_the_sweeper_agree_on_one_flag(site, timed, sweeper_first):
    """Fault 15."""
    ann, view, set_time = timed
    set_time(0)
    for _ in range(2 * sweeper_first):
        site.sweep()
    assert refused(ann.act(view, "f5")) == (409, "not_playing")
    site.sweep()
    assert kinds(ann, view) == ["forfeited", "ended"]


def test_a_move_in_the_last_millisecond_beats_a_sweeper_that_saw_the_deadline(site, timed):
    ann, view, set_time = timed
    site.worker.log.load(view["id"])
    set_time(-1)
    ok(ann.act(view, ann.view(view)["legal_actions"][0]))
    set_time(0)
    site.run("settle", [[view["id"]]])
    assert kinds(ann, view) == ["acted"]


def test_whoever_comes_first_after_an_outage_credits_it_once(site, timed):
    """Fault 14."""
    ann, view, set_time = timed
    deadline = view["clocks"]["deadline"]
    set_time(100_000, ((deadline - 10_000, deadline + 99_000),))
    after = ok(ann.act(view, ann.view(view)["legal_actions"][0]))
    site.sweep()
    assert kinds(ann, view) == ["credited", "acted"] and after["clocks"]["remaining"][0] == 9000


def test_no_flag_falls_while_no_command_service_beats(site):
    people = site.people(2)
    view = play(start("yote", *people, clock={"initial": 60}), people, actions=2)
    site.store.zadd(
        site.worker.store.key(site.worker.store.partition_of(view["id"]), "deadlines"), {view["id"]: 1}
    )
    site.worker.store.now = lambda: view["clocks"]["deadline"] + 60_000
    site.sweep()
    assert people[0].view(view)["status"] == "playing"
