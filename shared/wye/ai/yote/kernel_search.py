# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""Alpha-beta for Yoté. Depth counts turns, so a search never stops inside a chain or before a huff."""

from array import array
from time import thread_time

from wye.ai.yote.codes import (
    DECIDED,
    DRAW,
    DROP,
    FADE,
    FADE_BITS,
    HUFFING,
    JUMP,
    MOVING,
    NO_ACTION,
    OVER,
    RANK,
    WIN,
)
from wye.ai.yote.kernel_endgame import Endgame
from wye.ai.yote.kernel_judge import Judge
from wye.ai.yote.kernel_rules import Position

MAX_PLY = 100
CLOCK_MASK = 511
"""The clock is read once in 512 nodes."""
MARGIN, MARGIN_DEPTH = 64, 7
"""What a calm position is taken to lose at most in a turn, and the depth up to which that is trusted."""
TRIES, PRUNE_DEPTH = 4, 4
"""How many actions are tried for each turn of depth, and the depth up to which the rest are skipped."""

# A table entry packs, from its low end: action 11 bits, bound 2, depth 6, score 16, and 28 of the key.
LOWER, UPPER = 1, 2
MASK = (1 << 64) - 1
MIX_A, MIX_B = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93


def key_of(position: Position) -> int:
    rest = position.my_hand | position.their_hand << 4 | position.huffs << 8 | position.phase << 13
    rest |= min(position.patience, 80) << 15  # beyond that, the draw is too far off to matter
    key = position.mine | rest << 40
    key = key * MIX_A & MASK
    key = (key ^ key >> 32 ^ position.theirs ^ position.jumper << 24) * MIX_B & MASK
    key = (key ^ key >> 32) * MIX_A & MASK
    return key >> 1


def reduction(index: int, depth: int, narrow: bool) -> int:
    """The turns taken off the first look at an action that comes late in the order."""
    if index < 2:
        return 0
    return 1 + (narrow and depth >= 3) + (index >= 6 and depth >= 4) + (index >= 12 and depth >= 6)


