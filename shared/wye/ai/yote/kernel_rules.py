# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""The rules of Yoté on bitboards, for the search. The C types are in kernel_rules.pxd."""

from wye.ai.yote import codes
from wye.ai.yote.codes import (
    BOARD,
    CHAINING,
    DRAW,
    DROP,
    HOP,
    HUFF,
    HUFFING,
    JUMP,
    MOVING,
    OVER,
    PASS,
    SQUARE_BITS,
    SQUARE_MASK,
    STEP,
    STOP,
    spread,
)
from wye.games.yote.board import PIECES
from wye.games.yote.state import FEW_PIECES, Rules, YoteState

NO_ACTIONS = [0] * 64
"""Eleven pieces with four ways to go, and 19 squares to drop the twelfth on, make 63."""
NO_LIMIT = 1 << 30

# Powers of two all leave different remainders by 67.
SQUARE_OF = [next((n for n in range(64) if pow(2, n, 67) == remainder), 0) for remainder in range(67)]
SQUARE = [1 << n for n in range(40)]
STRIDES = codes.STRIDES  # Cython fills a C array by assignment, but not by import


def shift(squares: int, stride: int) -> int:
    return squares << stride if stride > 0 else squares >> -stride


def landings(pieces: int, over: int, empty: int) -> int:
    """Where `pieces` can land by leaping one of `over`."""
    across = (pieces << 1 & over) << 1 | (pieces >> 1 & over) >> 1
    return (across | (pieces << 8 & over) << 8 | (pieces >> 8 & over) >> 8) & empty


class Variant:
    """The options, as machine words."""

    def __init__(self, rules: Rules) -> None:
        self.mandatory_capture = rules.mandatory_capture
        self.multi_jump = rules.multi_jump
        self.bonus_turn = rules.bonus_turn
        self.jump_own = rules.jump_own
        self.mandatory_huff = rules.mandatory_huff
        self.blocked_passes = rules.blocked_player == "pass"
        self.blocked_loses = rules.blocked_player == "loses"
        self.draw_is_claimed = rules.three_piece_draw == "claim"
        self.patience = rules.no_progress_limit or NO_LIMIT


