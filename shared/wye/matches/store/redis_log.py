"""Matches' logs in Redis: one stream a match, and one entry a command, with the version as its id."""

import contextlib
import threading
from collections.abc import Iterator, Sequence

from cachetools import LRUCache

from wye.matches.log import UNAVAILABLE, BrokenLog, CaughtUp, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model import lifecycle
from wye.matches.model.match import Match, Step, walk
from wye.matches.store import codec
from wye.matches.store.codec import Entry, is_tip, tip
from wye.matches.store.keys import DEADLINES, FEED, OUTBOX, PENDING_AI_MOVES, log_key, partition_keys
from wye.matches.store.schedule import scores
from wye.storage.connection import Script
from wye.storage.fast_connection import Command
from wye.storage.idempotency import REQUEST_SECONDS
from wye.storage.store import Store

_CACHED_MATCHES = 20_000
_APPEND = Script(__file__, "append")


class RedisMatchLog(MatchLog):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: LRUCache[str, Match] = LRUCache(_CACHED_MATCHES)
        self._lock = threading.Lock()

    def append(self, steps: Sequence[Step], request: str | None = None) -> bool:
        store, before, match = self._store, steps[0].before, steps[-1].after
        keys = [
            log_key(store, match.id),
            *partition_keys(store, match.id, OUTBOX, FEED, DEADLINES, PENDING_AI_MOVES),
        ]
        keys += [self._request_key(match.id, request)] if request else []
        args: list[object] = [
            match.id,
            *tip(before),
            *tip(match),
            codec.pack(match.at, [step.event for step in steps]),
        ]
        args += [int(lifecycle.changes_seats_or_status(steps)), " ".join(lifecycle.milestones(steps))]
        appended = bool(store.run(_APPEND, keys, [*args, *scores(match), REQUEST_SECONDS]))
        if appended:
            self._remember(match)
        return appended

    def load(self, match_id: str) -> Match:
        known = self.cached(match_id)
        return self._fold(match_id, known, self._read(match_id, known))[0]

    def cached(self, match_id: str) -> Match | None:
        with self._lock:
            return self._cache.get(match_id)

    def catch_up_all(self, match_ids: Sequence[str]) -> list[CaughtUp | Exception]:
        known = [self.cached(match_id) for match_id in match_ids]
        replies = self._store.all_durably(list(map(self._range, match_ids, known)))
        results: list[CaughtUp | Exception] = []
        for match_id, match, entries in zip(match_ids, known, replies, strict=True):
            try:
                results.append(self._fold(match_id, match, entries))
            except UNAVAILABLE as error:
                results.append(error)
        return results

    def history(self, match_id: str) -> list[Step]:
        return replay(match_id, None, self._read(match_id, None))

    def commands(self, match_id: str) -> Iterator[tuple[int, list[ev.Event]]]:
        if not (entries := self._read(match_id, None)):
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
            with contextlib.suppress(*codec.UNREADABLE):
                if isinstance(first := codec.unpack(entries[0][1][b"e"])[1][0], ev.Created):
                    found[match_id] = first
        return found

    def ends_with(self, match_id: str, version: int, head: str) -> bool:
        last = self._store.fast.execute_command(*read_tip(self._store, match_id))
        return bool(last) and is_tip(last[0], version, head)

    def carried_out(self, match_id: str, request: str) -> bool:
        return bool(self._store.client.exists(self._request_key(match_id, request)))

    def exists(self, match_id: str) -> bool:
        return bool(self._store.client.exists(self._store.match_key(match_id, "log")))

    def match_ids(self) -> Iterator[str]:
        for key in self._store.client.scan_iter("wye:{p*}:log:*", count=1000):
            yield key.rpartition(b":")[2].decode()

    def _request_key(self, match_id: str, request: str) -> str:
        return f"{self._store.match_key(match_id, 'done')}:{request}"

    def _read(self, match_id: str, known: Match | None) -> list[Entry]:
        command = self._range(match_id, known)
        entries: list[Entry] = self._store.durably(command[1], *command)
        return entries

    def _range(self, match_id: str, known: Match | None) -> Command:
        return "XRANGE", log_key(self._store, match_id), known.version if known else "-", "+"

    def _fold(self, match_id: str, known: Match | None, entries: list[Entry]) -> CaughtUp:
        if known and entries and is_tip(entries[0], known.version, known.head):
            steps = replay(match_id, known, entries[1:])
            if not steps:
                return known, []
        else:
            # A failover can give a version to another event, and then the cache is worthless.
            with self._lock:
                self._cache.pop(match_id, None)
            steps = self.history(match_id) if known else replay(match_id, None, entries)
        self._remember(steps[-1].after)
        return steps[-1].after, steps

    def _remember(self, match: Match) -> None:
        with self._lock:
            self._cache[match.id] = match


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