class Search:
    """One decision's search. Once `stopped` is set, the score that comes back means nothing."""

    def __init__(
        self, judge: Judge, table_bits: int, deadline: float, endgame: Endgame | None = None
    ) -> None:
        self.judge, self.endgame = judge, endgame
        self.table = array("q", [0]) * (1 << table_bits)
        self.table_shift = 63 - table_bits
        self.history = array("i", [0]) * (2 * NO_ACTION)
        self.killers = array("i", [NO_ACTION]) * MAX_PLY
        self.deadline = deadline
        self.nodes = self.node_limit = 0
        self.stopped = self.careless = False
        self.stall = 0  # the score of the no-progress draw for seat 0

    def try_action(self, position: Position, action: int, depth: int, alpha: int, beta: int) -> int:
        """An action's score for the side that makes it, with `depth` turns to look at, this one included."""
        return self._descend(position, position.play(action), depth, alpha, beta)

    def _descend(self, position: Position, after: Position, depth: int, alpha: int, beta: int) -> int:
        if after.phase == MOVING:
            depth -= 1
        if after.seat == position.seat:
            return self._visit(after, depth, alpha, beta)
        return -self._visit(after, depth, -beta, -alpha)

    def _visit(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        self.nodes += 1
        if self.nodes >= self.node_limit or (not self.nodes & CLOCK_MASK and self._is_late()):
            self.stopped = True
        if position.phase == OVER:
            if not position.result and position.patience <= 0:
                return self._stall_for(position)
            return position.result * (WIN - position.ply)
        if self.endgame is not None and position.phase == MOVING:
            turns = self.endgame.turns_to_win(position)
            if 0 < turns <= position.patience:
                score = WIN - position.ply - turns - 1  # the last turn is a jump and a huff
                return score if position.my_count > position.their_count else -score
        if position.ply >= MAX_PLY or self.stopped or (self.careless and position.phase == MOVING):
            return self._evaluate(position)
        if depth <= 0:
            return self._settle(position, alpha, beta)
        return self._search(position, depth, alpha, beta)

    def _evaluate(self, position: Position) -> int:
        """Return the judge's score, which turns into that of the no-progress draw as it comes near."""
        left = min(position.patience, FADE)
        return self.judge.evaluate(position) * left + self._stall_for(position) * (FADE - left) >> FADE_BITS

    def _stall_for(self, position: Position) -> int:
        return -self.stall if position.seat else self.stall

    def _is_late(self) -> bool:
        return thread_time() >= self.deadline

    def _settle(self, position: Position, alpha: int, beta: int) -> int:
        """Past the horizon: play out the captures, with only the likeliest huff."""
        best = -WIN
        if position.phase == MOVING:
            jumps = position.my_landings()
            if position.may_claim():
                best = 0
            elif not (jumps and position.variant.mandatory_capture):
                best = self._evaluate(position)
            if best >= beta or not jumps:
                return best
        position.generate(True)
        self.judge.rank(position)
        for index in range(1 if position.phase == HUFFING else position.size):
            after = position.play(self._pick(position, index))
            best = max(best, self._descend(position, after, 0, max(alpha, best), beta))
            if best >= beta:
                break
        return best

    def _search(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        ply, narrow = position.ply, beta - alpha == 1
        if alpha >= WIN - ply - 1:  # a quicker win is already known
            return alpha

        # 1. Use what an earlier visit found.
        key = key_of(position)
        entry, first = self.table[key >> self.table_shift], NO_ACTION
        if entry >> 35 == key >> 8 & 0xFFFFFFF:
            first, score = entry & 2047, (entry >> 19 & 0xFFFF) - 0x8000
            if abs(score) > DECIDED:
                score -= ply if score > 0 else -ply
            proves = LOWER if score >= beta else UPPER if score <= alpha else 0
            if entry >> 13 & 63 >= depth and entry >> 11 & proves:
                return score

        # 2. Give up on a line that is already too good for the other side to allow. There is no null
        # move, since having to move is so often what loses in Yoté.
        may_prune = narrow and position.phase == MOVING and not position.may_claim()
        if may_prune and depth <= MARGIN_DEPTH and abs(beta) < DECIDED and self._is_calm(position):
            score = self._evaluate(position)
            if score - depth * MARGIN >= beta:
                return score

        # 3. Try the actions, the likeliest first and the late ones less deeply or not at all.
        self._order(position, first)
        best, floor = -WIN, alpha
        for index in range(position.size):
            action = self._pick(position, index)
            less = 0
            if index and best > -DECIDED and position.ranks[index] < 7 * RANK and action != DRAW:
                poor = 2 * position.ranks[index] < -RANK
                if may_prune and depth <= PRUNE_DEPTH and (poor or index >= TRIES * depth):
                    break
                less = min(depth - 1, reduction(index, depth, narrow) + poor)
            after = position.play(action)
            score = alpha + 1
            if less:
                score = self._descend(position, after, depth - less, alpha, alpha + 1)
            if score > alpha and index and not narrow:
                score = self._descend(position, after, depth, alpha, alpha + 1)
            if score > alpha and (narrow or not index or score < beta):
                score = self._descend(position, after, depth, alpha, beta)
            if self.stopped:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, first = score, action
                if score >= beta:
                    self._reward(position, index, depth)
                    break

        # 4. Remember the result. A win is stored as its distance from here.
        bound = (LOWER if best > floor else 0) | (UPPER if best < beta else 0)
        score = best + (0 if abs(best) <= DECIDED else ply if best > 0 else -ply)
        entry = (key >> 8 & 0xFFFFFFF) << 16 | score + 0x8000
        self.table[key >> self.table_shift] = ((entry << 6 | depth) << 2 | bound) << 11 | first
        return best

    def _is_calm(self, position: Position) -> bool:
        must_jump = position.variant.mandatory_capture and position.my_landings() != 0
        return not must_jump and not position.their_landings()

    def _order(self, position: Position, first: int) -> None:
        position.generate(False)
        self.judge.rank(position)
        killer, side = self.killers[position.ply], position.seat * NO_ACTION
        for index in range(position.size):
            action = position.actions[index]
            if action == first:
                position.ranks[index] = 32 * RANK
            elif action == killer and position.ranks[index] > 0:
                position.ranks[index] += 2 * RANK
            else:
                position.ranks[index] += self.history[side + action]

    def _pick(self, position: Position, index: int) -> int:
        """Bring the best of the untried actions to `index`."""
        best, rank = index, position.ranks[index]
        for other in range(index + 1, position.size):
            if position.ranks[other] > rank:
                best, rank = other, position.ranks[other]
        action = position.actions[best]
        position.actions[best], position.ranks[best] = position.actions[index], position.ranks[index]
        position.actions[index], position.ranks[index] = action, rank
        return action

    def _reward(self, position: Position, index: int, depth: int) -> None:
        """Raise the action that refuted a line and lower those tried before it, within a grade either way."""
        action = position.actions[index]
        if JUMP <= action < DROP:
            return
        self.killers[position.ply] = action
        side, weight = position.seat * NO_ACTION, min(depth * depth, 64)
        for tried in range(index + 1):
            place = side + position.actions[tried]
            self.history[place] += ((RANK if tried == index else -RANK) - self.history[place]) * weight >> 8
