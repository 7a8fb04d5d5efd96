"""What every game's engine offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from wye.games import State

LEVELS = range(1, 9)


@dataclass(frozen=True, slots=True)
class Advice:
    action: str
    value: float
    """What the seat to act can expect: 0 for a sure loss, 1 for a sure win."""
    nodes: int
    values: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The value of each action that was to be weighed, best first."""


def best_of(values: Mapping[str, float], nodes: int) -> Advice:
    """Return the advice to play the action with the highest value. Equal values keep their order."""
    ranked = sorted(values.items(), key=lambda pair: -pair[1])
    return Advice(*ranked[0], nodes, dict(ranked))


class Search(Protocol):
    def __call__(self, state: State, level: int, seconds: float | None, seed: int) -> Advice:
        """Search a position in which a seat is to act.

        The level sets the work, so a seed repeats unless `seconds` of CPU time run out first.
        """


class Weigh(Protocol):
    def __call__(
        self, state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int
    ) -> Advice:
        """Value each of these legal actions with the same care, sharing the level's work among them."""
