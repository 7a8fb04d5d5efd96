"""A puzzle, and the rating that a player's attempts add up to."""

import hashlib
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from wye import games
from wye.core.ids import id_from

FIRST_RATING = 1000
_LEVEL_ZERO, _LEVEL_STEP = 600, 200
_FIRST_STEP, _LEAST_STEP = 160, 32
"""The most that one attempt can move a rating: at first, and once it has settled."""


class Puzzle(Struct, frozen=True):
    id: str
    game: str
    options: dict[str, bool | int | str]
    actions: Annotated[list[str], Meta(description="They lead from the start of the game to the position.")]
    solution: Annotated[
        list[str],
        Meta(description="The only first action that works, and the best play of both sides after it."),
    ]
    turns: Annotated[int, Meta(description="How many turns the solver has.")]
    level: Annotated[int, Meta(description="The lowest level of the AI that finds the first action.")]
    rating: int

    @classmethod
    def of(cls, game: str, actions: list[str], solution: list[str], turns: int, level: int) -> "Puzzle":
        puzzle_id, options = id_from(" ".join([game, *actions]).encode()), games.get(game).resolve()
        return cls(
            puzzle_id, game, options, actions, solution, turns, level, _LEVEL_ZERO + _LEVEL_STEP * level
        )

    @property
    def position(self) -> games.State:
        state = games.get(self.game).new(self.options)
        for action in self.actions:
            state = state.apply(action)
        return state


class Attempt(Struct, frozen=True, array_like=True):
    """A player's first attempt at a puzzle, which alone counts."""

    at: int
    rating: int
    """The puzzle's, at the time."""
    solved: bool


def rating_after(attempts: Iterable[Attempt]) -> int:
    """Return the Elo rating that these attempts give, taken in order of time."""
    rating = float(FIRST_RATING)
    for earlier, attempt in enumerate(sorted(attempts, key=lambda one: one.at)):
        expected = 1 / (1 + 10 ** ((attempt.rating - rating) / 400))
        rating += max(_LEAST_STEP, _FIRST_STEP / (1 + earlier / 4)) * (attempt.solved - expected)
    return round(rating)


def nearest(puzzles: Iterable[Puzzle], rating: int, player: str) -> Puzzle:
    """Return a puzzle as near to a rating as there is one. Each player meets equal ones in another order."""
    return min(
        puzzles,
        key=lambda one: (abs(one.rating - rating), hashlib.sha256(f"{player}{one.id}".encode()).digest()),
    )
