# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, auto_pickle=False
"""Proves by exhaustive search whether a seat can force a decisive capture.

A capture is decisive if it wins the game, or gains two pieces that the reply cannot win back. A bonus turn
counts as part of the turn that earned it. The C types are in kernel_proof.pxd.
"""

from wye.ai.yote import codes
from wye.ai.yote.kernel_rules import Position, Variant
from wye.games.yote.state import YoteState

GOAL = "Win two pieces and keep them"
GAIN = 2
OVER = codes.OVER


def forces(start: YoteState, state: YoteState, turns: int) -> bool:
    """Return whether the seat to act in `start` can force that from `state` on, in so many more turns."""
    if state.to_act is None:
        return state.winners == [start.seat]
    root = Position(Variant(state.rules))
    root.load(state)
    lead = start.scores[start.seat] - start.scores[1 - start.seat]
    return Prover(start.seat, lead + GAIN).forces(root, turns)


def is_reached(start: YoteState, state: YoteState) -> bool:
    return state.to_act != start.seat and forces(start, state, 0)


class Prover:
    def __init__(self, seat: int, lead: int) -> None:
        self.seat, self.lead = seat, lead

    def forces(self, position: Position, turns: int) -> bool:
        attacking = position.seat == self.seat
        if position.phase == OVER:
            return position.result > 0 if attacking else position.result < 0
        if not attacking and self._keeps(position):
            return True
        if not turns:
            return attacking and self._leads(position)
        # In the last turn, only a capture can make up what is missing.
        position.generate(attacking and turns == 1 and not self._leads(position))
        for index in range(position.size):
            child = position.play(position.actions[index])
            if self.forces(child, turns - (attacking and child.seat != self.seat)) == attacking:
                return attacking
        return not attacking

    def _leads(self, position: Position) -> bool:
        lead = position.my_count - position.their_count
        return (lead if position.seat == self.seat else -lead) >= self.lead

    def _keeps(self, position: Position) -> bool:
        """Return whether the lead outlasts all that the defender can capture in this turn."""
        if not self._leads(position):
            return False
        if position.seat == self.seat or position.phase == OVER:
            return True
        position.generate(True)
        for index in range(position.size):  # noqa: SIM110  # Cython compiles no generator here.
            if not self._keeps(position.play(position.actions[index])):
                return False
        return True
