"""Races, lost work, the archive, audit, rebuild and backup."""

import io
import threading

import pytest

from tests.support.people import ok, refused
from tests.support.site import Site, fake_redis, files_in
from tests.tournaments.cup import VOID, Cup, audit
from wye.core.refusals import Conflict
from wye.matches.service.executor import Executor
from wye.operations.backup import BackupService
from wye.storage.archive import Archive
from wye.storage.connection import connect
from wye.tournaments.pairing import dutch
from wye.tournaments.service.director import CLAIM_MS, Director
from wye.tournaments.service.upkeep import TournamentUpkeep
from wye.tournaments.store import keys
from wye.tournaments.store.agenda import Agenda
from wye.tournaments.store.log import TournamentLog


class Killed(BaseException):
    pass


@pytest.fixture
def stored(shared_store, archive_url, tmp_path):
    """The whole service on a real store, with each kind of archive."""
    shared_store.client.flushall()
    broker = connect(shared_store.url.removesuffix("0") + "1")
    yield (site := Site(shared_store.client, broker, **{**files_in(tmp_path), "archive_url": archive_url}))
    site.close()


def archive(site):
    site.archive()
    site.organise()


def counted_once(cup, matches):
    scored = [event["match"] for event in cup.events("scored")]
    assert len(scored) == len(set(scored)) == len(cup.site.logs()) == matches
    assert sum(cup.points().values()) == matches and audit(cup.site) == []


def test_workers_and_players_that_race_make_each_match_and_count_each_result_once(real_site):
    site, people = real_site, real_site.people(8)
    cup = Cup(site, players=0, rounds=3)

    def at_once(jobs):
        threads = [threading.Thread(target=job) for job in jobs]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))

    at_once([lambda one=one: cup.join(one) for one in people * 2])
    assert ok(cup.tell("start"))["version"] == 10
    directors = [parts.services[Director] for parts in (site.writer, site.reader, site.worker)]
    for _ in range(4):
        at_once([lambda one=one: one.advance(cup.id) for one in directors * 2])
        cup.resign_all(organise=False)
        site.work()
    counted_once(cup, 12)


@pytest.mark.parametrize(
    ("kind", "step"),
    [(TournamentLog, "append"), (Executor, "create"), (Agenda, "drop_notes"), (Agenda, "reschedule")],
)
def test_a_worker_that_dies_after_any_step_leaves_its_work_for_the_next(site, monkeypatch, kind, step):
    cup, real, deaths = Cup(site, players=4, rounds=2), getattr(kind, step), 0
    ok(cup.tell("start"))

    def and_die(*arguments):
        real(*arguments)
        raise Killed

    while cup.view()["status"] == "playing":
        site.restart([cup.host, *cup.people.values()])
        site.broker.flushdb()  # As when its claim has lapsed.
        with monkeypatch.context() as patch:
            patch.setattr(kind, step, and_die)
            try:
                site.organise()
            except Killed:
                deaths += 1
        assert deaths < 20 and audit(site) == []
        if all(site.writer.log.exists(match["id"]) for match, _ in cup.playing()):
            cup.resign_all(organise=False)
    site.broker.flushdb()
    site.organise()
    assert deaths >= 2
    counted_once(cup, 4)


def test_a_lost_task_is_sent_again_once_its_claim_has_lapsed(site):
    cup, director = Cup(site, players=2), site.worker.services[Director]
    ok(cup.tell("start"))
    assert (director.claim_due(), director.claim_due()) == ([cup.id], [])
    assert 0 < site.broker.pttl(f"wye:organising:{cup.id}") <= CLAIM_MS


@pytest.mark.skipif(not dutch.is_installed(), reason="py4swiss is not installed")
def test_a_pairing_that_never_comes_back_is_made_by_the_fallback(site, monkeypatch):
    def hang(_):
        raise Killed

    cup = Cup(site, players=4)
    monkeypatch.setattr(dutch, "pair", hang)
    ok(cup.tell("start"))
    for _ in range(3):
        with pytest.raises(Killed):
            site.worker.services[Director].advance(cup.id)
    site.organise()
    assert "fewest repeats" in cup.view()["rounds"][0]["note"]


