"""Matches' logs: one stream a match, and one entry a command, with the version as its id.

Every read looks in the store first and in the archive second, so that a log in transit is never missed.
"""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache

from wye.core.ids import is_id
from wye.core.offload import Offload
from wye.core.services import Services
from wye.matches.hooks import FeedConsumer
from wye.matches.log import UNAVAILABLE, BrokenLog, CaughtUp, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model import lifecycle
from wye.matches.model.match import Match, Step, walk
from wye.matches.model.timeline import Timeline, extend
from wye.matches.store import codec, snapshots
from wye.matches.store.announcements import channels_of
from wye.matches.store.archived_logs import ArchivedLogs, version_of
from wye.matches.store.codec import Entry, is_tip, tip
from wye.matches.store.keys import (
    ARCHIVED,
    DEADLINES,
    FEED,
    OUTBOX,
    PENDING_AI_MOVES,
    STALE,
    TO_ARCHIVE,
    log_key,
    partition_keys,
)
from wye.matches.store.schedule import scores
from wye.storage.archive import Archive
from wye.storage.connection import ArchiveUnavailable, Script
from wye.storage.fast_connection import Command
from wye.storage.idempotency import REQUEST_SECONDS
from wye.storage.store import Store

_CACHED_MATCHES, _EVENTS_IN_TIMELINES = 20_000, 300_000
_SHORT = 48
"""How many events are replayed on the spot, which takes about a millisecond."""
_APPEND, _PUT_BACK = Script(__file__, "append"), Script(__file__, "put_back")
_APPENDED, _IN_ARCHIVE = 1, -1
_BACK_FOR_MS = 5000
"""How long a log that is brought back from the archive waits for the command that needs it."""


