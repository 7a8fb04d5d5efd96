"""Following a puzzle: whether its goal can still be forced, and the best play for either side."""

import importlib
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol, cast

from wye import ai
from wye.games import IllegalAction, State
from wye.puzzles.model import Puzzle

Result = Literal["right", "solved", "wrong", "given_up"]
"""`right` means that the puzzle goes on."""

_ORDERING_LEVEL = 6
"""Among actions that the proof cannot tell apart, this level's favourite is shown."""


class Prover(Protocol):
    """What a game's `wye.ai.GAME.kernel_proof` exposes. The solver is the seat to act in `start`."""

    GOAL: str

    def forces(self, start: State, state: State, turns: int) -> bool: ...

    def is_reached(self, start: State, state: State) -> bool: ...


def prover_for(game: str) -> Prover:
    return cast(Prover, importlib.import_module(f"wye.ai.{game}.kernel_proof"))


class Line(NamedTuple):
    """A puzzle's position, and what has been played since."""

    start: State
    state: State
    turns: int
    """How many the solver has left, counting one that is under way."""
    actions: tuple[str, ...] = ()

    def after(self, action: str) -> "Line":
        state = self.state.apply(action)
        passed = self.is_solvers and state.to_act != self.start.to_act
        return Line(self.start, state, self.turns - passed, (*self.actions, action))

    @property
    def is_solvers(self) -> bool:
        return self.state.to_act == self.start.to_act

    @property
    def is_reached(self) -> bool:
        return prover_for(self.start.game).is_reached(self.start, self.state)

    def is_forced(self, spare: int = 0) -> bool:
        """Return whether the solver can force the goal, with so many turns to spare."""
        return prover_for(self.start.game).forces(self.start, self.state, max(0, self.turns - spare))

    def defended(self) -> "Line":
        """Play the defender's turn, in a line that is forced, so that it lasts longest."""
        line = self
        while line.state.to_act is not None and not line.is_solvers and not line.is_reached:
            line = line._best(lambda after: not after.is_forced(spare=1))
        return line

    def refuted(self) -> "Line":
        """Play on until the defender has had a turn that holds, in a line that is not forced."""
        line = self
        while line.is_solvers:
            line = line._best(lambda _: True)
        while line.state.to_act is not None and not line.is_solvers:
            line = line._best(lambda after: not after.is_forced())
        return line

    def solved(self) -> "Line":
        """Play both sides, in a line that is forced, until the solver has scored and the goal is reached."""
        line, seat = self, cast(int, self.start.to_act)
        while not line.is_reached:
            line = line._best(Line.is_forced) if line.is_solvers else line.defended()
        while line.state.to_act is not None and line.state.scores[seat] == self.start.scores[seat]:
            line = line._best(lambda _: True)
        return line

    def _best(self, wanted: Callable[["Line"], bool]) -> "Line":
        """Play the engine's favourite among the actions that are wanted, or among all if none is."""
        lines = list(map(self.after, ai.advise(self.state, _ORDERING_LEVEL, seed=0, weigh=True).values))
        return next(filter(wanted, lines), lines[0])


def judge(puzzle: Puzzle, actions: Sequence[str], give_up: bool) -> tuple[Result, Line]:
    """Play the solver's actions, with a reply to each, up to the first that fails. Raises `IllegalAction`."""
    line, solution = Line(start := puzzle.position, start, puzzle.turns), tuple(puzzle.solution)

    def is_known() -> bool:
        return line.actions == solution[: len(line.actions)]

    for action in actions:
        if line.is_reached:
            raise IllegalAction("the puzzle is already solved")
        line = line.after(action)
        # A first action other than the known one has been proved to fail.
        if not is_known() and (len(line.actions) == 1 or not line.is_forced()):
            return "wrong", line.refuted()
        while is_known() and not line.is_solvers and not line.is_reached:
            line = line.after(solution[len(line.actions)])
        line = line.defended()
    if not (give_up or line.is_reached):
        return "right", line
    result: Result = "solved" if line.is_reached else "given_up"
    return result, line._replace(actions=solution) if is_known() else line.solved()
