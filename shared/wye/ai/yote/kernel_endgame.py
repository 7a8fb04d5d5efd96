# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""Solves four pieces against two, with empty hands, by working back from the captures.

A jump by the four wins, since the huff takes the other piece. A jump by the two leaves three or fewer
on each side, and counts as an escape. Neither side can be blocked. So one table serves all options
but `jump_own`. The C types are in kernel_endgame.pxd.
"""

from array import array
from itertools import combinations
from math import comb

from wye.ai.yote import codes
from wye.ai.yote.codes import BOARD
from wye.ai.yote.kernel_rules import Position

STRIDES = codes.STRIDES  # Cython fills a C array by assignment, but not by import
_SQUARES = [1 << bit for bit in range(40) if BOARD >> bit & 1]
SQUARES = _SQUARES
# Powers of two all leave different remainders by 67.
NUMBER_OF = [next((n for n, each in enumerate(_SQUARES) if each % 67 == rest), 0) for rest in range(67)]
CHOOSE = [comb(number, size) for size in range(1, 5) for number in range(30)]
FOURS, PAIRS = comb(30, 4), comb(30, 2)


class Endgame:
    """A table that grows by two turns at a time. What it holds so far is exact."""

    def __init__(self) -> None:
        self.fours = array("q", sorted(map(sum, combinations(_SQUARES, 4))))
        # For each four and the square of one defender, the squares of the other with which the four win.
        self.won = array("q", [0]) * (30 * FOURS)  # the four to move
        self.lost = array("q", [0]) * (30 * FOURS)  # the two to move
        self.lengths = array("B", [0]) * (2 * FOURS * PAIRS)
        self.changed = array("B", [0]) * FOURS
        self.gains = [0] * 30
        self.turns, self.finished = 0, False

    def grow(self) -> None:
        """Find the wins that take two turns more than those known."""
        self.turns += 1
        for index in range(FOURS):
            self._attack(index)
        self.turns += 1
        self.finished = True
        for index in range(FOURS):
            if self.changed[index]:
                self.changed[index], self.finished = 0, False
                self._defend(index)

    def turns_to_win(self, position: Position) -> int:
        """Return how many turns of both sides the four need, the jump included, or 0 if no win is known."""
        if position.my_hand or position.their_hand:
            return 0
        if position.my_count == 4 and position.their_count == 2:
            return self.lengths[2 * (PAIRS * rank(position.mine) + rank(position.theirs))]
        if position.my_count == 2 and position.their_count == 4:
            return self.lengths[2 * (PAIRS * rank(position.theirs) + rank(position.mine)) + 1]
        return 0

    def _attack(self, index: int) -> None:
        four = self.fours[index]
        empty = BOARD ^ four
        for one in range(30):
            self.gains[one] = 0
        if self.turns == 1:
            for one in range(30):
                jumped = exposed(empty ^ SQUARES[one], four)
                self.gains[one] = jumped | all_but_blockers(landings(four, SQUARES[one], empty))
        for way in range(4):
            targets = shift(four, STRIDES[way]) & empty
            while targets:
                target = targets & -targets
                targets ^= target
                after = 30 * rank(four ^ target ^ shift(target, -STRIDES[way]))
                for one in range(30):
                    self.gains[one] |= self.lost[after + one]
        for one in range(30):
            news = self.gains[one] & (empty ^ SQUARES[one]) & ~self.won[30 * index + one]
            if news and SQUARES[one] & empty:
                self.won[30 * index + one] |= news
                self.changed[index] = 1
                self._record(index, one, news, 0)

    def _defend(self, index: int) -> None:
        four = self.fours[index]
        empty = BOARD ^ four
        for one in range(30):
            square = SQUARES[one]
            news = (empty ^ square) & ~self.lost[30 * index + one]
            if not (news and square & empty):
                continue
            news &= ~all_but_blockers(landings(square, four, empty))
            for way in range(4):
                stride = STRIDES[way]
                news &= ~shift(shift(empty ^ square, stride) & four, stride)  # the other piece jumps
                news &= ~shift((empty ^ square) & ~self.won[30 * index + one], stride)  # or steps to safety
                target = shift(square, stride) & empty
                if target:
                    news &= target | self.won[30 * index + NUMBER_OF[target % 67]]
            self.lost[30 * index + one] |= news
            self._record(index, one, news, 1)

    def _record(self, index: int, one: int, others: int, side: int) -> None:
        others &= SQUARES[one] - 1
        while others:
            pair = CHOOSE[30 + one] + NUMBER_OF[(others & -others) % 67]
            self.lengths[2 * (PAIRS * index + pair) + side] = self.turns
            others &= others - 1


def rank(pieces: int) -> int:
    """Return the place of a set of squares among the sets of its size, in rising order."""
    place = size = 0
    while pieces:
        place += CHOOSE[30 * size + NUMBER_OF[(pieces & -pieces) % 67]]
        size += 1
        pieces &= pieces - 1
    return place


def shift(pieces: int, stride: int) -> int:
    return pieces << stride if stride > 0 else pieces >> -stride


def landings(pieces: int, over: int, empty: int) -> int:
    found = 0
    for way in range(4):
        found |= shift(shift(pieces, STRIDES[way]) & over, STRIDES[way])
    return found & empty


def exposed(empty: int, four: int) -> int:
    """Return the squares on which a piece could be jumped."""
    found = 0
    for way in range(4):
        found |= shift(four, STRIDES[way]) & shift(empty, -STRIDES[way])
    return found


def all_but_blockers(targets: int) -> int:
    """Return where the other defender can stand and leave one of these squares free to land on."""
    return BOARD if targets & targets - 1 else BOARD ^ targets if targets else 0
