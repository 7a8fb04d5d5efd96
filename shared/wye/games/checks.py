"""Refuses a view that no game reaches, for the `from_view` of each game."""

from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")

MAX_COUNT = 2**24
"""No count in a view comes near this, and sums of such counts fit the kernels' integers."""


class BadView(ValueError):
    """A board view is malformed, or shows a position that no game reaches. The message says how."""


def checked(title: str, read: Callable[[], _T]) -> _T:
    """Return what `read` makes of a view. If it fails, raise a `BadView` that names the game."""
    try:
        return read()
    except BadView as fault:
        raise BadView(f"no game of {title} reaches this position: {fault}") from None
    except (LookupError, TypeError, ValueError, AttributeError) as fault:
        raise BadView(f"that is not a {title} board view ({fault!r:.80})") from fault


def require(holds: object, rule: str) -> None:
    if not holds:
        raise BadView(rule)


def require_counts(name: str, *counts: object, least: int = 0, most: int = MAX_COUNT) -> None:
    for count in counts:
        if type(count) is not int or not least <= count <= most:
            raise BadView(f"{name} must be a whole number from {least} to {most}, not {count!r:.40}")
