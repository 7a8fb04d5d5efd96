"""How strong each level is. `python -m tests.benchmarks.ladder` measures it."""

import math
from typing import NamedTuple

from wye.ai.advice import LEVELS

SCORES = {
    "yinsh": ((0.332, 400), (0.775, 400), (0.775, 400), (0.808, 400)),
    "yote": ((0.378, 400), (0.71, 400), (0.78, 400), (0.79, 400), (0.93, 100), (0.965, 100), (0.955, 100)),
    "yspahan": ((0.43, 200), (0.745, 200)),
}
"""What each level scores against the one below, and level 1 against the `scorer` baseline, in so many games."""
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
    for level, (score, games) in enumerate(SCORES.get(game, ()), LEVELS[0]):
        share = (score * games + 0.5) / (games + 1)  # one imagined draw keeps a clean sweep's lead finite
        rating += 400 * math.log10(share / (1 - share))
        found.append(Rung(level, score, games, round(rating)))
    return found


def fitting_level(game: str, rating: float) -> int:
    """Return the level whose rating is nearest."""
    gaps = [(abs(rung.rating - rating), rung.level) for rung in rungs(game)]
    return min(gaps)[1] if gaps else USUAL_LEVEL
