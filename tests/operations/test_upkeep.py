"""The audit, the rebuild and backups, on a real store with the services in this process."""

import contextlib
import gc
import gzip
import io
import random
import tracemalloc
import zlib

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.people import ME, OPEN, ai, invite, ok, play, start
from tests.support.processes import StoreServer
from tests.support.site import Site, files_in
from wye.advice.model import Job
from wye.core.refusals import Conflict, Invalid
from wye.history.model.lists import PlayerList, PublicList
from wye.history.store.lists import key_of
from wye.lobby import model as lobby
from wye.matches.model import events as ev
from wye.matches.model import rulings
from wye.matches.model.match import walk
from wye.matches.store import codec
from wye.matches.store.codec import tip
from wye.operations import backup_file
from wye.operations.backup import BackupService
from wye.ratings import model as rating
from wye.storage.connection import connect

PROJECTIONS = (
    "wye:*:view:*",
    "wye:{lists}:*",
    "wye:*:active",
    "wye:*:matches",
    "wye:*:deadlines",
    "wye:*:owed",
    *(f"wye:{{pool:*}}:{table}" for table in (rating.STANDINGS, rating.BOARD, rating.FACTS)),
    *(f"wye:{{lobby}}:{table}" for table in (lobby.WAITING, lobby.HELD, lobby.CLOSED, lobby.UNSEATED)),
)
PASSWORD = "a password"
POOL = "wye:{pool:yinsh:default}"


class Club:
    """A match in each state."""

    def __init__(self, site):
        ann, bob = (site.person(name=name, password=PASSWORD) for name in ("Ann", "Bob"))
        self.site, self.people = site, [ann, bob, site.person()]
        self.over = play(start("yinsh", ann, bob, rated=True), [ann, bob])
        self.ticket = ok(ann.post("/v1/tickets", {"game": "yote", "clock": {"days": 3}}))
        self.dice = play(start("yspahan", *self.people, clock={"initial": 600}), self.people, 150)
        self.open = ann.create("yote", ME, OPEN)
        self.invited = bob.create("yinsh", ME, invite(ann), private=True)
        self.imported = ok(ann.request("POST", "/v1/imports", content="e7 e8 resign"))
        site.work()
        self.thinking = ann.create("yote", ai(), ME)
        site.relay()
        site.run(*site.tasks.popleft())
        site.tasks.clear()
        self.matches = [self.over, self.dice, self.open, self.invited, self.imported, self.thinking]

    def key(self, match, kind):
        return self.site.writer.store.match_key(match["id"], kind)

    def beside(self, match, name):
        store = self.site.writer.store
        return store.key(store.partition_of(match["id"]), name)

    def seen(self, site=None):
        """All that the players can read."""
        paths = ["/v1/matches", "/v1/leaderboards/yinsh", "/v1/tickets"]
        paths += [f"/v1/players/{person.id}{part}" for person in self.people for part in ("", "/matches")]
        paths += [f"/v1/matches/{match['id']}{part}" for match in self.matches for part in ("", "/events")]
        http = (site or self.site).http
        return [
            ok(http.get(path, headers={"Authorization": f"Bearer {person.token}"}))
            for person in self.people
            for path in paths
        ]

    def rewrite(self, match, edit, *, rehash):
        """Change a stored log in the way that only somebody with access to the store can."""
        store, key, state = self.site.store, self.key(match, "log"), None
        entries = store.xrange(key)
        store.delete(key)
        for entry, fields in entries:
            at, events = codec.unpack(fields[b"e"])
            events = [edit(event) for event in events]
            state = walk(state, events, at)[-1].after if rehash else None
            store.xadd(
                key, {"h": tip(state)[1] if rehash else fields[b"h"], "e": codec.pack(at, events)}, entry
            )


@pytest.fixture
def club(real_site):
    return Club(real_site)


def audit(site):
    return [f"{finding.subject}: {finding.fault}" for finding in site.worker.upkeep.audit()]


def rebuild(site):
    return list(site.worker.upkeep.rebuild())


def test_a_sound_store_passes_and_is_not_changed(club):
    def dump():
        return {key: club.site.store.dump(key) for key in club.site.store.scan_iter()}

    before = dump()
    assert audit(club.site) == []
    assert dump() == before


def test_what_a_worker_has_yet_to_project_is_no_fault(club):
    club.people[1].join(club.open)
    assert audit(club.site) == []
    club.site.wipe("wye:*:outbox")
    assert any("missing from the list" in finding for finding in audit(club.site))


