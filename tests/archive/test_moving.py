"""A match moves to the archive whole, and to a user nothing changes."""

import contextlib

import pytest
import sqlalchemy as sa

from tests.support.people import ME, OPEN, invite, ok, play, refused, start
from wye.advice.service import AdviceService
from wye.history.keeper import ListKeeper
from wye.matches.model import events as ev
from wye.matches.store.archive_queue import ArchiveQueue
from wye.matches.store.archived_logs import logs
from wye.records.verify import verify
from wye.storage.store import Store

VOID = ev.Ruled("void", "Ada", "Engine use")


def rated(ann, bo, seed=0, game="yinsh"):
    return bo.resign(play(start(game, ann, bo, rated=True), [ann, bo], 8, seed))


def analyse(site, person, view):
    ok(person.command(view, "analysis"))
    site.sweep()
    assert ok(person.get(f"/v1/matches/{view['id']}/analysis"))["status"] == "done"


def lasting(site):
    return [key for key in site.store.scan_iter() if site.store.ttl(key) == -1]


def traces(site, view):
    """The kinds of key that name a match. A pool's stream keeps its last events, and so is left out."""
    site.store.config_set("rdbcompression", "no")
    keys = [key for key in site.store.scan_iter() if view["id"].encode() in key + site.store.dump(key)]
    return sorted(key.decode().split("}:")[1] for key in keys if not key.endswith(b":events"))


def seen(people, views):
    """All that these people can read about these matches."""
    paths = ["/v1/matches", "/v1/leaderboards/yinsh"]
    for view in views:
        parts = ("", "?ply=0", "?ply=3", "/events", "/events?after=2&limit=3", "/analysis", "/stream")
        paths += [f"/v1/matches/{view['id']}{part}" for part in (*parts, "/record?format=text")]
    for person in people:
        paths += [f"/v1/players/{person.id}{part}" for part in ("", "/matches", "/stats", "/ratings/yinsh")]
    return [(path, person.get(path).text) for person in people for path in paths]


def test_nothing_that_a_user_can_read_changes(site):
    ann, bo, cy = people = site.members(3)
    declined = ann.create("yote", ME, invite(cy), private=True)
    ok(cy.command(declined, "leave"))
    cards = bo.resign(play(start("yspahan", ann, bo, private=True), [ann, bo], 60))
    views = [rated(ann, bo), rated(ann, bo), rated(bo, ann, 1), cards, declined]
    analyse(site, ann, views[0])
    site.archive(move=False)
    before = seen(people, views)
    assert len(site.logs()) == len(views)
    site.archive()
    assert not site.logs() and seen(people, views) == before
    site.restart(people)
    assert seen(people, views) == before
    for view in views:
        record = ok(site.stranger.get(f"/v1/matches/{view['id']}/record"))
        assert verify(record).match.head == ann.view(view)["head"]
    assert not list(site.worker.upkeep.audit()) and not site.store.keys("*:view:*")


def test_a_match_leaves_at_most_100_bytes_in_the_store(site):
    ann, bo = site.members(2)

    def size_after(seeds):
        views = [rated(ann, bo, seed) for seed in seeds]
        analyse(site, ann, views[0])
        site.archive()
        site.sweep()
        # These hold nothing now, but keep the room that they once needed.
        site.wipe("*:outbox", "*:feed")
        assert traces(site, views[0]) == ["archived"]
        return sum(site.store.memory_usage(key, samples=0) for key in lasting(site) if b":events" not in key)

    site.store.config_set("hash-max-listpack-entries", 0)  # As in a large store.
    try:
        assert -size_after(range(10)) + size_after(range(10, 50)) <= 40 * 100
    finally:
        site.store.config_set("hash-max-listpack-entries", 128)
    assert site.store.xlen("wye:{pool:yinsh:default}:events") == 1


def test_an_analysis_of_an_archived_match_goes_to_the_archive(site):
    ann, bo = site.members(2)
    view = ann.resign(play(start("yote", ann, bo), [ann, bo], 4))
    site.archive()
    analyse(site, ann, view)
    assert not site.store.keys("*analysis*")


def test_a_rematch_is_found_again_after_it_has_moved(site):
    ann, bo = site.people(2)
    first = ann.resign(start("yote", ann, bo))
    site.archive()
    second = ok(ann.command(first, "rematch"))
    assert ok(bo.command(first, "rematch"))["status"] == "playing"
    head = bo.resign(second)["head"]
    site.archive()
    site.restart([ann, bo])
    assert ok(ann.command(first, "rematch"))["head"] == head and not site.logs()


