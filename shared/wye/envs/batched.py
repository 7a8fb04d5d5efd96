"""Many games of one kind that step together, on the kernels."""

import importlib
import importlib.util
import operator
import random
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wye import games
from wye.envs import kernel_batch
from wye.envs.environment import encoding_of
from wye.matches.model.play import MAX_PLIES


class Step(NamedTuple):
    """New arrays with a row for each table. The last three tell of a game that this step ended."""

    observation: NDArray[np.float32]
    """What the seat to act sees."""
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    """The seat to act."""
    rewards: NDArray[np.float32]
    """A column for each seat."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Batch:
    """`size` tables, each of which plays one game after another. Raises `UnknownGame` or `BadOptions`.

    Observations, action numbers and rewards are those of `env`.
    """

    compiled = kernel_batch.COMPILED

    def __init__(self, game: str, size: int, options: Mapping[str, object] | None = None) -> None:
        rules = games.get(game)
        if not isinstance(size, int | np.integer) or size < 1:
            raise ValueError(f"size is the number of tables, 1 or more, not {size!r:.40}")
        kernel = f"{__package__}.kernel_{rules.name}"
        if importlib.util.find_spec(kernel) is None:
            raise games.UnknownGame(f"{rules.title} has no batch, since there is no module {kernel}")
        self._new_table = importlib.import_module(kernel).GameTable
        self._start, self._rng, encoding = rules.new(options), random.Random(), encoding_of(rules)
        self._tables: list[kernel_batch.Table] = []
        self.size, self.seats = int(size), len(self._start.scores)
        self.actions = tuple(encoding.ACTIONS)
        """The game's notation for each action's number."""
        self.observation_size = len(encoding.observe(self._start.options, self._start.view(0), 0))
        self._rewards = _rewards(self.seats)

    def reset(self, seed: int | None = None) -> Step:
        """Start a game at each table. A table's dice follow from the seed and its number alone."""
        if seed is not None:
            self._rng.seed(int(seed))
        self._tables = [self._new_table(self._rng.getrandbits(64), self._start) for _ in range(self.size)]
        for table in self._tables:
            table.restart()
        return self._show(*np.zeros((3, self.size), np.uint8))

    def step(self, actions: ArrayLike) -> Step:
        """Play an action at each table, and then chance. Where a game ends, the next one starts.

        Raises `IllegalAction`, and changes no table, if a mask rules out any of the actions.
        """
        tables, numbers = self._started(), np.asarray(actions)
        if numbers.shape != (self.size,) or numbers.dtype.kind not in "iu":
            raise games.IllegalAction(
                f"actions are {self.size} integers, not {numbers.dtype} in the shape {numbers.shape}"
            )
        row = kernel_batch.choose(tables, np.require(numbers, np.int64, ["C", "A"]).data)
        if row >= 0:
            name = f" ({self.actions[numbers[row]]})" if 0 <= numbers[row] < len(self.actions) else ""
            raise games.IllegalAction(f"the mask of table {row} rules out action {numbers[row]}{name}")
        winners, terminated, truncated = np.zeros((3, self.size), np.uint8)
        kernel_batch.advance(tables, MAX_PLIES, winners.data, terminated.data, truncated.data)
        return self._show(winners, terminated, truncated)

    def position(self, table: int) -> games.State:
        """Return a table's whole position, hidden cards included. It replays the game, so it is slow."""
        played = self._started()[operator.index(table)]
        state, dice = self._start, kernel_batch.Dice(played.first_dice)
        for number in played.history:
            state = state.apply(self.actions[number])
            while state.to_act == games.CHANCE:
                state = state.apply(state.sample_chance(dice))
        return state

    def _started(self) -> list[kernel_batch.Table]:
        if not self._tables:
            raise RuntimeError("call reset first")
        return self._tables

    def _show(
        self, winners: NDArray[np.uint8], terminated: NDArray[np.uint8], truncated: NDArray[np.uint8]
    ) -> Step:
        observation = np.zeros((self.size, self.observation_size), np.float32)
        mask, seat = np.zeros((self.size, len(self.actions)), np.int8), np.zeros(self.size, np.int64)
        kernel_batch.show(self._tables, observation.ravel().data, mask.ravel().data, seat.data)
        return Step(observation, mask, seat, self._rewards[winners], terminated != 0, truncated != 0)


def _rewards(seats: int) -> NDArray[np.float32]:
    """Return each seat's reward for each set of winners, which has a bit for each seat."""
    won = np.arange(1 << seats)[:, None] >> np.arange(seats) & 1
    won[0] = 1  # With no winner, as when all win, every reward is 0.
    return np.asarray((won / won.sum(axis=1, keepdims=True) * seats - 1) / (seats - 1), np.float32)