class StoredMatchLog(MatchLog):
    def __init__(self, store: Store, archive: Archive, offload: Offload, services: Services) -> None:
        self._store, self.archived = store, ArchivedLogs(store, archive)
        self._offload, self._services = offload, services
        # A script cannot wait for replicas, nor reach the channels of other slots.
        self.can_announce = not (store.replica_wait or store.clustered)
        self._cache: LRUCache[str, Match] = LRUCache(_CACHED_MATCHES)
        self._timelines: LRUCache[str, Timeline] = LRUCache(_EVENTS_IN_TIMELINES, _room_for)
        self._lock = threading.Lock()

    def append(self, steps: Sequence[Step], request: str | None = None, update: bytes = b"") -> bool:
        store, before, match = self._store, steps[0].before, steps[-1].after
        keys = [
            log_key(store, match.id),
            *partition_keys(store, match.id, OUTBOX, STALE, FEED, DEADLINES, PENDING_AI_MOVES, ARCHIVED),
        ]
        keys += [self._request_key(match.id, request)] if request else []
        events = codec.pack(match.at, [step.event for step in steps])
        args: list[object] = [match.id, *tip(before), *tip(match), match.at, events]
        args += [int(lifecycle.changes_seats_or_status(steps)), self._feed_entry(steps)]
        args += [*scores(match), REQUEST_SECONDS, update, *(channels_of(match) if update else ())]
        if len(steps) > _SHORT:  # An import. Its replay would hold up the projector and the feed.
            store.client.set(
                self._snapshot_key(match.id), snapshots.pack(match), ex=snapshots.lifetime(match)
            )
        outcome = store.run(_APPEND, keys, args)
        if outcome == _IN_ARCHIVE and before:
            self._bring_back(match.id)
            outcome = store.run(_APPEND, keys, args)
        if outcome == _APPENDED:
            self._remember(match)
        return bool(outcome == _APPENDED)

    def load(self, match_id: str) -> Match:
        for recall in (self._cached, self.snapshot):
            if (known := recall(match_id)) is None:
                continue
            later = self._after(known, self._read(match_id, known, _SHORT + 2))
            if later is not None and _is_short(later, known.version):
                return self._remember(replay(match_id, known, later)[-1].after if later else known)
        return self.replay(match_id)

    def recall(self, match_id: str) -> Match | None:
        return self._cached(match_id) or self.snapshot(match_id)

    def snapshot(self, match_id: str) -> Match | None:
        return self._snapshots([match_id])[match_id] if is_id(match_id) else None

    def replay(self, match_id: str) -> Match:
        entries = self._read(match_id, None, _SHORT + 1)
        if _is_short(entries, 0) and (entries or not self.archived.moved([match_id])):
            return self._remember(replay(match_id, None, entries)[-1].after)
        return self._remember(self._offload.run(self._replay_all, match_id))

    def timeline(self, match_id: str) -> Timeline:
        with self._lock:
            known = self._timelines.get(match_id)
        later = self._after(known.match, self._read(match_id, known.match)) if known else None
        if known is None or later is None:
            known = extend(None, self.history(match_id))
        elif later:
            known = extend(known, replay(match_id, known.match, later))
        with self._lock:
            self._timelines[match_id] = known
        return known

    def catch_up_all(self, match_ids: Sequence[str]) -> list[CaughtUp | Exception]:
        known = {match_id: self._cached(match_id) for match_id in match_ids}
        known |= self._snapshots([match_id for match_id, match in known.items() if match is None])
        replies = self._store.all_durably([self._range(one, known[one]) for one in match_ids])
        results: list[CaughtUp | Exception] = []
        for match_id, entries in zip(match_ids, replies, strict=True):
            try:
                results.append(self._fold(match_id, known[match_id], entries))
            except (*UNAVAILABLE, ArchiveUnavailable) as error:
                results.append(error)
        return results

    def history(self, match_id: str) -> list[Step]:
        return replay(match_id, None, self.entries(match_id))

    def commands(self, match_id: str) -> Iterator[tuple[int, list[ev.Event]]]:
        if not (entries := self.entries(match_id)):
            raise UnknownMatch
        version = 1
        for _, fields in entries:
            try:
                at, events = codec.unpack(fields[b"e"])
            except codec.UNREADABLE as error:
                raise BrokenLog(match_id, version, error) from error
            version += len(events)
            yield at, events

    def setups(self, match_ids: Sequence[str]) -> dict[str, ev.Created]:
        replies = self._store.fast.send([(*self._range(one, None), "COUNT", 1) for one in match_ids])
        found = {}
        for match_id, entries in zip(match_ids, replies, strict=True):
            with contextlib.suppress(*codec.UNREADABLE, BrokenLog):
                _, fields = (entries or self.archived.entries(match_id))[0]
                if isinstance(first := codec.unpack(fields[b"e"])[1][0], ev.Created):
                    found[match_id] = first
        return found

    def ends_with(self, match_id: str, version: int, head: str) -> bool:
        last = self._store.fast.execute_command(*read_tip(self._store, match_id))
        last = last or [
            one.last_entry for one in self.archived.summaries(list(self.archived.moved([match_id]))).values()
        ]
        return bool(last) and is_tip(last[0], version, head)

    def carried_out(self, match_id: str, request: str) -> bool:
        return bool(self._store.fast.execute_command("EXISTS", self._request_key(match_id, request)))

    def exists(self, match_id: str) -> bool:
        return is_id(match_id) and (self.is_in_store(match_id) or bool(self.archived.moved([match_id])))

    def match_ids(self) -> Iterator[str]:
        seen: set[str] = set()  # With an archive the store holds few matches, and any of them may move.
        for match_id in self.ids_in_store():
            seen.update([match_id] if self.archived.exists else ())
            yield match_id
        for match_ids in self.archived.match_ids():
            yield from (one for one in match_ids if one not in seen)

    def has_moved(self, match_id: str) -> bool:
        return (
            self.archived.exists and not self.is_in_store(match_id) and bool(self.archived.moved([match_id]))
        )

    def is_in_store(self, match_id: str) -> bool:
        return bool(self._store.fast.execute_command("EXISTS", log_key(self._store, match_id)))

    def entries(self, match_id: str) -> list[Entry]:
        """Return a log as it is stored, wherever it lies."""
        return self._read(match_id, None) or self.archived.entries(match_id)

    def read_from_store(self, match_ids: Sequence[str]) -> list[list[Entry]]:
        return self._store.all_durably([self._range(one, None) for one in match_ids])

    def delete_from_store(self, match_ids: Sequence[str]) -> None:
        """Make the store forget matches: their logs, views and snapshots, and that they were archived."""
        store = self._store
        commands: list[Command] = [
            ("DEL", store.match_key(one, kind)) for one in match_ids for kind in ("log", "view", "snapshot")
        ]
        store.all_durably([*commands, *(("HDEL", self.archived.index_key(one), one) for one in match_ids)])

    def ids_in_store(self) -> Iterator[str]:
        for key in self._store.client.scan_iter("wye:{p*}:log:*", count=1000):
            yield key.rpartition(b":")[2].decode()

    def _bring_back(self, match_id: str) -> None:
        """Put an archived log into the store again, so that it can grow. The archive keeps its copy."""
        if entries := self.archived.entries(match_id):
            due = self._store.estimate_now() + _BACK_FOR_MS
            put_back(self._store, match_id, entries, version_of(entries[-1]), due)

    def _request_key(self, match_id: str, request: str) -> str:
        return f"{self._store.match_key(match_id, 'done')}:{request}"

    def _snapshot_key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "snapshot")

    def _feed_entry(self, steps: Sequence[Step]) -> str:
        """Return a command's milestones, or nothing if no consumer follows any of them."""
        reached, consumers = lifecycle.milestones(steps), self._services.all(FeedConsumer)
        return " ".join(reached) if reached and any(one.milestones & {*reached} for one in consumers) else ""

    def _read(self, match_id: str, known: Match | None, count: int = 0) -> list[Entry]:
        command = (*self._range(match_id, known), *(("COUNT", count) if count else ()))
        entries: list[Entry] = self._store.durably(command[1], *command)
        return entries

    def _range(self, match_id: str, known: Match | None) -> Command:
        return "XRANGE", log_key(self._store, match_id), known.version if known else "-", "+"

    def _after(self, known: Match, entries: list[Entry]) -> list[Entry] | None:
        """Return the entries that follow a known state, or None if the log does not lead through it.

        A failover can give a version to another event, and then what was known is worthless.
        """
        if entries:
            return entries[1:] if is_tip(entries[0], known.version, known.head) else None
        return [] if known.ending and self.ends_with(known.id, known.version, known.head) else None

    def _fold(self, match_id: str, known: Match | None, entries: list[Entry]) -> CaughtUp:
        if known and (later := self._after(known, entries)) is not None:
            steps = replay(match_id, known, later)
            return self._remember(steps[-1].after if steps else known), steps
        steps = replay(match_id, None, entries) if entries and not known else self.history(match_id)
        return self._remember(steps[-1].after), steps

    def _replay_all(self, match_id: str) -> Match:
        return self.history(match_id)[-1].after

    def _snapshots(self, match_ids: Sequence[str]) -> dict[str, Match | None]:
        stored = self._store.fast.send([("GET", self._snapshot_key(one)) for one in match_ids])
        found = zip(match_ids, map(snapshots.unpack, stored), strict=True)
        return {one: match if match and match.id == one else None for one, match in found}

    def _cached(self, match_id: str) -> Match | None:
        with self._lock:
            return self._cache.get(match_id)

    def _remember(self, match: Match) -> Match:
        with self._lock:
            self._cache[match.id] = match
        return match