def test_a_command_on_an_archived_match_is_answered_as_before(site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    ok(ann.act(view, "a1"))
    bo.resign(view)
    before = ok(ann.act(view, "a1")), refused(ann.command(view, "resign"))
    site.archive()
    assert (ok(ann.act(view, "a1")), refused(ann.command(view, "resign"))) == before and not site.logs()


def test_a_ruling_brings_a_match_back_and_a_late_task_cannot_undo_it(site):
    ann, bo = site.members(2)
    view = rated(ann, bo)
    site.archive()
    stale = site.worker.queries.projections([view["id"]])
    head = site.writer.matches.rule(view["id"], VOID).head
    assert site.logs() and ann.view(view)["void"]
    for move in (False, True):
        site.archive(move=move)
        site.worker.archiver.copy_now(stale[0])
        assert ann.view(view)["head"] == head
        assert ok(ann.get(f"/v1/players/{ann.id}/stats"))["games"]["yinsh"]["played"] == 0
    assert not site.logs() and not list(site.worker.upkeep.audit())
    assert [one["rating"] for one in ok(ann.get("/v1/me"))["ratings"]] == [1500]


@pytest.mark.parametrize("has_seen_the_end", [False, True])
def test_a_late_projector_leaves_no_list_entry_of_a_match_that_has_moved(site, has_seen_the_end):
    ann, bo = site.members(2)
    view = start("yote", ann, bo)
    running = site.worker.log.load(view["id"])
    bo.resign(view)
    seen = site.worker.log.load(view["id"]) if has_seen_the_end else running
    site.archive()
    before = traces(site, view)
    site.worker.services[ListKeeper].before_change_is_announced([seen])
    assert traces(site, view) == before and "matches" not in before


def test_a_ruling_that_comes_between_the_copy_and_the_deletion_is_kept(site, monkeypatch):
    view, evict = rated(*site.members(2)), ArchiveQueue.evict

    def ruled_first(queue, views):
        monkeypatch.undo()
        site.writer.matches.rule(view["id"], VOID)
        return evict(queue, views)

    monkeypatch.setattr(ArchiveQueue, "evict", ruled_first)
    site.archive()
    site.archive()
    assert site.stranger.view(view)["void"] and not site.logs() and not list(site.worker.upkeep.audit())


def test_a_match_is_counted_once_and_a_repeat_is_known_after_both_have_moved(site):
    ann, bo = site.members(2)
    first = rated(ann, bo)
    rated(ann, bo, 1)
    site.archive()
    ratings = ok(ann.get("/v1/me"))["ratings"]
    site.worker.ratings.consume(site.worker.log.load(first["id"]))
    assert rated(ann, bo)["unrated_reason"] == "repeat"
    assert ok(ann.get("/v1/me"))["ratings"] == ratings


STEPS = {
    "inside the transaction": (ListKeeper, "add_to_archive"),
    "before the store notes the write": (Store, "run"),
    "before the deletion": (ArchiveQueue, "evict"),
    "before the lists are cleared": (ListKeeper, "after_leaving_store"),
    "before the analysis moves": (AdviceService, "after_leaving_store"),
    "before the queue is cleared": (ArchiveQueue, "requeue"),
}


@pytest.mark.parametrize("step", STEPS)
def test_a_crash_at_any_step_loses_and_doubles_nothing(site, monkeypatch, step):
    ann, bo = people = site.members(2)
    view = rated(ann, bo)
    analyse(site, ann, view)
    before = [one for one in seen(people, [view]) if "stats" not in one[0]]
    site.clock.advance(700_000)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(*STEPS[step], lambda *_: 1 / 0)
        site.worker.archiver.work()
    assert [one for one in seen(people, [view]) if "stats" not in one[0]] == before
    assert not list(site.worker.upkeep.audit())
    site.archive()
    site.sweep()
    assert ok(ann.get(f"/v1/players/{ann.id}/stats"))["games"]["yinsh"]["played"] == 1
    assert traces(site, view) == ["archived"]
    assert not list(site.worker.upkeep.audit())


def test_a_log_stays_in_the_store_unless_the_archive_has_the_same_bytes(site):
    view = rated(*site.members(2))
    site.archive(move=False)
    with site.worker.archive.writing() as connection:
        stored = connection.scalar(sa.select(logs.c.entries))
        connection.execute(logs.update().values(entries=stored[:-1] + b"?"))
    site.archive()
    assert site.logs() and "not on its way" in next(site.worker.upkeep.audit()).fault
    assert not list(site.worker.upkeep.rebuild())
    site.archive()
    assert not site.logs() and not list(site.worker.upkeep.audit())
    assert site.stranger.events(view)[-1]["hash"] == view["head"]


def test_a_match_that_is_running_or_unprojected_or_unrated_stays(site, monkeypatch):
    ann, bo = site.members(2)
    running, ended = ann.create("yote", ME, OPEN), ann.resign(start("yote", ann, bo))
    with monkeypatch.context() as patch, contextlib.suppress(ZeroDivisionError):
        patch.setattr("wye.ratings.service.RatingService.consume", lambda *_: 1 / 0)
        unrated = rated(ann, bo)
    site.clock.advance(700_000)
    site.worker.archiver.archive([view["id"] for view in (running, ended, unrated)])
    assert len(site.logs()) == 3
    site.archive()
    assert list(site.logs()) == [site.worker.log_key(running["id"]).encode()]


def test_a_full_store_is_relieved(site):
    ann, bo = site.members(2)
    view = rated(ann, bo)
    site.work()
    site.clock.advance(700_000)
    site.store.config_set("maxmemory", 1)
    try:
        site.worker.archiver.work()
        site.worker.ratings.archive_events()
        assert not site.logs() and ann.view(view)["seats"][0]["rating_change"] > 0
    finally:
        site.store.config_set("maxmemory", 0)