def test_each_broken_chain_is_reported_with_its_event(club):
    def swap_player(event):
        return ev.Joined(event.seat, "a" * 16, True) if isinstance(event, ev.Joined) else event

    club.rewrite(club.over, swap_player, rehash=False)
    club.site.store.xdel(club.key(club.dice, "log"), "2-0")
    club.site.store.xadd(club.key(club.open, "log"), {"h": "x", "e": b"\xc1"}, "2-0")
    found = sorted(finding.split(":")[:2] for finding in audit(club.site) if "broken" in finding)
    assert found == sorted(
        [f"match {one['id']}", " broken at event 2"] for one in (club.over, club.dice, club.open)
    )
    assert len(rebuild(club.site)) == 3


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        (ev.Acted, {"nonce": "mine"}, "does not follow from the secret"),
        (ev.Dealt, {"salt": "0" * 32}, "`salt` should be"),
        (ev.Created, {"secret": "1" * 64}, "the stored secret"),
    ],
)
def test_a_log_that_was_rewritten_with_all_its_hashes_is_reported(club, kind, change, cause):
    def edit(event):
        return replace(event, **change) if isinstance(event, kind) else event

    club.rewrite(club.dice, edit, rehash=True)
    (finding,) = audit(club.site)
    assert club.dice["id"] in finding
    assert cause in finding


def another_view(club, store):
    store.set(club.key(club.over, "view"), store.get(club.key(club.imported, "view")))


def member(match):
    return f"{match['created_at']:013}{match['id']}"


DAMAGE = {
    "board[": lambda club, store: store.zadd(f"{POOL}:board", {club.people[0].id: 9_000_000}),
    "standings[": lambda club, store: store.hdel(f"{POOL}:standings", club.people[0].id),
    "waiting[": lambda club, store: store.hdel("wye:{lobby}:waiting", club.ticket["id"]),
    "stored view is damaged": lambda club, store: store.set(club.key(club.dice, "view"), "?"),
    "stored view differs": another_view,
    "deadline differs": lambda club, store: store.zadd(
        club.beside(club.dice, "deadlines"), {club.dice["id"]: 1}
    ),
    "pending AI moves": lambda club, store: store.delete(club.beside(club.thinking, "owed")),
    "missing from the list": lambda club, store: store.delete(key_of(PublicList("finished", "yinsh"))),
    "wrongly in the list": lambda club, store: store.zadd(
        key_of(PublicList("waiting", "yinsh")), {member(club.over): 0}
    ),
    "no log accounts for its entry in wye:{u": lambda club, store: store.zadd(
        key_of(PlayerList(club.people[2].id, active=False)), {member(club.over): 0}
    ),
    "no log accounts for its entry in wye:{lists}": lambda club, store: store.zadd(
        key_of(PublicList("finished", "yote")), {member(club.over): 0}
    ),
    "no log accounts for its entry in wye:{p": lambda club, store: store.zadd(
        club.beside(club.dice, "deadlines"), {"a" * 16: 1}
    ),
}


def test_each_projection_that_differs_is_reported_and_a_rebuild_mends_it(club):
    before = club.seen()
    for words, damage in DAMAGE.items():
        damage(club, club.site.store)
        (finding,) = audit(club.site)
        assert words in finding
        assert rebuild(club.site) == []
        assert (audit(club.site), club.seen()) == ([], before)


def test_a_log_that_lost_its_end_or_is_gone_shows_in_its_projections(club):
    club.site.store.xdel(club.key(club.over, "log"), f"{club.over['version']}-0")
    club.site.store.delete(club.key(club.open, "log"))
    found = "\n".join(audit(club.site))
    assert f"match {club.over['id']}: its stored view has {club.over['version']} events" in found
    assert f"match {club.open['id']}: no log accounts" in found


def test_a_void_is_refunded_and_a_refund_that_was_lost_is_reported_and_made(club):
    def ratings():
        return [one["rating"] for one in ok(club.site.stranger.get(f"/v1/players/{ann.id}"))["ratings"]]

    ann = club.people[0]
    assert ratings() != [1500]
    void = ev.Ruled("void", "Ada", "Engine use")
    match = club.site.writer.log.load(club.over["id"])
    assert club.site.writer.log.append(walk(match, rulings.rule(match, void), match.at))
    assert audit(club.site) == []
    club.site.wipe("wye:*:outbox")
    assert audit(club.site) == []
    club.site.wipe("wye:*:feed")
    assert audit(club.site) == [f"match {club.over['id']}: its refund is missing"]
    rebuild(club.site)
    assert (audit(club.site), ratings()) == ([], [1500])


