"""The lifecycle feed, and the two features that follow it."""

import time

import pytest
import redis

from tests.support.people import ME, ai, ok, play, start
from wye.matches.service.feed import MAX_FAILURES
from wye.matches.store.keys import FEED
from wye.matches.store.views import ViewStore
from wye.notifications.courier import Courier
from wye.ratings.service import RatingService
from wye_worker.tasks.feed import sweep_feed


@pytest.fixture
def site(real_site):
    return real_site


def feed_of(site, view):
    store = site.worker.store
    entries = site.store.xrange(store.key(store.partition_of(view["id"]), FEED))
    return [fields[b"k"].decode() for _, fields in entries if fields[b"m"].decode() == view["id"]]


def metric(site, name):
    lines = site.stranger.get("/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


def rated_match(site):
    ann, bo = people = site.members(2)
    return bo.resign(play(start("yote", ann, bo, rated=True), people, actions=8))


def changes(site, view):
    return [seat["rating_change"] for seat in site.stranger.view(view)["seats"]]


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        (None, ["created", "started turn", "turn", "turn", "ended"]),
        ({"days": 3}, ["created", "started turn", "turn", "turn", "ended"]),
        ({"initial": 60}, ["created", "started", "ended"]),
    ],
)
def test_each_milestone_is_written_with_its_command(site, clock, expected, monkeypatch):
    monkeypatch.setattr(RatingService, "milestones", {"created", "started", "turn", "ended"})
    ann, bo = people = site.people(2)
    view = play(start("yote", ann, bo, clock=clock), people, actions=2)
    ok(ann.command(view, "draw"))
    ann.resign(view)
    assert feed_of(site, view) == expected


def test_a_milestone_that_no_feature_follows_is_left_out(site, monkeypatch):
    monkeypatch.setattr(Courier, "milestones", {"ended"})
    people = site.people(2)
    assert feed_of(site, play(start("yote", *people), people, actions=2)) == ["started turn"]


def test_an_ai_is_not_told_of_its_turn(site):
    assert feed_of(site, site.person().create("yote", ai(), ME)) == ["created started"]


def test_tickets_are_cancelled_although_the_first_try_of_each_worker_fails(site, monkeypatch):
    ann, bo = site.people(2)
    ticket = ok(ann.post("/v1/tickets", {"game": "yinsh", "clock": {"initial": 60}}))
    start("yote", bo, ann, clock={"initial": 60})
    for broken, name in ((ViewStore, "put"), (site.worker.lobby.tickets, "close")):
        with monkeypatch.context() as patch, pytest.raises(redis.ConnectionError):
            patch.setattr(broken, name, failing(redis.ConnectionError))
            site.work()
    assert ok(ann.get(f"/v1/tickets/{ticket['id']}"))["status"] == "waiting"
    site.sweep()
    assert ok(ann.get(f"/v1/tickets/{ticket['id']}"))["status"] == "cancelled"


def test_the_last_frame_has_the_rating_even_if_the_ending_command_could_not_rate(site, monkeypatch):
    monkeypatch.setattr(site.writer.ratings, "consume", failing(redis.ConnectionError))
    view = rated_match(site)
    site.relay()
    site.run(*site.tasks.popleft())
    assert site.worker.services[ViewStore].read([view["id"]])[0].projection.public.seats[0].rating_change > 0


def test_the_feed_rates_a_match_that_nothing_else_did_and_is_then_trimmed(site, monkeypatch):
    monkeypatch.setattr(RatingService, "before_result_is_shown", failing(redis.ConnectionError))
    view = rated_match(site)
    site.relay()
    site.run(*site.tasks.popleft())
    site.relay_feed()
    site.tasks.clear()  # The broker loses them.
    site.run_loop(sweep_feed)
    assert changes(site, view) == [None, None] and feed_of(site, view)[-1] == "ended"
    site.sweep()
    gain, loss = changes(site, view)
    site.sweep()
    assert gain == -loss > 0 and feed_of(site, view) == [] and metric(site, "wye_feed_lag_seconds") == 0


def test_a_consumer_acts_once_on_a_match_whose_entries_come_together(site, monkeypatch):
    consumed = []
    monkeypatch.setattr(Courier, "consume", lambda _, match: consumed.append(match.id))
    view = rated_match(site)
    site.work()
    site.sweep()
    assert consumed == [view["id"]] and feed_of(site, view) == []


def test_entries_are_sent_again_only_late_and_seldom_while_the_queue_is_busy(site, monkeypatch):
    def sent_again():
        site.tasks.clear()
        site.run_loop(sweep_feed, overdue_ms=0)
        return bool(site.tasks)

    rated_match(site)
    site.relay_feed()
    assert sent_again()
    site.broker.lpush("tend", "another task")
    assert not sent_again()
    monkeypatch.setattr("wye.matches.service.feed.BEHIND_A_QUEUE_MS", 1)
    time.sleep(0.01)
    assert not sent_again()
    site.broker.delete(*site.broker.keys("wye:asked:*"))  # As when the wait is over.
    assert sent_again()


def test_an_entry_that_always_fails_is_set_aside_and_a_rebuild_catches_up(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RatingService, "consume", failing(ZeroDivisionError("a bug")))
        view = rated_match(site)
        site.work()
        for _ in range(MAX_FAILURES - 1):
            assert metric(site, "wye_feed_set_aside") == 0
            site.sweep()
    site.sweep()
    assert metric(site, "wye_feed_set_aside") == 1 and feed_of(site, view) == []
    found = sorted(finding.fault for finding in site.worker.upkeep.audit())
    assert found == [
        "it was never rated",
        "the feed's consumer `ratings` set it aside after ZeroDivisionError: a bug",
    ]
    assert list(site.worker.upkeep.rebuild()) == list(site.worker.upkeep.audit()) == []
    assert changes(site, view)[0] > 0 and metric(site, "wye_feed_set_aside") == 0


def test_no_outage_sets_an_entry_aside(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RatingService, "consume", failing(redis.ConnectionError))
        view = rated_match(site)
        for attempt in [site.work] + [site.sweep] * 2 * MAX_FAILURES:
            with pytest.raises(redis.ConnectionError):
                attempt()
    site.sweep()
    assert changes(site, view)[0] > 0 and metric(site, "wye_feed_set_aside") == 0


def test_work_that_a_release_without_a_feed_left_in_its_outbox_is_done(site):
    ann, bo = site.people(2)
    ticket = ok(ann.post("/v1/tickets", {"game": "yinsh"}))
    start("yote", bo, ann, clock={"initial": 60})
    site.wipe("wye:*:feed")
    site.store.hdel("wye:meta", FEED)
    site.restart()
    site.work()
    assert ok(ann.get(f"/v1/tickets/{ticket['id']}"))["status"] == "cancelled"
