"""What each level may spend, and the way from the plain rules to the kernels and back."""

import math
import random
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from wye.ai.advice import Advice, Search, best_of
from wye.ai.yinsh import features, lines
from wye.ai.yinsh.kernel_board import COMPILED, Position
from wye.ai.yinsh.kernel_judge import Judge, pack
from wye.ai.yinsh.kernel_search import MAX_DEPTH, Searcher
from wye.games import State
from wye.games.yinsh.state import YinshState


class Effort(NamedTuple):
    nodes: int
    depth: int
    whim: float
    """The spread, in logits, of a random bonus for each action. Bad actions stay rare, and good ones vary."""


EFFORTS = {
    1: Effort(200, 1, 0.9),
    2: Effort(200, 1, 0.3),
    3: Effort(1_000, 2, 0.2),
    4: Effort(3_000, 3, 0.1),
    5: Effort(10_000, MAX_DEPTH, 0.04),
    6: Effort(50_000, MAX_DEPTH, 0.02),
    7: Effort(300_000, MAX_DEPTH, 0.01),
    8: Effort(1_800_000, MAX_DEPTH, 0.005),
}
UNCOMPILED_NODES = 8_000
"""About a second of plain Python."""
PLACING_DEPTH, PLACING_WHIM = 3, 0.004
"""Placing has no tactics to look for and its scores lie close, but no two games should open alike."""
CONFIDENCE = 1.0


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    return _advise(features.fitted, state, level, seconds, seed)


def _advise(
    weights: Callable[[], features.Weights], state: State, level: int, seconds: float | None, seed: int
) -> Advice:
    position, effort = _position_of(state), _effort(level)
    action, score, nodes = think(position, Judge(*_packed(weights)), effort, random.Random(seed), seconds)
    return Advice(lines.spell(action, position.phase), expectation(score), nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    position, (nodes, depth, _) = _position_of(state), _effort(level)
    if position.phase == lines.PLACE:
        depth = min(depth, PLACING_DEPTH)
    codes = {lines.spell(code, position.phase): code for code in position.legal_actions()}
    searcher = Searcher(Judge(*_packed(features.fitted)), nodes, math.inf if seconds is None else seconds)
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
    nodes, depth, whim = effort
    if position.phase == lines.PLACE:
        depth, whim = min(depth, PLACING_DEPTH), whim / 10 + PLACING_WHIM
    actions = position.legal_actions()
    if not actions:
        raise ValueError("the game is over")
    # The difference of two draws is bounded, so no whim is ever absurd. Its variance is 1/6.
    scale = whim * features.LOGIT * math.sqrt(6)
    whims = [round(scale * (rng.random() - rng.random())) for _ in actions]
    searcher = Searcher(judge, nodes, math.inf if seconds is None else seconds)
    return *searcher.run(position, actions, whims, depth), searcher.nodes


def expectation(score: int) -> float:
    """The share of the point that a score is worth, with a draw as a half."""
    return 1 / (1 + math.exp(-CONFIDENCE * score / features.LOGIT))


@cache
def _packed(weights: Callable[[], features.Weights]) -> tuple["array[int]", "array[int]"]:
    return pack(weights())


BASELINES: Mapping[str, Search] = {"markers": partial(_advise, features.counting)}
"""The same search without the fitted evaluation."""
