"""Tournaments' logs: a stream each, with one entry for each command.

An entry's id is the version that it reaches. Its value is 8 bytes of the head, and then the time and the
events in MessagePack. Once a tournament is over, its entries move to the archive. The last always stays in
the store too, so a later correction is appended like any other, and an outage is never taken for absence.
"""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import sqlalchemy as sa
from cachetools import LRUCache

from wye.core.ids import is_id
from wye.core.refusals import Conflict, NotFound
from wye.matches.model.view import position
from wye.storage import ledger_archive
from wye.storage.archive import Archive
from wye.storage.connection import Script
from wye.storage.ledger_archive import LedgerArchive, Stored
from wye.storage.store import Store
from wye.tournaments.model import events as ev
from wye.tournaments.model.tournament import Timed, Tournament, apply, evolve
from wye.tournaments.model.view import summarise
from wye.tournaments.store import keys, lists

Decision = Sequence[ev.Event]

_APPEND = Script(__file__, "append")
_DECODER = msgspec.msgpack.Decoder(tuple[int, list[ev.Event]])
_CHECK_BYTES = 8
_FIRST = "1-0"
_LEDGER = "tournament:"
"""The start of a tournament's name among the archive's ledgers."""
_CACHED_EVENTS = 200_000
_BATCH = 1000


class UnknownTournament(NotFound):
    def __init__(self) -> None:
        super().__init__("unknown_tournament", "There is no tournament with that id.")


class BrokenTournament(Conflict):
    def __init__(self, version: int) -> None:
        detail = f"This tournament's log is damaged at event {version}. Ask the operator to run `wye audit`."
        super().__init__("broken_log", detail)
        self.version = version


