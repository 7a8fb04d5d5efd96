"""The eight levels, and the deepening search that each of them runs."""

import math
import random
import time
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from wye.ai import network
from wye.ai.advice import Advice, best_of
from wye.ai.yote import features, kernel_search
from wye.ai.yote.codes import ACTIONS, CODES, DECIDED, DRAW, FADE, JUMP, MOVING, WIN
from wye.ai.yote.kernel_endgame import Endgame
from wye.ai.yote.kernel_judge import Judge, Network
from wye.ai.yote.kernel_rules import Position, Variant
from wye.games import State
from wye.games.yote import YoteState
from wye.games.yote.board import PIECES

COMPILED = not kernel_search.__file__.endswith(".py")


class Effort(NamedTuple):
    nodes: int
    """With 0, the search sees its own turn and the captures that follow, and no further."""
    whim: int = 4
    """Each action's score gets a random bonus of up to this, so that games differ."""
    oversight: float = 0.0
    """The share of decisions that are made without a look at the reply."""
    sight: float = 1.0
    """The share of its ways to start a turn that it notices."""
    endgame: bool = False
    """Whether four against two is played from the table."""
    contempt: int = 0
    """How much worse than even it takes the no-progress draw to be, so that it presses for a win."""


CONTEMPT = 40
EFFORTS = {
    1: Effort(0, 250, 0.6, sight=0.87),
    2: Effort(0, 220, 0.45, sight=0.97),
    3: Effort(0, 180, 0.3),
    4: Effort(0, 160, 0.17),
    5: Effort(0, 90, 0.02),
    6: Effort(1_000, 30, endgame=True, contempt=CONTEMPT),
    7: Effort(20_000, 10, endgame=True, contempt=CONTEMPT),
    8: Effort(2_500_000, endgame=True, contempt=CONTEMPT),
}
UNCOMPILED_NODES = 6_000
"""About a second of plain Python."""
FIRST_TURN_NODES = 20_000
"""Every level may spend this much on seeing one turn ahead, so that it has looked at each action."""
LATE = 4
"""From this depth and this place in the order, an action first gets a look one turn shorter."""
MAX_DEPTH = 50
MAX_TABLE_BITS = 18
SHARPNESS = {"default": 1.2, "classic": 1.0}
"""How much surer a lead is in full games than in the fit's. See tests/benchmarks/yote_values.py."""


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    assert isinstance(state, YoteState)
    preset = _preset(state)
    action, score, nodes = think(state, fitted_judge(preset), _effort(level), seconds, seed)
    return Advice(action, expectation(score, SHARPNESS[preset]), nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    assert isinstance(state, YoteState)
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    preset, effort, root = _preset(state), _effort(level), position_of(state)
    judge, nodes, endgame = fitted_judge(preset), effort.nodes, endgame_for(state, effort, deadline)

    def scores_at(tree: kernel_search.Search, depth: int) -> dict[str, int]:
        return {action: tree.try_action(root, CODES[action], depth, -WIN, WIN) for action in actions}

    # The first look only plays out the captures, and is finished whatever the limits.
    first = kernel_search.Search(judge, 0, math.inf, endgame)
    first.node_limit = 1 << 62
    scores, tree = scores_at(first, 0), kernel_search.Search(judge, _table_bits(nodes), deadline, endgame)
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


def fitted_judge(preset: str) -> Judge:
    return Judge(_network(preset))


@cache
def _network(preset: str) -> Network:
    return Network(network.read(features.path(preset)))


def endgame_for(state: YoteState, effort: Effort, deadline: float) -> Endgame | None:
    """Return the table of four against two where it can help, built as far as the time allows."""
    counts = sorted(PIECES - score for score in state.scores)
    if not (effort.endgame and COMPILED and counts in ([2, 4], [3, 4])) or state.rules.jump_own:
        return None
    endgame, building_ends = _endgame(), (time.thread_time() + deadline) / 2
    while not endgame.finished and time.thread_time() < building_ends:
        endgame.grow()
    return endgame


@cache
def _endgame() -> Endgame:
    return Endgame()


def expectation(score: int, sharpness: float = 1.0) -> float:
    return (
        float(score > 0) if abs(score) > DECIDED else 1 / (1 + math.exp(-sharpness * score / network.LOGIT))
    )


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
    tree = kernel_search.Search(
        judge, _table_bits(effort.nodes), deadline, endgame_for(state, effort, deadline)
    )
    tree.stall = effort.contempt if root.seat else -effort.contempt
    tree.careless = rng.random() < effort.oversight
    actions = root.legal()
    if root.phase == MOVING and effort.sight < 1:
        noticed = rng.sample(actions, math.ceil(effort.sight * len(actions)))
        actions = [action for action in actions if action in noticed or action == DRAW]
    whims = {action: int(rng.random() * (effort.whim + 1)) for action in actions}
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
    if abs(score) < DECIDED and order[0] < JUMP:  # the value is a forecast, so contempt is left out of it
        score += effort.contempt * max(0, FADE - root.patience + 1) // FADE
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
