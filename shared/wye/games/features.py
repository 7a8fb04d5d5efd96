"""Parts of a view as numbers from 0 to 1, for the `encoding` module of each game."""

from collections.abc import Container, Iterable


def one_hot(value: object, choices: Iterable[object]) -> list[float]:
    return [float(value == choice) for choice in choices]


def many_hot(values: Container[object], choices: Iterable[object]) -> list[float]:
    return [float(choice in values) for choice in choices]


def share(count: int, most: int) -> float:
    """A count that the rules do not bound stops at 1."""
    return min(count / most, 1.0)
