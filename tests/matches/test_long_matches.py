"""What a long match costs is counted in the events that are replayed, which does not depend on speed."""

import pytest

from tests.support.long_matches import ENDLESS, shuffling
from tests.support.people import ME, OPEN, ok, play, refused, start
from wye.matches.model import bounds, chain
from wye.matches.model.timeline import extend
from wye.matches.store import snapshots

PLIES = 120


@pytest.fixture
def long_match(site):
    people = site.people(2)
    view = start("yote", *people, options=ENDLESS)
    for ply in range(PLIES):
        view = ok(people[ply % 2].act(view, shuffling(ply)))
    site.work()
    return view, *people


@pytest.fixture
def replayed(monkeypatch):
    """Gives how many events a function folds."""
    links, link = [], chain.link
    monkeypatch.setattr(chain, "link", lambda *args: links.append(1) or link(*args))

    def count(function):
        links.clear()
        function()
        return len(links)

    return count


def test_a_new_process_acts_without_a_replay_and_reads_the_past_with_one(site, long_match, replayed):
    view, ann, bo = long_match
    site.restart([ann, bo])
    assert replayed(lambda: ok(ann.act(view, shuffling(PLIES)))) == 1
    assert replayed(lambda: ann.view(view, ply=1)) > PLIES

    def resume():
        with ann.follow(view, after=PLIES) as messages:
            assert len(next(messages)[1]["events"]) == 4

    for read in (lambda: ann.view(view, ply=100), lambda: ann.events(view, after=90, limit=5), resume):
        assert replayed(read) <= 40


def test_a_snapshot_that_the_log_does_not_lead_through_is_passed_over(site, long_match):
    view, ann, bo = long_match
    site.store.xdel(site.writer.log_key(view["id"]), f"{view['version']}-0")  # As a failover can.
    site.restart([ann, bo])
    assert site.writer.log.snapshot(view["id"]).ply == PLIES
    assert refused(ann.act(view, shuffling(PLIES))) == (409, "wrong_ply")
    assert site.reader.log.load(view["id"]).ply == PLIES - 1


@pytest.mark.parametrize("game", ["yinsh", "yote", "yspahan"])
def test_a_timeline_and_a_snapshot_give_what_a_replay_gives(site, game):
    people = site.people(3 if game == "yspahan" else 2)
    steps = site.writer.log.history(play(start(game, *people, takebacks=True), people, 40)["id"])
    timeline, last = extend(extend(None, steps[:20]), steps[20:]), steps[-1].after
    heads = [step.after.head for step in steps]
    for after in range(len(steps) + 2):
        assert [step.after.head for step in timeline.steps(after, after + 18)] == heads[after : after + 18]
    for ply in range(last.ply):
        assert timeline.leaving(ply).event.ply == ply
    assert timeline.leaving(last.ply) is None
    assert not snapshots.differ(snapshots.unpack(packed := snapshots.pack(last)), last)
    assert snapshots.unpack(packed[:-1]) is None


def test_a_snapshot_can_run_nothing(capsys):
    class Printing:
        def __reduce__(self):
            return print, ("ran",)

    assert snapshots.unpack(snapshots.pack(Printing())) is None
    assert not capsys.readouterr().out


def test_coming_and_going_cannot_make_a_log_grow_for_ever(site, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_EVENTS_FOR_JOINS", 103)
    host, pest, guest, late = site.people(4)
    table = host.create("yspahan", ME, OPEN, OPEN, OPEN)
    for _ in range(50):
        pest.join(table)
        ok(pest.command(table, "leave"))
    assert refused(pest.command(table, "join")) == (409, "left_too_often")
    guest.join(table)
    ok(guest.command(table, "leave"))
    assert refused(late.command(table, "join")) == (409, "table_worn_out")
    assert ok(host.command(table, "leave"))["status"] == "aborted"


def test_a_log_that_is_too_long_takes_no_offer_but_can_end(site, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_EVENTS_FOR_OFFERS", 4)
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    ok(ann.command(view, "draw"))
    assert ok(bo.command(view, "draw"))["end_reason"] == "agreement"
    view = ok(ann.act(start("yote", ann, bo), "c3"))
    assert refused(ann.command(view, "draw")) == (409, "too_many_offers")