class Position:
    """One ply of a search. `play` writes into the next ply, so nothing is undone and little is allocated."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.next: Position | None = None
        self.actions = NO_ACTIONS[:]
        self.ranks = NO_ACTIONS[:]
        self.size = self.ply = self.seat = self.phase = self.jumper = self.huffs = 0
        self.mine = self.theirs = self.my_hand = self.their_hand = self.my_count = self.their_count = 0
        self.patience = 0  # quiet turns left before the draw
        self.result = 0  # once it is over: 1, 0 or -1 for `seat`

    def load(self, state: YoteState) -> None:
        """Take a position in play. An impossible one is refused, since it could overrun a table."""
        mine, theirs = spread(state.mine), spread(state.theirs)
        my_count, their_count = mine.bit_count() + state.my_hand, theirs.bit_count() + state.their_hand
        if (
            state.seat not in (0, 1)
            or mine & theirs
            or min(state.my_hand, state.their_hand, state.huffs, state.quiet) < 0
            or max(my_count, their_count, state.huffs) > PIECES
        ):
            raise ValueError("no game of Yoté reaches this position")
        self.seat, self.mine, self.theirs = state.seat, mine, theirs
        self.my_hand, self.their_hand = state.my_hand, state.their_hand
        self.my_count, self.their_count = my_count, their_count
        self.phase = {"move": MOVING, "chain": CHAINING, "huff": HUFFING}[state.phase]
        self.jumper, self.huffs = spread(state.jumper), state.huffs
        self.patience = max(1, self.variant.patience - state.quiet)

    def legal(self) -> list[int]:
        self.generate(False)
        return [self.actions[index] for index in range(self.size)]

    def my_landings(self) -> int:
        return landings(self.mine, self.theirs, BOARD ^ self.mine ^ self.theirs)

    def their_landings(self) -> int:
        return landings(self.theirs, self.mine, BOARD ^ self.mine ^ self.theirs)

    def may_claim(self) -> bool:
        return self.variant.draw_is_claimed and self._few_pieces()

    def generate(self, only_jumps: bool) -> None:
        """Fill `actions` and `size`. `only_jumps` leaves out the other ways to start a turn."""
        self.size = 0
        if self.phase == MOVING:
            if self.my_landings():
                self._add_leaps(JUMP, self.mine, self.theirs)
            if only_jumps:
                return
            if not (self.size and self.variant.mandatory_capture):
                self._add_quiet_actions()
            if not self.size:
                self._add(PASS, 1)
            if self.may_claim():
                self._add(DRAW, 1)
        elif self.phase == CHAINING:
            self._add_leaps(JUMP, self.jumper, self.theirs)
            if not self.variant.mandatory_capture:
                self._add(STOP, 1)
        elif self.phase == HUFFING:
            self._add(HUFF, self.theirs)
            if not self.variant.mandatory_huff:
                self._add(STOP, 1)

    def play(self, action: int) -> "Position":
        """The position after a legal action, good until the next call."""
        after = self._copy()
        target = SQUARE[action & SQUARE_MASK]
        if action < DROP:
            stride = STRIDES[action >> SQUARE_BITS & 3]
            behind = shift(target, -stride)
            after.mine ^= target | (behind if action < HOP else shift(behind, -stride))
            if action < JUMP:
                after._end_turn(self.patience - 1, False)
            else:
                after._capture(behind, target)
        elif action < HUFF:
            after.mine |= target
            after.my_hand -= 1
            after._end_turn(self.variant.patience, False)
        elif action < STOP:
            after.theirs ^= target
            after.their_count -= 1
            after._offer_huffs(self.huffs - 1)
        elif action == STOP:
            after._offer_huffs(self.huffs if self.phase == CHAINING else 0)
        elif action == DRAW:
            after._finish(0)
        else:
            after._end_turn(self.patience - 1, False)
        return after

    def _copy(self) -> "Position":
        after = self.next
        if after is None:
            after = self.next = Position(self.variant)
            after.ply = self.ply + 1
        after.seat, after.mine, after.theirs = self.seat, self.mine, self.theirs
        after.my_hand, after.their_hand = self.my_hand, self.their_hand
        after.my_count, after.their_count = self.my_count, self.their_count
        after.patience, after.huffs, after.jumper = self.patience, self.huffs, 0
        return after

    def _capture(self, victim: int, landing: int) -> None:
        self.theirs ^= victim
        self.their_count -= 1
        self.huffs += 1
        if self.variant.multi_jump and landings(landing, self.theirs, BOARD ^ self.mine ^ self.theirs):
            self.phase, self.jumper = CHAINING, landing
        else:
            self._offer_huffs(self.huffs)

    def _offer_huffs(self, huffs: int) -> None:
        if huffs and self.theirs:
            self.phase, self.huffs = HUFFING, huffs
        else:
            self._end_turn(self.variant.patience, self.variant.bonus_turn)

    def _end_turn(self, patience: int, again: bool) -> None:
        self.phase, self.huffs, self.patience = MOVING, 0, patience
        if not again:
            self.seat ^= 1
            self.mine, self.theirs = self.theirs, self.mine
            self.my_hand, self.their_hand = self.their_hand, self.my_hand
            self.my_count, self.their_count = self.their_count, self.my_count
        if not self.my_count or not self.their_count:
            self._finish(1 if self.my_count else -1)
        elif not self.variant.draw_is_claimed and self._few_pieces():
            self._finish(0)
        elif not self.my_hand and not self.variant.blocked_passes and self._is_stuck():
            if self.variant.blocked_loses or self.my_count < self.their_count:
                self._finish(-1)
            else:
                self._finish(1 if self.my_count > self.their_count else 0)
        elif patience <= 0:
            self._finish(0)

    def _finish(self, result: int) -> None:
        self.phase, self.result = OVER, result

    def _few_pieces(self) -> bool:
        return self.my_count <= FEW_PIECES and self.their_count <= FEW_PIECES

    def _is_stuck(self) -> bool:
        """Hops need no look: the piece that would be hopped over could step."""
        mine = self.mine
        steps = (mine << 1 | mine >> 1 | mine << 8 | mine >> 8) & (BOARD ^ mine ^ self.theirs)
        return not steps and not self.my_landings()

    def _add_quiet_actions(self) -> None:
        empty = BOARD ^ self.mine ^ self.theirs
        if self.my_hand:
            self._add(DROP, empty)
        for way in range(4):
            self._add(STEP + (way << SQUARE_BITS), shift(self.mine, STRIDES[way]) & empty)
        if self.variant.jump_own:
            self._add_leaps(HOP, self.mine, self.mine)

    def _add_leaps(self, kind: int, pieces: int, over: int) -> None:
        empty = BOARD ^ self.mine ^ self.theirs
        for way in range(4):
            stride = STRIDES[way]
            self._add(kind + (way << SQUARE_BITS), shift(shift(pieces, stride) & over, stride) & empty)

    def _add(self, kind: int, targets: int) -> None:
        size = self.size
        while targets:
            self.actions[size] = kind + SQUARE_OF[(targets & -targets) % 67]
            size += 1
            targets &= targets - 1
        self.size = size
