"""How strong each level is. `python -m tests.benchmarks.ladder` measures it."""

import math
from typing import NamedTuple

from wye.ai.advice import LEVELS

SCORES = {
    "yinsh": (0.332, 0.775, 0.775, 0.808, 0.965, 0.945, 0.985, 0.91),
    "yote": (0.378, 0.71, 0.78, 0.79, 0.944, 0.968, 0.958, 0.755),
    "yspahan": (0.425, 0.747, 0.699, 0.675, 0.852, 0.8, 0.875, 0.635),
}
"""What each level scores against the one below, and level 1 against the `scorer` baseline."""
GAMES = {
    "yinsh": (400, 400, 400, 400, 400, 200, 200, 100),
    "yote": (400, 400, 400, 400, 400, 400, 200, 100),
    "yspahan": (400, 400, 400, 400, 200, 200, 200, 100),
}
"""How many games each score is from."""
USUAL_LEVEL = 3
"""What fits in a game whose levels have not been measured."""
SCORER_RATING = 1450
"""A little under a new player's, since that baseline errs about as much as a YINSH guest does."""


class Rung(NamedTuple):
    level: int
    score: float
    games: int
    rating: int


def rungs(game: str) -> list[Rung]:
    """Return each level with its score against the one below, and the rating that those scores add up to."""
    found, rating = [], float(SCORER_RATING)
    for level, score, games in zip(LEVELS, SCORES.get(game, ()), GAMES.get(game, ()), strict=False):
        share = (score * games + 0.5) / (games + 1)  # one imagined draw keeps a clean sweep's lead finite
        rating += 400 * math.log10(share / (1 - share))
        found.append(Rung(level, score, games, round(rating)))
    return found


def fitting_level(game: str, rating: float) -> int:
    """Return the level whose rating is nearest."""
    gaps = [(abs(rung.rating - rating), rung.level) for rung in rungs(game)]
    return min(gaps)[1] if gaps else USUAL_LEVEL
