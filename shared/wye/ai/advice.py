"""What every game's engine offers."""

from dataclasses import dataclass
from typing import Protocol

from wye.games import State

LEVELS = range(1, 9)


@dataclass(frozen=True, slots=True)
class Advice:
    action: str
    value: float
    """What the seat to act can expect: 0 for a sure loss, 1 for a sure win."""
    nodes: int


class Search(Protocol):
    def __call__(self, state: State, level: int, seconds: float | None, seed: int) -> Advice:
        """Search a position in which a seat is to act.

        The level sets the work, so a seed repeats unless `seconds` of CPU time run out first.
        """
