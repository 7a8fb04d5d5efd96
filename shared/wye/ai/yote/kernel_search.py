# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False
"""Alpha-beta for Yoté. Depth counts turns, so a search never stops inside a chain or before a huff."""

from array import array
from time import thread_time

from wye.ai.yote.codes import (
    DECIDED,
    DRAW,
    HUFFING,
    JUMP,
    DROP,
    LOGIT,
    MOVING,
    NO_ACTION,
    OVER,
    PASS,
    WIN,
)
from wye.ai.yote.kernel_judge import Judge
from wye.ai.yote.kernel_rules import Position

MAX_PLY = 100
RANK = 1 << 14
CLOCK_NODES = 511

# A table entry packs, from its low end: action 11 bits, bound 2, depth 6, score 16, and 28 of the key.
LOWER, UPPER = 1, 2
MASK = (1 << 64) - 1
MIX_A, MIX_B = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93


def key_of(position: Position) -> int:
    rest = position.my_hand | position.their_hand << 4 | position.huffs << 8 | position.phase << 13
    rest |= min(position.patience, 80) << 15
    key = position.mine | rest << 40
    key = key * MIX_A & MASK
    key = (key ^ key >> 32 ^ position.theirs ^ position.jumper << 24) * MIX_B & MASK
    key = (key ^ key >> 32) * MIX_A & MASK
    return key >> 1


class Search:
    """One decision's search. Once `stopped` is set, the score that comes back means nothing."""

    def __init__(self, judge: Judge, table_bits: int, deadline: float) -> None:
        self.judge = judge
        self.table = array("q", [0]) * (1 << table_bits)
        self.table_shift = 63 - table_bits
        self.history = array("i", [0]) * (2 * NO_ACTION)
        self.killers = array("i", [NO_ACTION]) * MAX_PLY
        self.deadline = deadline
        self.nodes = self.node_limit = 0
        self.stopped = self.careless = False
        self.x = array("i", [0]) * 16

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
        if self.nodes >= self.node_limit or (not self.nodes & CLOCK_NODES and self._is_late()):
            self.stopped = True
        if position.phase == OVER:
            return position.result * (WIN - position.ply)
        if position.ply >= MAX_PLY or self.stopped or (self.careless and position.phase == MOVING):
            return self.judge.evaluate(position)
        if depth <= 0:
            return self._settle(position, depth, alpha, beta)
        return self._search(position, depth, alpha, beta)

    def _is_late(self) -> bool:
        return thread_time() >= self.deadline

    def _settle(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        """Past the horizon: play out the captures, with only the likeliest huffs."""
        best = -WIN
        if position.phase == MOVING:
            jumps = position.my_landings()
            if position.may_claim():
                best = 0
            elif not (jumps and position.variant.mandatory_capture):
                best = self.judge.evaluate(position)
            if best >= beta or not jumps:
                return best
        position.generate(True)
        self.judge.rank(position)
        tries = position.size
        if position.phase == HUFFING:
            tries = min(tries, 2 + self.x[0] if depth == 0 and position.huffs == 1 else 1)
        for index in range(tries):
            after = position.play(self._pick(position, index))
            best = max(best, self._descend(position, after, depth, max(alpha, best), beta))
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
            if entry >> 13 & 63 >= depth and entry >> 11 & (LOWER if score >= beta else UPPER):
                if score >= beta or score <= alpha:
                    return score

        # 2. Give up on a line that is already too good for the other side to allow.
        standing, calm = 0, False
        if position.phase == MOVING and narrow and abs(beta) < DECIDED and not position.may_claim():
            standing = self.judge.evaluate(position)
            calm = not position.their_landings() and not (
                position.variant.mandatory_capture and position.my_landings()
            )
            if calm and standing >= beta:
                if depth <= 3 and standing - depth * (128 + self.x[1]) >= beta:
                    return standing
                # With a piece in hand there is nearly always a better action than to pass.
                if depth >= 2 and position.my_hand and not self.x[2]:
                    score = self.try_action(position, PASS, depth - 2 - (depth >> 2), alpha, beta)
                    if score >= beta:
                        return min(score, DECIDED)

        # 3. Try the actions, the likeliest first and the late ones less deeply.
        self._order(position, first)
        best, best_action, floor = -WIN, NO_ACTION, alpha
        for index in range(position.size):
            action = self._pick(position, index)
            rank = position.ranks[index]
            less = 0
            if index and best > -DECIDED and rank < 7 * RANK and action != DRAW:
                if position.phase == MOVING and narrow and depth <= 2:
                    if index >= (5 + self.x[3]) * depth or (rank < -RANK // 2 and depth <= 1 + self.x[4]):
                        break
                if index >= 2:
                    less = 1 + (index >= 6 and depth >= 4) + (index >= 12 and depth >= 6) + self.x[5] * (narrow and depth >= 3)
                if rank < -RANK // 2:
                    less += 1
                less = min(less, depth - 1)
            after = position.play(action)
            more = 0
            if self.x[6] and not index and position.phase == MOVING and depth <= self.x[6] and ply < 20 and position.their_landings():
                more = 1
            score = alpha + 1
            if less:
                score = self._descend(position, after, depth - less, alpha, alpha + 1)
            if score > alpha and index and not narrow:
                score = self._descend(position, after, depth, alpha, alpha + 1)
            if score > alpha and (narrow or not index or score < beta):
                score = self._descend(position, after, depth + more, alpha, beta)
            if self.stopped:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_action = score, action
                if score >= beta:
                    self._reward(position, index, depth)
                    break

        # 4. Remember the result. A win is stored as its distance from here.
        bound = (LOWER if best > floor else 0) | (UPPER if best < beta else 0)
        score = best + (0 if abs(best) <= DECIDED else ply if best > 0 else -ply)
        entry = (key >> 8 & 0xFFFFFFF) << 16 | score + 0x8000
        entry = ((entry << 6 | depth) << 2 | bound) << 11
        self.table[key >> self.table_shift] = entry | (first if best_action == NO_ACTION else best_action)
        return best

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
