# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""What can be told of a position without searching: its worth, and which actions look best."""

from array import array

from wye.ai import network
from wye.ai.network import CEILING
from wye.ai.yote import codes, features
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
from wye.ai.yote.features import (
    ATTACKS_AT,
    COLUMN_KINDS,
    COUNTS,
    FORKS_AT,
    HANDS_AT,
    MOST,
    ROW_KINDS,
    SAFE_AT,
    STEPS_AT,
    VICTIMS_AT,
)
from wye.ai.yote.kernel_rules import Position

# Cython fills a C array by assignment, but not by import.
STRIDES = codes.STRIDES
ROW_PLACES = features.ROW_PLACES
COLUMN_PLACES = features.COLUMN_PLACES
ROW_FILLINGS = features.fillings(6)
COLUMN_FILLINGS = features.fillings(5)

SEEN = 103
"""The network is shown two rows and a piece for each square, twelve rows of biases, and a stage."""
MAX_SCORE = 8000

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


class Network:
    """Weights, which judges share."""

    def __init__(self, weights: network.Weights) -> None:
        self.first = network.shorts(weights.first).tolist()
        self.second = network.shorts(weights.second).tolist()
        self.biases = network.shorts(weights.biases).tolist()
        self.last = network.shorts(weights.last).tolist()


class Judge:
    """Use it from one thread at a time."""

    def __init__(self, weights: Network) -> None:
        self.network = weights
        self.seen = [0] * 103

    def describe(self, position: Position, seen: "array[int]") -> None:
        """Write what the network is shown, for fitting."""
        self._look(position)
        for index in range(103):
            seen[index] = self.seen[index]

    def evaluate(self, position: Position) -> int:
        """Return the score for the side that is to start a turn, if it does not jump."""
        self._look(position)
        first, biases, floor, ceiling = self.network.first, self.network.biases, 0, CEILING
        row = [0] * 16  # summing into a copy lets the C compiler use vectors
        pooled = [0] * 48
        for square in range(30):
            across, along, at = (
                16 * self.seen[2 * square],
                16 * self.seen[2 * square + 1],
                16 * self.seen[60 + square],
            )
            for unit in range(16):
                value = first[across + unit] + first[along + unit] + 4
                value >>= 3
                row[unit] = pooled[at + unit] + min(max(value, floor), ceiling)
            for unit in range(16):
                pooled[at + unit] = row[unit]

        bias = [0] * 16
        for term in range(90, 102):
            at = 16 * self.seen[term]
            for unit in range(16):
                bias[unit] += biases[at + unit]
        score, at = 0, 16 * self.seen[102]
        for upper in range(16):
            total = 0
            for unit in range(48):
                total += pooled[unit] * self.network.second[48 * upper + unit]
            total = (total >> 9) + bias[upper]
            score += (max(total, 0) if upper else total) * self.network.last[at + upper]
        return max(-MAX_SCORE, min(MAX_SCORE, score >> 12))

    def _look(self, position: Position) -> None:
        mine, theirs = position.mine, position.theirs
        for y in range(5):
            own, other = mine >> 8 * y & 63, theirs >> 8 * y & 63
            filling = ROW_FILLINGS[own | other << 6]
            for x in range(6):
                self.seen[12 * y + 2 * x] = min(y, 4 - y) * ROW_KINDS + ROW_PLACES[filling + x]
                self.seen[60 + 6 * y + x] = own >> x & 1 | (other >> x & 1) << 1
        for x in range(6):
            filling = COLUMN_FILLINGS[column(mine, x) | column(theirs, x) << 5]
            start = 3 * ROW_KINDS + min(x, 5 - x) * COLUMN_KINDS
            for y in range(5):
                self.seen[12 * y + 2 * x + 1] = start + COLUMN_PLACES[filling + y]
        self.seen[90] = position.my_count * COUNTS + position.their_count
        self.seen[91] = HANDS_AT + position.my_hand * COUNTS + position.their_hand
        case = (1 if position.my_hand else 0) + (2 if position.their_hand else 0)
        self._freedom(mine, theirs, position.my_hand, case * (MOST + 1), 92)
        self._freedom(theirs, mine, position.their_hand, (case + 4) * (MOST + 1), 97)
        self.seen[102] = 4 * (min(position.my_count, position.their_count) >> 2) + case

    def _freedom(self, own: int, other: int, hand: int, table: int, at: int) -> None:
        """Count where one side can go without being jumped, and what it would threaten from there."""
        empty = BOARD ^ own ^ other
        risk_across, risk_along = between(other, empty, 1), between(other, empty, 8)
        safe = empty & ~(risk_across | risk_along)
        # A step towards an opposing piece is jumped back onto the square that it left.
        steps = empty & (between(own, ~other, 1) & ~risk_along | between(own, ~other, 8) & ~risk_across)
        reach = safe if hand else steps
        across, along = facing(other, empty, 1), facing(other, empty, 8)
        victims = own & (risk_across | risk_along)
        self.seen[at] = STEPS_AT + table + count(steps)
        self.seen[at + 1] = SAFE_AT + table + min(MOST, ones(safe) >> 1)
        self.seen[at + 2] = ATTACKS_AT + table + count(reach & (across | along))
        self.seen[at + 3] = FORKS_AT + table + count(reach & across & along)
        self.seen[at + 4] = VICTIMS_AT + table + count(victims)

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
