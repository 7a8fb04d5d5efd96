"""A stream of events and the tables that follow from it, changed together. The lobby and each pool is one.

A decision reads the tables, and is stored only if all that it read still holds, so decisions about
different players do not contend. The field `@` marks a table as complete: one that lacks it is rebuilt.
Older events can move to the archive, with the values that they wrote once. The last event always stays too.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from wye.core.refusals import Conflict
from wye.core.services import Finding
from wye.core.tables import Tables
from wye.storage.connection import Script
from wye.storage.ledger_archive import LedgerArchive, Stored
from wye.storage.store import Store
from wye.storage.transaction import Cell, Split, Transaction, encode

_Event = TypeVar("_Event")
_Value = TypeVar("_Value")

_COMPLETE = "@"
_MOVED = "@moved"
"""A field of the table that is written once: the id of the last event that has moved to the archive."""
UNREADABLE = (msgspec.DecodeError, KeyError)
"""What reading a damaged event of a stream raises."""
_ATTEMPTS = 50
_BATCH = 500
_COMMIT, _MOVE = Script(__file__, "commit"), Script(__file__, "move")


@dataclass(frozen=True)
class Layout(Generic[_Event]):
    event: Any
    evolve: Callable[[Tables, _Event], None]
    hashes: tuple[str, ...]
    written_once: str | None = None
    """One of `hashes`, whose values never change and are not read by `evolve`."""
    ranked: str | None = None
    """A table of whole numbers, kept in order."""


class Ledger(Generic[_Event]):
    def __init__(
        self, store: Store, name: str, layout: Layout[_Event], archive: LedgerArchive | None = None
    ) -> None:
        self._store, self._name, self._layout, self._archive = store, name, layout, archive
        self._once = layout.written_once or ""
        self._tables = [*layout.hashes, *filter(None, [layout.ranked])]
        self._decoder: msgspec.msgpack.Decoder[_Event] = msgspec.msgpack.Decoder(layout.event)
        self.stream = self.key("events")

    @property
    def disposable_keys(self) -> str:
        """A regular expression for the keys of the tables."""
        return re.escape(self.key("")) + "(?!events$).*"

    def key(self, table: str) -> str:
        return f"wye:{{{self._name}}}:{table}"

    def read(self, cells: Iterable[Cell] = ()) -> Transaction:
        """Begin reading the tables, with these cells fetched in one round trip."""
        transaction = Transaction(self._fetch)
        transaction.load(cells)
        return transaction

    def transact(
        self, decide: Callable[[Tables], Iterable[_Event]], cells: Sequence[Cell] = ()
    ) -> list[_Event]:
        """Store the events that `decide` gives, and return them. It is run again if what it read has changed.

        If `decide` is a generator, it sees the effect of each event that it has yielded.
        """
        for _ in range(_ATTEMPTS):
            # A value that moves after it was looked for must not pass for one that is still missing.
            transaction, events = self.read([(self._once, _MOVED), *cells] if self._archive else cells), []
            for event in decide(transaction):
                self._layout.evolve(transaction, event)
                events.append(event)
            if not events:
                return []
            checks = {
                cell: value
                for cell, value in transaction.read.items()
                if not (value and self._can_move(cell))
            }
            outcome = self._commit("", checks, transaction.written, events)
            if outcome == b"done":
                return events
            if outcome == b"wiped":
                self.repair()
        raise Conflict("busy", "Too many requests came at once. Send yours again.")

    def values(self, table: str, kind: type[_Value]) -> list[_Value]:
        """Return every value of a table, which must be one that stays small."""
        stored = self._store.durably(self.key(table), "HGETALL", self.key(table))
        if not stored.pop(_COMPLETE.encode(), None) and self._store.client.exists(self.stream):
            self.repair()
            return self.values(table, kind)
        return list(map(msgspec.msgpack.Decoder(kind).decode, stored.values()))

    def events(self, after: str = "0-0", until: str = "+") -> list[tuple[str, _Event]]:
        """Return the next batch of events after an id, with their ids. `until` bounds only the store's."""
        return [(entry, self._decoder.decode(data)) for entry, data in self._next(after, until)[0]]

    def last_event(self) -> _Event | None:
        last = self._store.client.xrevrange(self.stream, count=1)
        return self._decoder.decode(last[0][1][b"e"]) if last else None

    def stored_events(self) -> Iterator[Stored]:
        """Yield every event without decoding it."""
        after = "0-0"
        while batch := self._next(after)[0]:
            yield from batch
            after = batch[-1][0]

    def due_for_archive(self, until: int) -> list[Stored]:
        """Return a batch of the events that were stored by that time and have not moved."""
        moved = self._store.client.hget(self.key(self._once), _MOVED) or b"0-0"
        return self._in_store(moved.decode(), str(until))

    def move_to_archive(self, batch: Sequence[Stored]) -> None:
        """Copy the oldest events and what they wrote once, and then delete both from the store."""
        assert self._archive
        facts, table = self._replayed(Transaction(None), batch), self.key(self._once)
        self._archive.add(batch, {key: value for (_, key), value in facts.items()})
        arguments = [_MOVED, batch[-1][0], *(key for _, key in facts)]
        self._store.run(_MOVE, [self.stream, table], arguments)

    def restore_archived(self, batch: Sequence[Stored]) -> None:
        """Put events from a backup into the archive. A repair derives the rest."""
        assert self._archive
        self._archive.add(batch, {})

    def audit(self) -> list[Finding]:
        """Report each cell that differs from a replay of the stream."""
        try:
            wrong = self._compare(repair=False)
        except UNREADABLE:
            return [self._unreadable()]
        return [Finding(self._name, f"{table}[{key}] differs from the log") for table, key in wrong]

    def rebuild(self) -> list[Finding]:
        """Repair the tables, and report the stream if it cannot be read."""
        try:
            self.repair()
        except UNREADABLE:
            return [self._unreadable()]
        return []

    def repair(self) -> list[Cell]:
        """Set each cell to what a replay of the stream gives, and return those that differed."""
        return self._compare(repair=True)

    def _unreadable(self) -> Finding:
        return Finding(self.stream, "an event of this stream cannot be read")

    def _compare(self, *, repair: bool) -> list[Cell]:
        """Replay the stream while others write to it, and name each cell that differs from the replay."""
        replay, tip, wrong = Transaction(None), "0-0", set[Cell]()

        def catch_up() -> None:
            nonlocal tip
            while (found := self._next(tip))[0]:
                batch, is_archived = found
                tip, fixes = batch[-1][0], self._differing(self._replayed(replay, batch))
                wrong.update(fixes)
                if repair and fixes:
                    self._fix_facts({key: value for (_, key), value in fixes.items()}, is_archived)

        last = self._archive.last_event() if self._archive else None
        if last and not self._store.client.exists(self.stream):
            if not repair:
                return [("events", last[0])]
            self._store.client.xadd(self.stream, {"e": last[1]}, last[0])
        catch_up()
        cells = list({*self._stored_cells(), *replay.written})
        for start in range(0, len(cells), _BATCH):
            while True:
                fixes = self._differing(
                    {cell: replay.written.get(cell) for cell in cells[start : start + _BATCH]}
                )
                # A difference counts only if no event came between the replay and the look.
                if not fixes or self._commit(tip, {}, fixes if repair else {}, []) == b"done":
                    break
                catch_up()
            wrong.update(fixes)
        for table in self._layout.hashes if repair else ():
            self._store.client.hset(self.key(table), _COMPLETE, 1)
        return sorted(wrong)

    def _next(self, after: str, until: str = "+") -> tuple[list[Stored], bool]:
        """Return the next batch of events, and whether it comes from the archive."""
        in_store = self._in_store(after, until)
        archived = self._archive.events_after(after, _BATCH) if self._archive else []
        return archived or in_store, bool(archived)

    def _in_store(self, after: str, until: str) -> list[Stored]:
        entries = self._store.durably(self.stream, "XRANGE", self.stream, f"({after}", until, "COUNT", _BATCH)
        return [(entry.decode(), fields[b"e"]) for entry, fields in entries]

    def _replayed(self, state: Transaction, batch: Sequence[Stored]) -> dict[Cell, bytes | None]:
        """Fold events into `state`, but for what they write once, which is returned."""
        facts = Transaction(None)
        for _, data in batch:
            self._layout.evolve(Split(state, facts, self._once), self._decoder.decode(data))
        return facts.written

    def _fix_facts(self, values: dict[str, bytes | None], is_archived: bool) -> None:
        if self._archive and is_archived:
            self._archive.add([], values)
            self._store.client.hdel(self.key(self._once), *values)
        else:
            self._store.client.hset(self.key(self._once), mapping=values)

    def _can_move(self, cell: Cell) -> bool:
        return cell[0] == self._once and cell[1] != _MOVED

    def _stored_cells(self) -> Iterator[Cell]:
        client = self._store.client
        for table in set(self._tables) - {self._layout.written_once}:
            scan = client.zscan_iter if table == self._layout.ranked else client.hscan_iter
            yield from (
                (table, key.decode()) for key, _ in scan(self.key(table), count=_BATCH) if key != b"@"
            )

    def _differing(self, expected: dict[Cell, bytes | None]) -> dict[Cell, bytes | None]:
        stored = self._fetch(list(expected))
        return {
            cell: value for (cell, value), has in zip(expected.items(), stored, strict=True) if has != value
        }

    def _fetch(self, cells: Sequence[Cell]) -> list[bytes | None]:
        replies = self._store.all_durably(
            [
                ("ZSCORE" if table == self._layout.ranked else "HGET", self.key(table), key)
                for table, key in cells
            ]
        )
        values = [encode(int(value)) if isinstance(value, float) else value for value in replies]
        missing = [
            cell[1] for cell, value in zip(cells, values, strict=True) if not value and self._can_move(cell)
        ]
        moved = self._archive.values(missing) if self._archive and missing else {}
        return [value or moved.get(key) for (_, key), value in zip(cells, values, strict=True)]

    def _commit(
        self,
        tip: str,
        read: dict[Cell, bytes | None],
        written: dict[Cell, bytes | None],
        events: list[_Event],
    ) -> bytes:
        args: list[Any] = [tip, len(self._layout.hashes), len(read)]
        for (table, key), value in read.items():
            args += [self._tables.index(table) + 2, key, value or ""]
        args.append(len(written))
        for (table, key), value in written.items():
            index, ranked = self._tables.index(table) + 2, table == self._layout.ranked
            if value is None:
                args += ["ZREM" if ranked else "HDEL", index, key, ""]
            else:
                args += (
                    ["ZADD", index, msgspec.msgpack.decode(value), key]
                    if ranked
                    else ["HSET", index, key, value]
                )
        keys = [self.stream, *map(self.key, self._tables)]
        outcome: bytes = self._store.run(_COMMIT, keys, [*args, *map(encode, events)])
        return outcome
