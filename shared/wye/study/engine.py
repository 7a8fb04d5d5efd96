"""Evaluating one position in a few looks, each deeper and at fewer actions than the last."""

import random
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wye import ai, games
from wye.ai.analysis import decide, weigh_best
from wye.study.model import Candidate, Evaluation

Looks = Sequence[tuple[int, int, float]]
"""Each look's level, how many of the best actions so far it weighs, and its seconds. The first weighs all."""

_CANDIDATES = 3
_LINE_LEVEL, _LINE_LENGTH, _LINE_SECONDS = 7, 5, 0.05


class Work(Struct, frozen=True):
    """A position as its seat sees it, and how far its evaluation has come."""

    game: str
    rules: int | None
    options: dict[str, bool | int | str]
    board: dict[str, Any]
    action: str | None
    """An action to be judged beside the best."""
    looks: int = 0
    values: dict[str, float] = {}

    @classmethod
    def of(cls, state: games.State, seat: int, action: str | None) -> "Work":
        return cls(state.game, state.rules_version, dict(state.options), state.view(seat), action)


def look_again(work: Work, evaluation_id: str, looks: Looks) -> tuple[Work, Evaluation]:
    state = games.get(work.game, work.rules).from_view(work.options, work.board, random.Random(0))
    (level, keep, seconds), also = looks[work.looks], [work.action] if work.action else []
    if work.looks:
        values = weigh_best(state, work.values, keep, also, level, seconds, 0)
    else:
        values = ai.advise(state, level, seconds, 0, weigh=True).values
    work = replace(work, looks=work.looks + 1, values=dict(values))
    is_done = work.looks == len(looks)
    line_level = min(level, _LINE_LEVEL if is_done else _LINE_LEVEL - 1)
    candidates = [
        Candidate(action, state.describe(action), round(value, 3), _line(state, action, line_level))
        for action, value in list(values.items())[:_CANDIDATES]
    ]
    verdict = decide(0, state, work.action, values) if is_done and work.action else None
    progress = round(work.looks / len(looks), 2)
    return work, Evaluation(evaluation_id, "done" if is_done else "pending", progress, candidates, verdict)


def _line(start: games.State, action: str, level: int) -> list[str]:
    """Play on after an action, until chance or a seat with hidden cards is to act."""
    state, line = start.apply(action), list[str]()
    seats = [start.to_act] if games.get(start.game).has_chance else range(len(start.scores))
    while state.to_act in seats and len(line) < _LINE_LENGTH:
        line.append(ai.advise(state, level, _LINE_SECONDS, 0).action)
        state = state.apply(line[-1])
    return line