def test_a_tournament_moves_to_the_archive_and_a_void_still_changes_its_standings(stored):
    cup = Cup(stored, players=4, rounds=2).start().play_out()
    before, events = cup.view(), cup.record()["events"]
    for total in (4, 3):
        archive(stored)
        stored.restart([cup.host])
        assert stored.store.xlen(keys.log_key(cup.id)) == 1 and not stored.store.exists(keys.DUE)
        assert sum(cup.points().values()) == total and audit(stored) == []
        if total == 4:
            assert (cup.view(), cup.record()["events"]) == (before, events)
            stored.writer.matches.rule(before["rounds"][0]["matches"][0], VOID)
            stored.organise()


def test_while_the_archive_is_down_only_an_archived_tournament_is_unavailable(site):
    old = Cup(site, players=2).start().play_out()
    archive(site)
    site.restart()
    for parts in (site.writer, site.reader, site.worker):
        parts.services[Archive]._outage = "It is down."
    assert refused(site.stranger.get(old.path)) == (503, "archive_unavailable")
    assert len(ok(site.stranger.get("/v1/tournaments"))["tournaments"]) == 1
    Cup(site, players=3, rounds=2).start().play_out()


def test_the_audit_finds_lost_lists_and_work_and_a_rebuild_derives_them(site):
    cup, over = (
        Cup(site, players=4, rounds=2, pause_seconds=0).start(),
        Cup(site, players=2).start().play_out(),
    )
    cup.resign_all(organise=False)
    site.wipe("wye:*:feed")
    site.work()
    before = ok(site.stranger.get("/v1/tournaments"))
    site.wipe(keys.SUMMARIES, keys.DUE, keys.public_list("*"))
    site.store.zadd(keys.public_list("all"), {"0" * 13 + "a" * 16: 0})
    faults = "\n".join(audit(site))
    assert all(
        words in faults for words in ("is not counted", "summary differs", "list:playing", "no log accounts")
    )
    assert list(site.worker.upkeep.rebuild()) == [] and audit(site) == []
    assert ok(site.stranger.get("/v1/tournaments")) == before and over.view()["status"] == "finished"
    site.organise()
    assert sum(cup.play_out().points().values()) == 4


def test_a_damaged_log_harms_only_its_own_tournament_and_can_be_set_aside(site):
    broken, other = Cup(site, players=2), Cup(site, players=2)
    entries = site.store.xrange(key := keys.log_key(broken.id))
    site.store.delete(key)
    for entry, fields in entries:
        site.store.xadd(key, {b"e": fields[b"e"].replace(b"Cup", b"Cap")}, entry)
    site.restart([other.host, *other.people.values()])
    assert refused(site.stranger.get(broken.path)) == (409, "broken_log")
    other.start().play_out()
    [fault] = audit(site)
    assert fault.startswith(f"tournament {broken.id}: broken at event 1")
    backups, upkeep = (site.worker.services[kind] for kind in (BackupService, TournamentUpkeep))
    for findings in (site.worker.upkeep.rebuild(), backups.save(io.BytesIO(), b"")[1]):
        assert [one.subject for one in findings] == [f"tournament {broken.id}"]

    with pytest.raises(Conflict, match="sound"):
        upkeep.set_aside(other.id)
    assert [upkeep.set_aside(one) for one in (broken.id, broken.id, "a" * 16)] == [True, True, False]
    assert refused(site.stranger.get(broken.path)) == (404, "unknown_tournament")
    assert audit(site) == backups.save(io.BytesIO(), b"")[1] == []


@pytest.mark.parametrize("has_archive", [(True, True), (True, False), (False, True)], ids=str)
def test_a_backup_holds_every_tournament_and_play_goes_on_from_it(make_site, tmp_path, has_archive):
    site = make_site(**({} if has_archive[0] else {"archive_url": ""}))
    old = Cup(site, players=3, rounds=1).start().play_out()
    archive(site)
    running = Cup(site, players=4, rounds=2).start()
    running.resign_all(organise=False)
    backups = site.worker.services[BackupService]
    backups.batch = 3
    backups.save(file := io.BytesIO(), b"")
    settings = files_in(tmp_path / "other") | ({} if has_archive[1] else {"archive_url": ""})
    other, before = Site(fake_redis(), fake_redis(), **settings), old.view()
    other.clock.stop()
    other.clock.advance(site.clock.now() - other.clock.now())
    assert list(other.worker.services[BackupService].restore(file)) == [] and audit(other) == []
    old.site = running.site = other
    other.restart(running.people.values())
    assert old.view() == before and len(ok(other.stranger.get("/v1/tournaments"))["tournaments"]) == 2
    other.live(7000)
    other.organise()
    assert sum(running.play_out().points().values()) == 4 and audit(other) == []
