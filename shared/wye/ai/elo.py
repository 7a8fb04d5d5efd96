"""Fits Elo ratings to the games of a round robin."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from wye.ai.arena import CONFIDENCE, Result, shares
from wye.ai.entrants import Entrant

_ELO = 400 / math.log(10)
_MAX_STEPS = 200


class Rating(NamedTuple):
    elo: float
    margin: float
    """Half the width of the interval."""


def ratings(entrants: Sequence[Entrant], results: Iterable[Result]) -> list[Rating]:
    """Return the most likely ratings, whose mean is 0, with margins from the likelihood's curvature.

    A player's share of a game is expected to be in proportion to 10 ** (elo / 400), which at two seats is
    Elo's formula. Each player gets one imagined draw, spread over the others, so that every rating is finite.
    """
    count, numbers = len(entrants), {entrant: number for number, entrant in enumerate(entrants)}
    points = np.full(count, 0.5)
    tables: dict[tuple[int, ...], float] = dict.fromkeys(combinations(range(count), 2), 1 / (count - 1))
    for result in results:
        table = tuple(numbers[entrant] for entrant in result.contest.entrants)
        tables[table] = tables.get(table, 0) + 1
        points[list(table)] += shares(result)
    strengths = np.zeros(count)
    for _ in range(_MAX_STEPS):  # Newton's method, in steps short enough not to overshoot.
        surplus, information = points.copy(), np.zeros((count, count))
        for table, played in tables.items():
            chances = np.exp(strengths[list(table)])
            chances /= chances.sum()
            surplus[list(table)] -= played * chances
            information[np.ix_(table, table)] += played * (np.diag(chances) - np.outer(chances, chances))
        # Only differences can be known, so the mean is pinned for the inversion.
        covariance = np.linalg.inv(information + 1 / count) - 1 / count
        step = covariance @ surplus
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    margins = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * np.sqrt(np.diag(covariance))
    return [
        Rating(float(_ELO * one), float(_ELO * margin))
        for one, margin in zip(strengths, margins, strict=True)
    ]
