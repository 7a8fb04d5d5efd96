"""The eight levels, and the deepening search that each of them runs."""

import math
import random
import time
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from wye.ai.advice import Advice, best_of
from wye.ai.yote import kernel_search, terms
from wye.ai.yote.codes import ACTIONS, CODES, DECIDED, DRAW, LOGIT, WIN
from wye.ai.yote.kernel_judge import Judge
from wye.ai.yote.kernel_rules import Position, Variant
from wye.games import State
from wye.games.yote import YoteState

COMPILED = not kernel_search.__file__.endswith(".py")


class Effort(NamedTuple):
    nodes: int
    """With 0, the search sees its own turn and the captures that follow, and no further."""
    whim: int = 4
    """Each action's score gets a random bonus of up to this, so that games differ."""
    oversight: float = 0.0
    """The share of decisions that are made without a look at the reply."""


EFFORTS = {
    1: Effort(0, 250, 0.5),
    2: Effort(0, 160, 0.2),
    3: Effort(0, 100, 0.04),
    4: Effort(300, 50),
    5: Effort(1_500, 25),
    6: Effort(8_000, 12),
    7: Effort(60_000, 8),
    8: Effort(3_000_000),
}
UNCOMPILED_NODES = 40_000
"""About a second of plain Python."""
FIRST_TURN_NODES = 20_000
"""Every level may spend this much on seeing one turn ahead, so that it has looked at each action."""
LATE = 4
"""From this depth and this place in the order, an action first gets a look one turn shorter."""
MAX_DEPTH = 50
MAX_TABLE_BITS = 18
SHARPNESS = {"default": 2.0, "classic": 1.0}
"""How much surer a lead is in full games than in the fit's. See tests/benchmarks/yote_values.py."""


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    assert isinstance(state, YoteState)
    preset = _preset(state)
    action, score, nodes = think(state, fitted_judge(preset), _effort(level), seconds, seed)
    return Advice(action, expectation(score, SHARPNESS[preset]), nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    assert isinstance(state, YoteState)
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    preset, nodes, root = _preset(state), _effort(level).nodes, position_of(state)

    def scores_at(tree: kernel_search.Search, depth: int) -> dict[str, int]:
        return {action: tree.try_action(root, CODES[action], depth, -WIN, WIN) for action in actions}

    # The first look only plays out the captures, and is finished whatever the limits.
    first = kernel_search.Search(fitted_judge(preset), 0, math.inf)
    first.node_limit = 1 << 62
    scores, tree = (
        scores_at(first, 0),
        kernel_search.Search(fitted_judge(preset), _table_bits(nodes), deadline),
    )
    for depth in range(1, MAX_DEPTH + 1):
        tree.node_limit = max(nodes, FIRST_TURN_NODES) if depth == 1 else nodes
        deeper = scores_at(tree, depth)
        if tree.stopped:
            break
        scores = deeper
    ranked = sorted(actions, key=lambda action: -scores[action])
    values = {action: expectation(scores[action], SHARPNESS[preset]) for action in ranked}
    return best_of(values, first.nodes + tree.nodes)


def _effort(level: int) -> Effort:
    effort = EFFORTS[level]
    return effort if COMPILED else effort._replace(nodes=min(effort.nodes, UNCOMPILED_NODES))


def _preset(state: YoteState) -> str:
    return "default" if state.rules.bonus_turn else "classic"


def _table_bits(nodes: int) -> int:
    return min(max(nodes.bit_length() - 1, 8), MAX_TABLE_BITS)


@cache
def fitted_judge(preset: str) -> Judge:
    return Judge(terms.fitted(preset))


def expectation(score: int, sharpness: float = 1.0) -> float:
    return float(score > 0) if abs(score) > DECIDED else 1 / (1 + math.exp(-sharpness * score / LOGIT))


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
    tree = kernel_search.Search(judge, _table_bits(effort.nodes), deadline)
    tree.careless = rng.random() < effort.oversight
    whims = {action: int(rng.random() * (effort.whim + 1)) for action in root.legal()}
    if DRAW in whims:
        # All else being equal, the side with more pieces plays on: the other may fail to claim.
        whims[DRAW] = -1 if root.my_count > root.their_count else effort.whim + 1
    order = sorted(whims, key=lambda action: -whims[action])
    score = judge.evaluate(root)
    for depth in range(1, MAX_DEPTH + 1):
        tree.node_limit = max(effort.nodes, FIRST_TURN_NODES) if depth == 1 else effort.nodes
        earlier, score = score, _deepen(tree, root, order, whims, depth, score)
        # A decided game gets one more turn of depth, which may show a quicker win or a longer defence.
        if tree.stopped or tree.nodes >= effort.nodes or min(abs(earlier), abs(score)) > DECIDED:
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
