"""The interface through which a pure model reads and writes the tables of a ledger."""

from typing import Protocol, TypeVar

_Value = TypeVar("_Value")


class Tables(Protocol):
    def get(self, table: str, key: str, kind: type[_Value]) -> _Value | None: ...

    def put(self, table: str, key: str, value: object) -> None:
        """Store a value, or with None remove the key."""
