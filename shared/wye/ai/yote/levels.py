"""The eight levels, and the deepening search that each of them runs."""

import math
import random
import time
from functools import cache
from typing import NamedTuple

from wye.ai.advice import Advice
from wye.ai.yote import kernel_search, terms
from wye.ai.yote.codes import ACTIONS, DECIDED, DRAW, LOGIT, WIN
from wye.ai.yote.kernel_judge import Judge
from wye.ai.yote.kernel_rules import Position, Variant
from wye.games import State
from wye.games.yote import YoteState

COMPILED = not kernel_search.__file__.endswith(".py")


class Effort(NamedTuple):
    nodes: int
    whim: int = 4
    """Each action's score gets a random bonus of up to this, so that games differ."""
    oversight: float = 0.0
    """The share of decisions that are made without a look at the reply."""


EFFORTS = {
    1: Effort(0, 200, 0.3),
    2: Effort(0, 120, 0.06),
    3: Effort(200, 60),
    4: Effort(1_000, 30),
    5: Effort(5_000, 15),
    6: Effort(25_000, 8),
    7: Effort(200_000),
    8: Effort(2_500_000),
}
UNCOMPILED_NODES = 40_000
"""About a second of plain Python."""
FIRST_TURN_NODES = 20_000
"""Every level may spend this much on seeing one turn ahead, so that it has looked at each action."""
LATE = 4
"""From this depth and this place in the order, an action first gets a look one turn shorter."""
MAX_DEPTH = 50
MAX_TABLE_BITS = 18


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    assert isinstance(state, YoteState)
    effort = EFFORTS[level]
    if not COMPILED:
        effort = effort._replace(nodes=min(effort.nodes, UNCOMPILED_NODES))
    judge = fitted_judge("default" if state.rules.bonus_turn else "classic")
    action, score, nodes = think(state, judge, effort, seconds, seed)
    return Advice(action, expectation(score), nodes)


@cache
def fitted_judge(preset: str) -> Judge:
    return Judge(terms.fitted(preset))


def expectation(score: int) -> float:
    return float(score > 0) if abs(score) > DECIDED else 1 / (1 + math.exp(-score / LOGIT))


def position_of(state: YoteState) -> Position:
    position = Position(Variant(state.rules))
    position.load(state)
    return position


def think(
    state: YoteState, judge: Judge, effort: Effort, seconds: float | None, seed: int
) -> tuple[str, int, int]:
    """The best action, its score and the nodes spent."""
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    rng, root = random.Random(seed), position_of(state)
    tree = kernel_search.Search(judge, min(max(effort.nodes.bit_length() - 1, 8), MAX_TABLE_BITS), deadline)
    tree.careless = rng.random() < effort.oversight
    whims = {action: int(rng.random() * (effort.whim + 1)) for action in root.legal()}
    if DRAW in whims:
        # All else being equal, the side with more pieces plays on: the other may fail to claim.
        whims[DRAW] = -1 if root.my_count > root.their_count else effort.whim + 1
    order = sorted(whims, key=lambda action: -whims[action])
    score = judge.evaluate(root)
    for depth in range(1, MAX_DEPTH + 1):
        tree.node_limit = max(effort.nodes, FIRST_TURN_NODES) if depth == 1 else effort.nodes
        score = _deepen(tree, root, order, whims, depth, score)
        if tree.stopped or tree.nodes >= effort.nodes or WIN - abs(score) <= depth:
            break
    return ACTIONS[order[0]], score, tree.nodes


def _deepen(
    tree: kernel_search.Search,
    root: Position,
    order: list[int],
    whims: dict[int, int],
    depth: int,
    score: int,
) -> int:
    """Bring the best action at this depth to the front of `order`, and give its score without the whim.

    If the search is stopped, the actions that it finished still count, since the old best came first.
    """
    best, seen = -2 * WIN, {}
    for index, action in enumerate(list(order)):
        # A whim must not put a slow win before a quick one, or the win might never come.
        alpha = max(-WIN, best if abs(score) > DECIDED else best - whims[action])
        found = alpha + 1
        if index:
            less = 1 if min(depth, index) >= LATE else 0
            found = tree.try_action(root, action, depth - less, alpha, alpha + 1)
        if found > alpha and not tree.stopped:
            found = tree.try_action(root, action, depth, alpha, WIN)
        if tree.stopped:
            return score
        seen[action] = found
        if found > alpha:
            score, best = found, found if abs(found) > DECIDED else found + whims[action]
            order.insert(0, order.pop(index))
    if depth == 1:
        order[1:] = sorted(order[1:], key=lambda action: -seen[action])
    return score