def test_matches_that_were_never_rated_are_rated_in_the_order_of_their_ends(club):
    ann, bob, _ = club.people
    for seed in range(5):
        [ann, bob][seed % 2].resign(play(start("yinsh", ann, bob, rated=True), [ann, bob], 6, seed))
    club.site.work()
    live = ok(ann.get("/v1/leaderboards/yinsh"))
    club.site.wipe(f"{POOL}:*")
    rebuild(club.site)
    assert ok(ann.get("/v1/leaderboards/yinsh")) == live


def test_ratings_that_do_not_follow_from_the_logs_are_reported(club):
    store, stream = club.site.store, f"{POOL}:events"
    ((_, fields),) = store.xrange(stream)
    rated = msgspec.msgpack.decode(fields[b"e"], type=rating.Weighed)
    first, second = rated.changes
    gift = rating.Standing(3_000_000, 1000, 1, 1)
    cases = {
        "do not follow from its result": [replace(rated, changes=(replace(first, after=gift), second))],
        "do not start from": [replace(rated, changes=(replace(first, before=gift), second))],
        "no log accounts for its event": [rated, replace(rated, match=club.dice["id"], changes=())],
        f"{rated.match}: no log accounts": [rated, rating.Refunded(rated.match, 0, (), False)],
        "cannot be read": [rated, "noise"],
        "never rated": [],
    }
    for words, events in cases.items():
        club.site.wipe(f"{POOL}:*")
        for event in events:
            store.xadd(stream, {"e": msgspec.msgpack.encode(event)})
        if events:
            rebuild(club.site)
        assert any(words in finding for finding in audit(club.site)), words


def test_a_match_that_aged_out_of_the_public_list_is_no_fault(club):
    club.site.worker.history.lists.finished_kept = 1
    club.people[0].resign(start("yinsh", *club.people[:2]))
    club.site.work()
    assert club.site.store.zcard(key_of(PublicList("finished", "yinsh"))) == 1
    assert audit(club.site) == []


def test_a_rebuild_from_nothing_gives_the_same_answers_and_wakes_the_ai(club):
    before = club.seen()
    club.site.wipe(*PROJECTIONS)
    assert rebuild(club.site) == []
    assert (audit(club.site), club.seen()) == ([], before)
    club.site.sweep()
    assert club.site.stranger.view(club.thinking)["ply"] == 1


def test_a_match_that_ends_during_its_rebuild_is_left_as_it_ended(club, monkeypatch):
    log = club.site.worker.log
    history = log.history

    def overtaken(match_id):
        steps = history(match_id)
        if match_id == club.thinking["id"] and not steps[-1].after.ending:
            club.people[0].resign(club.thinking)
            club.site.work()
        return steps

    monkeypatch.setattr(log, "history", overtaken)
    rebuild(club.site)
    assert club.site.stranger.view(club.thinking)["status"] == "finished"
    assert audit(club.site) == []


def peak_of_audit(site):
    """In bytes. Buffers and spare tuples that are made once, at no set time, are made beforehand."""
    pool = site.broker.connection_pool  # The services' threads store their timings through it.
    for connection in [pool.get_connection() for _ in range(3)]:
        pool.release(connection)
    gc.disable()  # A full collection frees the 2,000 spare tuples of each size that CPython keeps.
    try:
        spares = [tuple(range(size)) for size in range(1, 20) for _ in range(2000)]
        spares.clear()
        tracemalloc.start()
        assert audit(site) == []
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()


def test_the_audit_keeps_no_match_in_memory(real_site):
    ann, peaks = real_site.person(), []
    for _ in range(2):
        for _ in range(100 if peaks else 10):
            ok(ann.request("POST", "/v1/imports", content="e7 e8 e9 f7 f8 f9 g7 g8 g9 h7"))
        real_site.restart()
        peaks.append(peak_of_audit(real_site))
    # Room for the ids in a page of the scan, but not for the matches.
    assert peaks[1] - peaks[0] < 100 * 500


