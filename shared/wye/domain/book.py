"""The state of the lobby or of a rating pool: named tables that events are folded into."""

from typing import Protocol, TypeVar

_Value = TypeVar("_Value")


class Book(Protocol):
    def get(self, table: str, key: str, kind: type[_Value]) -> _Value | None: ...

    def put(self, table: str, key: str, value: object) -> None:
        """None removes the key."""