def _is_short(entries: Sequence[Entry], since: int) -> bool:
    return not entries or version_of(entries[-1]) - since <= _SHORT


def _room_for(timeline: Timeline) -> int:
    return min(len(timeline.events), _EVENTS_IN_TIMELINES)


def put_back(
    store: Store,
    match_id: str,
    entries: Sequence[Entry],
    archived_at: int | None = None,
    due: int | None = None,
) -> bool:
    """Store a whole log, unless the match has one, or was archived at another version than `archived_at`."""
    keys = [log_key(store, match_id), *partition_keys(store, match_id, ARCHIVED, TO_ARCHIVE)]
    parts = [part for entry, fields in entries for part in (entry, fields[b"h"], fields[b"e"])]
    return bool(store.run(_PUT_BACK, keys, [match_id, archived_at or "", due or "", *parts]))


def read_tip(store: Store, match_id: str) -> Command:
    """Make the command that reads a log's last entry."""
    return "XREVRANGE", log_key(store, match_id), "+", "-", "COUNT", 1


def replay(match_id: str, match: Match | None, entries: list[Entry]) -> list[Step]:
    """Fold stored entries onto a match, or from the start, and check each against its stored hash."""
    if match is None and not entries:
        raise UnknownMatch
    steps: list[Step] = []
    for entry in entries:
        first = match.version + 1 if match else 1
        try:
            at, events = codec.unpack(entry[1][b"e"])
            steps += walk(match, events, at)
            match = steps[-1].after
        except (*codec.UNREADABLE, AssertionError) as error:
            raise BrokenLog(match_id, first, error) from error
        if not is_tip(entry, match.version, match.head):
            raise BrokenLog(match_id, first, "the events do not give the hash that was stored with them")
    return steps
