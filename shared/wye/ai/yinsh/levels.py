"""What each level may spend, and the way from the plain rules to the kernels and back."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from wye.ai import scorer
from wye.ai.advice import Advice, Search, best_of
from wye.ai.network import LOGIT, Weights
from wye.ai.yinsh import features, lines
from wye.ai.yinsh.kernel_board import COMPILED, Position
from wye.ai.yinsh.kernel_judge import Judge, Network
from wye.ai.yinsh.kernel_search import MAX_DEPTH, Searcher
from wye.games import State
from wye.games.yinsh.state import YinshState


class Effort(NamedTuple):
    nodes: int
    depth: int
    whim: float
    """The spread, in logits, of a random bonus for each action. Bad actions stay rare, and good ones vary."""
    sight: float = 1.0
    """The share of its ring moves that it notices."""


EFFORTS = {
    1: Effort(200, 1, 0.4, sight=0.2),
    2: Effort(200, 1, 0.35, sight=0.31),
    3: Effort(200, 1, 0.3, sight=0.47),
    4: Effort(200, 1, 0.25, sight=0.7),
    5: Effort(1_000, 2, 0.17),
    6: Effort(2_000, MAX_DEPTH, 0.12),
    7: Effort(20_000, MAX_DEPTH, 0.02),
    8: Effort(1_100_000, MAX_DEPTH, 0.005),
}
UNCOMPILED_NODES = 1_200
"""About a second of plain Python."""
PLACING_DEPTH, PLACING_WHIM = 3, 0.004
"""Placing has no tactics to look for and its scores lie close, but no two games should open alike."""
CONFIDENCE = 1.3
"""How much surer a lead is in full games than in the fit's. See tests/benchmarks/yinsh_calibration.py."""


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    return _advise(features.fitted, state, level, seconds, seed)


def _advise(
    weights: Callable[[], Weights], state: State, level: int, seconds: float | None, seed: int
) -> Advice:
    position, effort = _position_of(state), _effort(level)
    action, score, nodes = think(position, Judge(_network(weights)), effort, random.Random(seed), seconds)
    return Advice(lines.spell(action, position.phase), expectation(score), nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    position, (nodes, depth, *_) = _position_of(state), _effort(level)
    if position.phase == lines.PLACE:
        depth = min(depth, PLACING_DEPTH)
    codes = {lines.spell(code, position.phase): code for code in position.legal_actions()}
    searcher = Searcher(Judge(_network(features.fitted)), nodes, math.inf if seconds is None else seconds)
    scores = searcher.weigh(position, [codes[action] for action in actions], depth)
    ranked = sorted(zip(actions, scores, strict=True), key=lambda pair: -pair[1])
    return best_of({action: expectation(score) for action, score in ranked}, searcher.nodes)


def _position_of(state: State) -> Position:
    assert isinstance(state, YinshState)
    position = Position()
    position.load(state)
    return position


def _effort(level: int) -> Effort:
    effort = EFFORTS[level]
    return effort if COMPILED else effort._replace(nodes=min(effort.nodes, UNCOMPILED_NODES))


def think(
    position: Position, judge: Judge, effort: Effort, rng: random.Random, seconds: float | None = None
) -> tuple[int, int, int]:
    """An action, its score and the nodes searched."""
    nodes, depth, whim, sight = effort
    if position.phase == lines.PLACE:
        depth, whim = min(depth, PLACING_DEPTH), whim / 10 + PLACING_WHIM
    actions = position.legal_actions()
    if not actions:
        raise ValueError("the game is over")
    if position.phase == lines.MOVE and sight < 1:
        actions = rng.sample(actions, math.ceil(sight * len(actions)))
    # The difference of two draws is bounded, so no whim is ever absurd. Its variance is 1/6.
    scale = whim * LOGIT * math.sqrt(6)
    whims = [round(scale * (rng.random() - rng.random())) for _ in actions]
    searcher = Searcher(judge, nodes, math.inf if seconds is None else seconds)
    return *searcher.run(position, actions, whims, depth), searcher.nodes


def expectation(score: int) -> float:
    """The share of the point that a score is worth, with a draw as a half."""
    return 1 / (1 + math.exp(-CONFIDENCE * score / LOGIT))


@cache
def _network(weights: Callable[[], Weights]) -> Network:
    return Network(weights())


def _tally(state: State, seat: int) -> int:
    """Return a seat's lead in rings, and after that in markers."""
    assert isinstance(state, YinshState)
    markers = state.markers[seat].bit_count() - state.markers[1 - seat].bit_count()
    return 1000 * (state.scores[seat] - state.scores[1 - seat]) + markers


BASELINES: Mapping[str, Search] = {
    "markers": partial(_advise, features.counting),  # the same search without the fitted network
    "scorer": partial(scorer.search, _tally),
}
