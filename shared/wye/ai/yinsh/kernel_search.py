# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""Iterative-deepening alpha-beta. The C types are in kernel_search.pxd.

Depth counts placements and ring moves. Removals are free, so no line ends between a row and its ring.
"""

import math
import time
from array import array
from collections.abc import Sequence

from wye.ai.yinsh import kernel_board, lines
from wye.ai.yinsh.kernel_board import Position
from wye.ai.yinsh.kernel_judge import Judge

WIN = 30000
"""The score of a won game, less one for each action until then."""
DECIDED = 29000
"""Scores beyond this are forced wins."""
INFINITY = 32000
MAX_DEPTH = 30
MAX_PLY = 48
"""Room for `MAX_DEPTH` moves and for all removals."""
NODES_A_GLANCE = 1024 if kernel_board.COMPILED else 8
"""How often the search looks at the clock."""
MARGIN = 60
"""A position that stands this far above what is needed, for each move of depth left, is not searched."""
AT_LEAST, AT_MOST = 1, 2
FIRST = 1 << 28
"""A rank above any that history gives."""

PLACE, MOVE, OVER = lines.PLACE, lines.MOVE, lines.OVER
ACTIONS = lines.PASS + 1
REDUCTION = [
    int(0.5 + math.log(max(depth, 1)) * math.log(max(tried, 1)) / 2)
    for depth in range(32)
    for tried in range(64)
]


class Searcher:
    """One search of one position."""

    def __init__(self, judge: Judge, most_nodes: int, seconds: float) -> None:
        self.judge = judge
        self.most_nodes = most_nodes
        self.deadline = time.thread_time() + seconds
        self.nodes = self.depth = self.next_glance = 0
        self.stopped = False
        # Only inner nodes are kept. An entry is key (24 bits), score (16), action (16), depth (6), bound (2).
        self.slots = 1 << min(18, max(8, int(most_nodes).bit_length() - 2))
        self.table = array("Q", [0]) * self.slots
        self.history = array("i", [0]) * (2 * ACTIONS)
        self.actions = array("i", [0]) * (MAX_PLY * kernel_board.MAX_ACTIONS)
        self.ranks = array("i", [0]) * (MAX_PLY * kernel_board.MAX_ACTIONS)
        self.killers = array("i", [0]) * (2 * MAX_PLY)
        self.spares = [Position() for _ in range(MAX_PLY)]

    def run(
        self, root: Position, actions: Sequence[int], whims: Sequence[int], most_depth: int
    ) -> tuple[int, int]:
        """The best of `actions` once each has its whim added to its score, and its score without.

        The first iteration is always finished, whatever the limits.
        """
        child = self.spares[0]
        order = list(zip(actions, whims, strict=True))
        choice = score = 0
        for depth in range(1, min(most_depth, MAX_DEPTH) + 1):
            alpha = -INFINITY
            scored: list[tuple[int, int, int, int]] = []
            for action, whim in order:
                child.follow(root, action)
                left = depth - (root.phase <= MOVE)
                bar = _without(alpha, whim)
                value = bar + 1
                if alpha > -INFINITY and depth > 1:
                    cut = _reduction(depth, len(scored), False)
                    if cut > 0:
                        value = self._after(root, child, left - cut, bar, bar + 1, 1, 0)
                    if value > bar:
                        value = self._after(root, child, left, bar, bar + 1, 1, 0)
                if value > bar:
                    value = self._after(root, child, left, bar if depth > 1 else -INFINITY, INFINITY, 1, 0)
                if self.stopped:
                    return choice, score
                rank = _without(value, -whim)
                if value > bar:
                    alpha, choice, score = rank, action, value
                scored.append(
                    (-rank - (INFINITY if value > bar and depth > 1 else 0), len(scored), action, whim)
                )
            scored.sort()
            order = [entry[2:] for entry in scored]
            self.depth = depth
            if WIN - abs(score) <= depth:
                break
        return choice, score

    def weigh(self, root: Position, actions: Sequence[int], most_depth: int) -> list[int]:
        """Return each action's exact score at the last depth that was finished for them all."""
        child = self.spares[0]
        scores: list[int] = []
        for depth in range(1, min(most_depth, MAX_DEPTH) + 1):
            deeper, left = [], depth - (root.phase <= MOVE)
            for action in actions:
                child.follow(root, action)
                deeper.append(self._after(root, child, left, -INFINITY, INFINITY, 1, 0))
                if self.stopped:
                    return scores
            scores, self.depth = deeper, depth
        return scores

    def _after(
        self, position: Position, child: Position, depth: int, alpha: int, beta: int, ply: int, first: int
    ) -> int:
        """The score of `child` for the seat to act in `position`, who may be to act again."""
        if child.seat == position.seat:
            return self._search(child, depth, alpha, beta, ply, first)
        return -self._search(child, depth, -beta, -alpha, ply, first)

    def _search(self, position: Position, depth: int, alpha: int, beta: int, ply: int, first: int) -> int:
        self.nodes += 1
        if self.nodes >= self.next_glance:
            self._glance()
        if position.phase == OVER:
            return _final(position, ply)
        moving = position.phase <= MOVE
        if depth <= 0 and moving:
            return self.judge.score(position)

        key = position.key()
        slot = key >> 20 & self.slots - 1
        entry, favourite = self.table[slot], -1
        if entry and entry >> 40 == key >> 40:
            favourite, score = entry >> 8 & 65535, entry >> 24 & 65535
            score = _without_plies(score - INFINITY, ply)
            known = entry >> 2 & 63
            if known >= depth and entry & (AT_LEAST if score >= beta else AT_MOST if score <= alpha else 0):
                return score

        narrow = beta - alpha == 1
        if moving and narrow and depth <= 3 and position.pool > depth:
            standing = self.judge.score(position)
            if standing - MARGIN * depth >= beta > -DECIDED:
                return standing

        end = position.generate(self.actions, first)
        if end == first:
            return _final(position, ply)
        child = self.spares[ply]
        self._rank(position, child, depth, favourite, ply, first, end)

        best, best_action, floor = -INFINITY, 0, alpha
        for index in range(first, end):
            action, tried = self._pick(index, end), index - first
            child.follow(position, action)
            left, score = depth - moving, alpha + 1
            if tried and left > 0:
                cut = _reduction(depth, tried, narrow)
                if cut > 0 and moving and child.phase <= MOVE:
                    score = self._after(position, child, left - cut, alpha, alpha + 1, ply + 1, end)
                if score > alpha and not narrow:
                    score = self._after(position, child, left, alpha, alpha + 1, ply + 1, end)
            if score > alpha:
                score = self._after(position, child, left, alpha, beta, ply + 1, end)
            if self.stopped:
                return 0
            if score > best:
                best, best_action = score, action
                alpha = max(alpha, score)
                if score >= beta:
                    if moving:
                        self._reward(position.seat, depth, ply, first, index)
                    break

        entry = key >> 40 << 16 | _without_plies(best, -ply) + INFINITY
        bound = (AT_LEAST if best > floor else 0) | (AT_MOST if best < beta else 0)
        self.table[slot] = entry << 24 | best_action << 8 | depth << 2 | bound
        return best

    def _rank(
        self, position: Position, child: Position, depth: int, favourite: int, ply: int, first: int, end: int
    ) -> None:
        """Far from the leaves it pays to judge every action. Near them, go by what worked elsewhere."""
        for index in range(first, end):
            action = self.actions[index]
            if action == favourite:
                rank = FIRST + 2
            elif action == self.killers[2 * ply]:
                rank = FIRST + 1
            elif action == self.killers[2 * ply + 1]:
                rank = FIRST
            elif depth >= 3:
                child.follow(position, action)
                rank = self._after(position, child, 0, -INFINITY, INFINITY, ply + 1, end)
            else:
                rank = self.history[position.seat * ACTIONS + action]
            self.ranks[index] = rank

    def _pick(self, index: int, end: int) -> int:
        """Bring the best action of those left to `index`."""
        top, rank = index, self.ranks[index]
        for other in range(index + 1, end):
            if self.ranks[other] > rank:
                top, rank = other, self.ranks[other]
        action = self.actions[top]
        self.actions[top], self.ranks[top] = self.actions[index], self.ranks[index]
        self.actions[index] = action
        return action

    def _reward(self, seat: int, depth: int, ply: int, first: int, index: int) -> None:
        """Remember that the action at `index` refuted a line, and that those before it did not."""
        action, step = self.actions[index], min(32 * depth * depth, 2048)
        if self.killers[2 * ply] != action:
            self.killers[2 * ply + 1] = self.killers[2 * ply]
            self.killers[2 * ply] = action
        at = seat * ACTIONS + action
        self.history[at] += step - (self.history[at] * step >> 14)
        for failed in range(first, index):
            at = seat * ACTIONS + self.actions[failed]
            self.history[at] -= step + (self.history[at] * step >> 14)

    def _glance(self) -> None:
        self.next_glance = min(self.nodes + NODES_A_GLANCE, self.most_nodes)
        if self.depth and (self.nodes >= self.most_nodes or time.thread_time() >= self.deadline):
            self.stopped = True


def _final(position: Position, ply: int) -> int:
    lead = position.lead()
    return WIN - ply if lead > 0 else ply - WIN if lead < 0 else 0


def _reduction(depth: int, tried: int, narrow: bool) -> int:
    """How much less deep a first look at a late action goes. It always sees the reply."""
    return min(depth - 2, REDUCTION[64 * depth + min(tried, 63)] - (not narrow))


def _without(score: int, whim: int) -> int:
    """No whim outweighs a forced result."""
    return score - whim if -DECIDED < score < DECIDED else score


def _without_plies(score: int, plies: int) -> int:
    """The table counts a forced result from its own position, and the search from the root."""
    return score - plies if score > DECIDED else score + plies if score < -DECIDED else score