class TournamentLog:
    """A method that reads raises `UnknownTournament`, `BrokenTournament` or `ArchiveUnavailable`."""

    def __init__(self, store: Store, archive: Archive) -> None:
        self._store, self._archive, self._lock = store, archive, threading.Lock()
        self._cache: LRUCache[str, Tournament] = LRUCache(_CACHED_EVENTS, lambda one: 100 + one.version)

    def now(self) -> int:
        return self._store.now(keys.DUE)

    def load(self, tournament_id: str) -> Tournament:
        """Return the tournament as it is now, reading only what this process has not yet seen."""
        with self._lock:
            known = self._cache.get(tournament_id)
        if known:
            entries = self._in_store(tournament_id, _id_of(known))
            if entries and (entries[0][0], entries[0][1][:_CHECK_BYTES]) == (_id_of(known), _check_of(known)):
                return self._remember(_replay(evolve(known, ()), entries[1:])[0]) if entries[1:] else known
        return self._remember(self.history(tournament_id)[0])

    def history(self, tournament_id: str) -> tuple[Tournament, list[Timed]]:
        """Replay a tournament from its first event, and return it with every event."""
        tournament, events = _replay(None, self.entries(tournament_id))
        if tournament.id != tournament_id:
            raise BrokenTournament(1)
        return tournament, events

    def entries(self, tournament_id: str) -> list[Stored]:
        """Return a log as it is stored. The store is read first, so that nothing in transit is missed."""
        if not (is_id(tournament_id) and (recent := self._in_store(tournament_id, "-"))):
            raise UnknownTournament
        if recent[0][0] == _FIRST or not self._archive.exists:
            return recent
        older = self._in_archive(tournament_id)
        return [*(one for one in older if _version_of(one) < _version_of(recent[0])), *recent]

    def append(self, before: Tournament | None, events: Decision, at: int) -> Tournament | None:
        """Store one command durably, with its lists and work. Returns None if the log has moved on."""
        after = evolve(before, [(at, event) for event in events])
        entry = _id_of(after), _check_of(after) + msgspec.msgpack.encode([at, events])
        matches = [table.match for event in events if isinstance(event, ev.Paired) for table in event.tables]
        stored = self._write(before, after, entry, lists.changes(before, after, events), matches)
        return self._remember(after) if stored else None

    def relist(self, tournament: Tournament, members: Iterable[str], matches: Sequence[str]) -> bool:
        """Write again what follows from a log, and queue matches. Returns False if the log has moved on."""
        return self._write(tournament, tournament, ("", b""), lists.memberships(tournament, members), matches)

    def ids(self) -> Iterator[str]:
        """Yield the id of every tournament in the store. This is a scan, for operators' tools alone."""
        for key in set(self._store.client.scan_iter(keys.log_key("*"), count=_BATCH)):
            if found := re.fullmatch(keys.LOGS, key.decode()):
                yield found[1]

    def exists(self, tournament_id: str) -> bool:
        return bool(self._store.client.exists(keys.log_key(tournament_id)))

    def set_aside(self, tournament_id: str) -> None:
        key = keys.log_key(tournament_id)
        self._store.durably(key, "RENAME", key, keys.aside_key(tournament_id))

    def is_set_aside(self, tournament_id: str) -> bool:
        return bool(self._store.client.exists(keys.aside_key(tournament_id)))

    def has_moved(self, tournament_id: str) -> bool:
        """Return whether the store holds only the last entry, and the archive holds that too."""
        key = keys.log_key(tournament_id)
        if self._store.client.xlen(key) != 1:
            return False
        return self._ledger(tournament_id).last_event() in self._in_store(tournament_id, "-")

    def move_to_archive(self, tournament_id: str) -> None:
        """Copy a log's entries to the archive, and then delete all but the last from the store."""
        entries = self._in_store(tournament_id, "-")
        self._ledger(tournament_id).add(entries, {})
        self._store.client.xtrim(keys.log_key(tournament_id), minid=entries[-1][0], approximate=False)

    def archived_ids(self) -> Iterator[str]:
        name = ledger_archive.events.c.ledger
        query = sa.select(name).distinct().where(name > _LEDGER, name < f"{_LEDGER}~")
        for rows in self._archive.scan(query, name):
            yield from (row[0].removeprefix(_LEDGER) for row in rows)

    def restore_archived(self, tournament_id: str, entries: Sequence[Stored]) -> None:
        self._ledger(tournament_id).add(entries, {})

    def bring_back(self, tournament_id: str) -> None:
        """Give the store its part of a log that only the archive has: all of it, unless it is over."""
        entries, key = self._in_archive(tournament_id), keys.log_key(tournament_id)
        wanted = entries[-1:] if _replay(None, entries)[0].over else entries
        # Under another name, so that no worker acts on the first half of it.
        added = [("XADD", f"{key}:incoming", entry_id, "e", value) for entry_id, value in wanted]
        self._store.all_durably([("DEL", f"{key}:incoming"), *added, ("RENAMENX", f"{key}:incoming", key)])

    def _write(
        self,
        before: Tournament | None,
        after: Tournament,
        entry: Stored,
        memberships: dict[str, bool],
        matches: Sequence[str],
    ) -> bool:
        seen = (_id_of(before), _check_of(before)) if before else ("0-0", b"")
        summary, at = msgspec.msgpack.encode(summarise(after)), position(after.created_at, after.id)
        belongs = "".join(str(int(one)) for one in memberships.values())
        own = [keys.log_key(after.id), keys.DUE, keys.SUMMARIES, keys.inbox_key(after.id)]
        arguments = [after.id, *seen, *entry, after.at, summary, at, belongs, *matches]
        return bool(self._store.run(_APPEND, [*own, *memberships], arguments))

    def _remember(self, tournament: Tournament) -> Tournament:
        with self._lock:
            self._cache[tournament.id] = tournament
        return tournament

    def _in_store(self, tournament_id: str, start: str) -> list[Stored]:
        key = keys.log_key(tournament_id)
        entries = self._store.durably(key, "XRANGE", key, start, "+")
        return [(entry_id.decode(), fields.get(b"e", b"")) for entry_id, fields in entries]

    def _in_archive(self, tournament_id: str) -> list[Stored]:
        entries: list[Stored] = []
        while batch := self._ledger(tournament_id).events_after(entries[-1][0] if entries else "0-0", _BATCH):
            entries += batch
        return entries

    def _ledger(self, tournament_id: str) -> LedgerArchive:
        return LedgerArchive(self._archive, _LEDGER + tournament_id)


def _replay(tournament: Tournament | None, entries: Sequence[Stored]) -> tuple[Tournament, list[Timed]]:
    """Fold entries into a tournament that is not shared, and check each against its stored hash."""
    log: list[Timed] = []
    for entry_id, value in entries:
        version = tournament.version if tournament else 0
        try:
            at, events = _DECODER.decode(value[_CHECK_BYTES:])
            for event in events:
                tournament = apply(tournament, event, at)
                log.append((at, event))
        except (msgspec.DecodeError, UnicodeError, LookupError, AssertionError):
            raise BrokenTournament(version + 1) from None
        if not tournament or (entry_id, value[:_CHECK_BYTES]) != (_id_of(tournament), _check_of(tournament)):
            raise BrokenTournament(version + 1)
    assert tournament, "a log has at least one entry"
    return tournament, log


def _id_of(tournament: Tournament) -> str:
    return f"{tournament.version}-0"


def _check_of(tournament: Tournament) -> bytes:
    return bytes.fromhex(tournament.head)[:_CHECK_BYTES]


def _version_of(entry: Stored) -> int:
    return int(entry[0].partition("-")[0])
