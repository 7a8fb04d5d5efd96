"""A decision's reads and writes of a ledger's tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import msgspec

Cell = tuple[str, str]
"""A table and a key in it."""
_Value = TypeVar("_Value")

encode = msgspec.msgpack.Encoder(order="deterministic").encode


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
        self.written[table, key] = None if value is None else encode(value)


class Split:
    """Keeps what is written once out of a replay, so that its memory does not grow with the stream."""

    def __init__(self, state: Transaction, facts: Transaction, written_once: str | None) -> None:
        self.get, self._state, self._facts, self._written_once = state.get, state, facts, written_once

    def put(self, table: str, key: str, value: object) -> None:
        (self._facts if table == self._written_once else self._state).put(table, key, value)
