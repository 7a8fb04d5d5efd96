"""A stream of events and the tables that follow from it, changed together. The lobby and each pool is one.

A decision reads the tables, and is stored only if all that it read still holds, so decisions about
different players do not contend. The field `@` marks a table as complete: one that lacks it is rebuilt.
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
from wye.storage.store import Store

Cell = tuple[str, str]
"""A table and a key in it."""
_Event = TypeVar("_Event")
_Value = TypeVar("_Value")

_COMPLETE = "@"
UNREADABLE = (msgspec.DecodeError, KeyError)
"""What reading a damaged event of a stream raises."""
_ATTEMPTS = 50
_BATCH = 500
_COMMIT = Script(__file__, "commit")
_encode = msgspec.msgpack.Encoder(order="deterministic").encode


@dataclass(frozen=True)
class Layout(Generic[_Event]):
    event: Any
    evolve: Callable[[Tables, _Event], None]
    hashes: tuple[str, ...]
    written_once: str | None = None
    """One of `hashes`, whose values never change and are not read by `evolve`."""
    ranked: str | None = None
    """A table of whole numbers, kept in order."""


class Transaction:
    """`Tables` that note what was read and written. A cell that is not yet held comes from `fetch`."""

    def __init__(self, fetch: Callable[[Sequence[Cell]], list[bytes | None]] | None) -> None:
        self._fetch = fetch
        self.read: dict[Cell, bytes | None] = {}
        self.written: dict[Cell, bytes | None] = {}

    def load(self, cells: Iterable[Cell]) -> None:
        """Fetch in one round trip what is about to be read."""
        if self._fetch and (wanted := [cell for cell in cells if cell not in self.read]):
            self.read.update(zip(wanted, self._fetch(wanted), strict=True))

    def get(self, table: str, key: str, kind: type[_Value]) -> _Value | None:
        if (table, key) not in self.written:
            self.load([(table, key)])
        value = self.written.get((table, key), self.read.get((table, key)))
        return None if value is None else msgspec.msgpack.decode(value, type=kind)

    def put(self, table: str, key: str, value: object) -> None:
        self.written[table, key] = None if value is None else _encode(value)


class Ledger(Generic[_Event]):
    def __init__(self, store: Store, name: str, layout: Layout[_Event]) -> None:
        self._store, self._name, self._layout = store, name, layout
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
            transaction, events = self.read(cells), []
            for event in decide(transaction):
                self._layout.evolve(transaction, event)
                events.append(event)
            if not events:
                return []
            outcome = self._commit("", transaction.read, transaction.written, events)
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
        """Return the next batch of events after an id, with their own ids."""
        entries = self._store.client.xrange(self.stream, f"({after}", until, _BATCH)
        return [(entry.decode(), self._decoder.decode(fields[b"e"])) for entry, fields in entries]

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
            while batch := self.events(tip):
                facts = Transaction(None)
                for _, event in batch:
                    self._layout.evolve(_Split(replay, facts, self._layout.written_once), event)
                tip, fixes = batch[-1][0], self._differing(facts.written)
                wrong.update(fixes)
                if repair and fixes:
                    mapping = {key: value for (_, key), value in fixes.items()}
                    self._store.client.hset(self.key(str(self._layout.written_once)), mapping=mapping)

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
        return [_encode(int(value)) if isinstance(value, float) else value for value in replies]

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
        outcome: bytes = self._store.run(_COMMIT, keys, [*args, *map(_encode, events)])
        return outcome


class _Split:
    """Keeps what is written once out of a replay, so that its memory does not grow with the stream."""

    def __init__(self, state: Transaction, facts: Transaction, written_once: str | None) -> None:
        self.get, self._state, self._facts, self._written_once = state.get, state, facts, written_once

    def put(self, table: str, key: str, value: object) -> None:
        (self._facts if table == self._written_once else self._state).put(table, key, value)
