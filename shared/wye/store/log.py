"""The matches' logs: one stream a match, one entry a command, with the version as its id."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from cachetools import LRUCache

from wye.domain import events as ev
from wye.domain import timing
from wye.domain.ids import is_id
from wye.domain.match import Match, Step, walk
from wye.domain.refusals import NotFound
from wye.store import codec
from wye.store.connection import Script
from wye.store.shortcut import Command
from wye.store.store import Store

Entry = tuple[bytes, dict[bytes, bytes]]

REQUEST_SECONDS = 86_400
"""How long a request with an Idempotency-Key is remembered."""
_CACHED_MATCHES = 20_000
_RELISTING = (ev.Created, ev.Joined, ev.Left, ev.Started, ev.Ruled, ev.Ended)
_APPEND = Script("append")
_RESCHEDULE = Script("reschedule")


class BrokenLog(Exception):
    """A stored command cannot be read, breaks the rules, or does not give the hash stored with it."""

    def __init__(self, match_id: str, version: int, cause: object) -> None:
        super().__init__(f"the log of match {match_id} is broken at event {version}: {cause}")
        self.version = version


class Log:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: LRUCache[str, Match] = LRUCache(_CACHED_MATCHES)
        self._lock = threading.Lock()

    def cached(self, match_id: str) -> Match | None:
        """The match as this process last saw it, which may be behind."""
        with self._lock:
            return self._cache.get(match_id)

    def load(self, match_id: str) -> Match:
        return self.catch_up(match_id)[0]

    def catch_up(self, match_id: str) -> tuple[Match, list[Step]]:
        """The match now, and the steps that this process had not seen."""
        known = self.cached(match_id)
        return self._fold(match_id, known, self._read(match_id, known))

    def catch_up_all(self, match_ids: Sequence[str]) -> list[tuple[Match, list[Step]] | Exception]:
        """As `catch_up`, in one round trip. A missing or broken log does not hold the others up."""
        known = [self.cached(match_id) for match_id in match_ids]
        replies = self._store.all_durably(list(map(self._range, match_ids, known)))
        results: list[tuple[Match, list[Step]] | Exception] = []
        for match_id, match, entries in zip(match_ids, known, replies, strict=True):
            try:
                results.append(self._fold(match_id, match, entries))
            except (NotFound, BrokenLog) as error:
                results.append(error)
        return results

    def history(self, match_id: str) -> list[Step]:
        """Every step from the first, replayed afresh."""
        return _replay(match_id, None, self._read(match_id, None))

    def events(self, match_id: str) -> Iterator[ev.Event]:
        """The stored events, without replaying them."""
        for _, fields in self._read(match_id, None):
            yield from codec.unpack(fields[b"e"])[1]

    def ends_with(self, match_id: str, version: int, head: str) -> bool:
        last = self._store.shortcut.execute_command(*self.read_tip(match_id))
        return bool(last) and is_tip(last[0], version, head)

    def read_tip(self, match_id: str) -> Command:
        return "XREVRANGE", self.key(match_id), "+", "-", "COUNT", 1

    def append(self, steps: Sequence[Step], request: str | None = None) -> bool:
        """Store one command's steps. False if the log has moved on, or `request` was carried out before."""
        before, match = steps[0].before, steps[-1].after
        events = [step.event for step in steps]
        log, deadlines, owed = self._keys(match.id)
        keys = [log, self._store.key(self._store.partition_of(match.id), "outbox"), deadlines, owed]
        keys += [self._request_key(match.id, request)] if request else []
        relist = any(isinstance(event, _RELISTING) for event in events)
        args = [match.id, *tip(before), *tip(match), codec.pack(match.at, events), int(relist)]
        appended = bool(self._store.run(_APPEND, keys, [*args, *_schedule(match), REQUEST_SECONDS]))
        if appended:
            self._remember(match)
        return appended

    def carried_out(self, match_id: str, request: str) -> bool:
        return bool(self._store.client.exists(self._request_key(match_id, request)))

    def reschedule(self, match_id: str, match: Match | None) -> None:
        """Derive the deadline and the owed AI move from the log again."""
        schedule = _schedule(match) if match else ["", ""]
        _RESCHEDULE.run(self._store.client, self._keys(match_id), [match_id, *tip(match), *schedule])

    def match_ids(self) -> Iterator[str]:
        """Every match, by a scan of all keys: for operators' tools, never for a request."""
        for key in self._store.client.scan_iter("wye:{p*}:log:*", count=1000):
            yield key.rpartition(b":")[2].decode()

    def key(self, match_id: str) -> str:
        if not is_id(match_id):
            raise _no_such_match()
        return self._store.match_key(match_id, "log")

    def _keys(self, match_id: str) -> list[str]:
        partition = self._store.partition_of(match_id)
        return [
            self.key(match_id),
            self._store.key(partition, "deadlines"),
            self._store.key(partition, "owed"),
        ]

    def _request_key(self, match_id: str, request: str) -> str:
        return f"{self._store.match_key(match_id, 'done')}:{request}"

    def _read(self, match_id: str, known: Match | None) -> list[Entry]:
        command = self._range(match_id, known)
        entries: list[Entry] = self._store.durably(command[1], *command)
        return entries

    def _range(self, match_id: str, known: Match | None) -> Command:
        return "XRANGE", self.key(match_id), known.version if known else "-", "+"

    def _fold(self, match_id: str, known: Match | None, entries: list[Entry]) -> tuple[Match, list[Step]]:
        if known and entries and is_tip(entries[0], known.version, known.head):
            steps = _replay(match_id, known, entries[1:])
            if not steps:
                return known, []
        else:
            # A failover can give a version to another event, and then the cache is worthless.
            with self._lock:
                self._cache.pop(match_id, None)
            steps = self.history(match_id) if known else _replay(match_id, None, entries)
        self._remember(steps[-1].after)
        return steps[-1].after, steps

    def _remember(self, match: Match) -> None:
        with self._lock:
            self._cache[match.id] = match


def tip(match: Match | None) -> tuple[str, bytes]:
    """The id and the check of the entry that ends with this version of the match."""
    return (f"{match.version}-0", codec.check_of(match.head)) if match else ("0-0", b"")


def is_tip(entry: Entry, version: int, head: str) -> bool:
    return entry[0] == b"%d-0" % version and entry[1].get(b"h") == codec.check_of(head)


def _schedule(match: Match) -> list[Any]:
    return [timing.deadline(match) or "", match.at if match.ai_to_act else ""]


def _replay(match_id: str, match: Match | None, entries: list[Entry]) -> list[Step]:
    if match is None and not entries:
        raise _no_such_match()
    steps: list[Step] = []
    for entry in entries:
        first = match.version + 1 if match else 1
        try:
            at, events = codec.unpack(entry[1][b"e"])
            steps += walk(match, events, at)
            match = steps[-1].after
        except (ValueError, LookupError, TypeError, AssertionError) as error:
            raise BrokenLog(match_id, first, error) from error
        if not is_tip(entry, match.version, match.head):
            raise BrokenLog(match_id, first, "the events do not give the hash that was stored with them")
    return steps


def _no_such_match() -> NotFound:
    return NotFound("unknown_match", "There is no match with that id.")