@pytest.fixture(scope="module")
def second_store(tmp_path_factory):
    with StoreServer(tmp_path_factory.mktemp("second")) as server:
        yield server


@pytest.fixture
def empty_site(second_store, tmp_path):
    second_store.client.flushall()
    broker = connect(second_store.url.removesuffix("0") + "1")
    return Site(second_store.client, broker, partitions=5, **files_in(tmp_path / "second"))


def saved(site):
    file = io.BytesIO()
    site.worker.services[BackupService].save(file, b"[]")
    return file


def restore(site, file):
    assert list(site.worker.services[BackupService].restore(file)) == []


def test_a_restored_store_with_other_partitions_passes_the_audit_and_plays_on(club, empty_site):
    for site in (club.site, empty_site):
        site.worker.services[BackupService].batch = 7
    ann = club.people[0]
    retried = {"body": {"game": "yote", "seats": [ME, OPEN]}, "headers": {"Idempotency-Key": "k"}}
    made = ok(ann.post("/v1/matches", **retried))
    club.site.work()
    analysis = Job("analysis", club.imported["id"])
    club.site.worker.advice.jobs.finish(analysis, b"found")
    restore(empty_site, saved(club.site))
    assert empty_site.worker.advice.jobs.answer(analysis) == b"found"
    assert ok(empty_site.stranger.post("/v1/sessions", {"name": "ANN", "password": PASSWORD}))["id"] == ann.id
    assert (audit(empty_site), club.seen(empty_site)) == ([], club.seen())
    for person in club.people:
        person.http = empty_site.http
    assert ok(ann.post("/v1/matches", **retried))["id"] == made["id"]
    assert all(empty_site.store.ttl(key) > 0 for key in empty_site.store.scan_iter("wye:*:request:*"))
    assert play(club.dice, club.people)["status"] == "finished"


def test_the_time_between_backup_and_restore_costs_no_clock_time(club, empty_site):
    """The whole match is moved an hour into the past, which is six times what its clocks hold."""
    store, key, state = club.site.store, club.key(club.dice, "log"), None
    entries = store.xrange(key)
    store.delete(key)
    for entry, fields in entries:
        at, events = codec.unpack(fields[b"e"])
        state = walk(state, events, at - 3_600_000)[-1].after
        store.xadd(key, {"h": tip(state)[1], "e": codec.pack(state.at, events)}, entry)
    for partition in range(club.site.worker.store.partitions):
        store.hset(club.site.worker.store.key(partition, "pulse"), "beat", state.at)
    restore(empty_site, saved(club.site))
    for person in club.people:
        person.http = empty_site.http
    view = play(club.dice, club.people, 1)
    assert view["status"] == "playing"
    assert min(view["clocks"]["remaining"]) > 500_000


def test_a_restore_is_refused_by_a_store_in_use_but_can_be_repeated_if_cut_off(club, empty_site):
    file = saved(club.site)
    with pytest.raises(Conflict, match="already"):
        restore(club.site, file)
    with pytest.raises(ZeroDivisionError):
        list(empty_site.worker.services[BackupService].restore(file, rebuilding=lambda _: 1 / 0))
    assert any("restore was cut off" in finding for finding in audit(empty_site))
    restore(empty_site, file)
    assert (audit(empty_site), club.seen(empty_site)) == ([], club.seen())


def test_a_damaged_backup_is_refused(club):
    whole, rng = saved(club.site).getvalue(), random.Random(0)
    assert backup_file.inspect(io.BytesIO(whole))[1] == len(club.matches)
    damaged = [b"", b"text", gzip.compress(b"other"), gzip.compress(gzip.decompress(whole)[:-4])]
    for at in [len(whole) - 1, len(whole) - 6, *rng.sample(range(10, len(whole) - 10), 100)]:
        damaged += [whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]]
    for data in damaged:
        with contextlib.suppress(OSError, EOFError, zlib.error):
            if gzip.decompress(data) == gzip.decompress(whole):
                continue  # Now and then a changed byte spells the same contents.
        with pytest.raises(Invalid):
            backup_file.inspect(io.BytesIO(data))


def test_a_view_that_another_release_stored_is_no_fault(club):
    before, body = club.seen(), msgspec.msgpack.encode(["in", "another", "shape"])
    club.site.store.set(club.key(club.dice, "view"), zlib.crc32(body).to_bytes(4) + body)
    assert (audit(club.site), club.seen()) == ([], before)
