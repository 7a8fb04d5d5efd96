# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, auto_pickle=False
"""Proves by exhaustive search whether a seat can force a row. The C types are in kernel_proof.pxd."""

from array import array

from wye.ai.yinsh import kernel_board, lines
from wye.ai.yinsh.kernel_board import Position
from wye.games.yinsh.state import YinshState

GOAL = "Make a row"
REMOVE_ROW, OVER = lines.REMOVE_ROW, lines.OVER
MAX_PLY = 24
"""Room for three turns each, and for the defender's removals."""


def forces(start: YinshState, state: YinshState, turns: int) -> bool:
    """Return whether the seat to act in `start` can force a row from `state` on, in so many more turns."""
    root = Position()
    root.load(state)
    return Prover(start.seat).forces(root, turns, 0, 0)


def is_reached(start: YinshState, state: YinshState) -> bool:
    return forces(start, state, 0)


class Prover:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.actions = array("i", [0]) * (MAX_PLY * kernel_board.MAX_ACTIONS)
        self.killers = array("i", [0]) * MAX_PLY
        self.spares = [Position() for _ in range(MAX_PLY)]

    def forces(self, position: Position, turns: int, ply: int, first: int) -> bool:
        attacking = position.seat == self.seat
        if attacking and position.phase == REMOVE_ROW:
            return True
        if position.phase == OVER or not turns:
            return False
        child, end = self.spares[ply], position.generate(self.actions, first)
        # What settled a neighbouring position usually settles this one, so it is tried first.
        for index in range(first, end):
            if self.actions[index] == self.killers[ply]:
                self.actions[index], self.actions[first] = self.actions[first], self.actions[index]
        for index in range(first, end):
            child.follow(position, self.actions[index])
            if self.forces(child, turns - attacking, ply + 1, end) == attacking:
                self.killers[ply] = self.actions[index]
                return attacking
        return end > first and not attacking
