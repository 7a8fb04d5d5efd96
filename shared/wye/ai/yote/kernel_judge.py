# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""What can be told of a position without searching: its worth, and which actions look best."""

from array import array
from collections.abc import Sequence

from wye.ai.yote import codes, terms
from wye.ai.yote.codes import (
    BOARD,
    DROP,
    HOP,
    HUFFING,
    JUMP,
    RANK,
    SQUARE_BITS,
    SQUARE_MASK,
    STOP,
)
from wye.ai.yote.kernel_rules import Position
from wye.ai.yote.terms import (
    ATTACKS_AT,
    COLUMN_KINDS,
    COLUMNS_AT,
    COUNTS,
    FORKS_AT,
    HANDS_AT,
    MOST,
    PIECES_AT,
    ROW_KINDS,
    ROWS_AT,
    SAFE_AT,
    STEPS_AT,
    TERMS,
    VICTIMS_AT,
)

# Cython fills a C array by assignment, but not by import.
STRIDES = codes.STRIDES
ROW_PATTERNS = terms.ROW_PATTERNS
COLUMN_PATTERNS = terms.COLUMN_PATTERNS

FADE_BITS = 6
"""A lead fades to nothing over the last 64 turns before the no-progress draw."""

A_COLUMN = 0x0101010101
GATHER = 0x10204081
"""Multiplying by it lines the a-column up in bits 28 to 32."""
ONES = [n.bit_count() for n in range(1 << 14)]


def ones(squares: int) -> int:
    return ONES[squares & 0x3FFF] + ONES[squares >> 16 & 0x3FFF] + ONES[squares >> 32]


def count(squares: int) -> int:
    return min(MOST, ones(squares))


def column(squares: int, x: int) -> int:
    return (squares >> x & A_COLUMN) * GATHER >> 28 & 31


def between(one: int, other: int, stride: int) -> int:
    """The squares with one of `one` on one side and one of `other` on the other."""
    return one << stride & other >> stride | one >> stride & other << stride


def facing(near: int, far: int, stride: int) -> int:
    """The squares next to one of `near` that has one of `far` behind it."""
    return (far << stride & near) << stride | (far >> stride & near) >> stride


class Judge:
    def __init__(self, weights: Sequence[int]) -> None:
        if len(weights) != TERMS:
            raise ValueError(f"the evaluation takes {TERMS} weights, not {len(weights)}")
        self.weights = array("i", weights)
        self.trace: list[int] | None = None

    def terms(self, position: Position) -> list[int]:
        """The places of the weights that `evaluate` adds up, for fitting."""
        trace: list[int] = []
        self.trace = trace
        self.evaluate(position)
        self.trace = None
        return trace

    def evaluate(self, position: Position) -> int:
        """The score for the side that is to start a turn, if it does not jump."""
        mine, theirs = position.mine, position.theirs
        score = self._weigh(PIECES_AT + position.my_count * COUNTS + position.their_count)
        score += self._weigh(HANDS_AT + position.my_hand * COUNTS + position.their_hand)
        for y in range(5):
            pattern = ROW_PATTERNS[mine >> 8 * y & 63 | (theirs >> 8 * y & 63) << 6]
            score += self._weigh(ROWS_AT + min(y, 4 - y) * ROW_KINDS + pattern)
        for x in range(6):
            pattern = COLUMN_PATTERNS[column(mine, x) | column(theirs, x) << 5]
            score += self._weigh(COLUMNS_AT + min(x, 5 - x) * COLUMN_KINDS + pattern)
        case = (1 if position.my_hand else 0) + (2 if position.their_hand else 0)
        score += self._freedom(mine, theirs, position.my_hand, case * (MOST + 1))
        score += self._freedom(theirs, mine, position.their_hand, (case + 4) * (MOST + 1))
        return score * min(position.patience, 1 << FADE_BITS) >> FADE_BITS

    def _freedom(self, own: int, other: int, hand: int, table: int) -> int:
        """Where one side can go without being jumped, and what it would threaten from there."""
        empty = BOARD ^ own ^ other
        risk_across, risk_along = between(other, empty, 1), between(other, empty, 8)
        safe = empty & ~(risk_across | risk_along)
        # A step towards an opposing piece is jumped back onto the square that it left.
        steps = empty & (between(own, ~other, 1) & ~risk_along | between(own, ~other, 8) & ~risk_across)
        reach = safe if hand else steps
        across, along = facing(other, empty, 1), facing(other, empty, 8)
        victims = own & (risk_across | risk_along)
        return (
            self._weigh(STEPS_AT + table + count(steps))
            + self._weigh(SAFE_AT + table + min(MOST, ones(safe) >> 1))
            + self._weigh(ATTACKS_AT + table + count(reach & (across | along)))
            + self._weigh(FORKS_AT + table + count(reach & across & along))
            + self._weigh(VICTIMS_AT + table + count(victims))
        )

    def _weigh(self, term: int) -> int:
        if self.trace is not None:
            self.trace.append(term)
        return self.weights[term]

    def rank(self, position: Position) -> None:
        """Grade the generated actions. Below 0 are those that give a piece away or decline one."""
        if position.phase == HUFFING:
            self._rank_huffs(position)
            return
        mine, theirs = position.mine, position.theirs
        empty = BOARD ^ mine ^ theirs
        risk_across, risk_along = between(theirs, empty, 1), between(theirs, empty, 8)
        attacks = facing(theirs, empty, 1) | facing(theirs, empty, 8)
        victims, blocks = mine & (risk_across | risk_along), position.their_landings()
        # Leaving one of these squares lets an opposing piece land on it.
        pinned = facing(mine, theirs, 1) | facing(mine, theirs, 8)
        for index in range(position.size):
            action = position.actions[index]
            square = action & SQUARE_MASK
            grade = 0
            if JUMP <= action < DROP:
                grade = 8 + (attacks >> square & 1)
            elif action < STOP:
                hangs, saves = (risk_across | risk_along) >> square & 1, blocks >> square & 1
                if action < JUMP:
                    stride = STRIDES[action >> SQUARE_BITS & 3]
                    origin = square - (stride if action < HOP else 2 * stride)
                    saves |= victims >> origin & 1
                    hangs |= pinned >> origin & 1
                    if action < HOP and square + stride >= 0:
                        hangs |= theirs >> square + stride & 1
                if victims and not saves:
                    grade = -2 - 2 * hangs + (attacks >> square & 1)
                else:
                    grade = 1 - 3 * hangs + (attacks >> square & 1)
            position.ranks[index] = grade * RANK

    def _rank_huffs(self, position: Position) -> None:
        """Best to take are pieces that threaten a jump or stand in the way of one."""
        mine, theirs = position.mine, position.theirs
        empty = BOARD ^ mine ^ theirs
        jumpers = facing(mine, empty, 1) | facing(mine, empty, 8)
        guards = facing(theirs, mine, 1) | facing(theirs, mine, 8)
        plugs = facing(mine, theirs, 1) | facing(mine, theirs, 8)
        prey = between(mine, empty, 1) | between(mine, empty, 8)
        bonus = position.variant.bonus_turn
        for index in range(position.size):
            action = position.actions[index]
            square = action & SQUARE_MASK
            grade = 4 + (1 if bonus else 4) * (jumpers >> square & 1) - (plugs >> square & 1)
            grade += (4 if bonus else 2) * (guards >> square & 1) - 2 * (prey >> square & 1)
            position.ranks[index] = (-1 if action == STOP else grade) * RANK
