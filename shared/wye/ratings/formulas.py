"""The arithmetic of each version of the rating model, after Weng and Lin (JMLR 12, 2011).

An audit works every stored change out again, so a version never changes, and none depends on a library.
"""

import math
from collections.abc import Sequence

Belief = tuple[float, float]
"""A rating and its deviation."""

# On this scale, as with Elo, 200 points are about three wins in four.
START, SIGMA = 1500, 350
_BETA, _TAU = 125, 10
_DRIFT_A_DAY = 8
"""It makes a settled rating provisional again after about a year away."""
_LEAST_SHRINK = 0.0001
FULL_TURNS, FULL_MEETINGS = 10, 3


def plackett_luce(before: Sequence[Belief], places: Sequence[int]) -> list[Belief]:
    """Rate a match by version 1, which is openskill 6.2's model with a gamma of 1."""
    variances = [sigma**2 + _TAU**2 for _, sigma in before]
    spread = math.sqrt(sum(variance + _BETA**2 for variance in variances))
    powers = [math.exp(mu / spread) for mu, _ in before]
    behind = [sum(one for one, other in zip(powers, places, strict=True) if other >= own) for own in places]
    after = []
    for seat, (mu, _) in enumerate(before):
        surprise = information = 0.0
        for other, place in enumerate(places):
            if place <= places[seat]:
                chance, sharing = powers[seat] / behind[other], places.count(place)
                surprise += ((other == seat) - chance) / sharing
                information += chance * (1 - chance) / sharing
        after.append(_updated(mu, variances[seat], surprise / spread, information / spread**2))
    return after


def bradley_terry(
    before: Sequence[Belief],
    places: Sequence[int],
    days_away: Sequence[int],
    weights: Sequence[Sequence[float]],
) -> list[Belief]:
    """Rate a match by version 2, as a win, draw or loss against each other seat, with each pair's weight."""
    variances = [
        min(sigma**2 + _DRIFT_A_DAY**2 * days + _TAU**2 * sum(own) / (len(own) - 1), SIGMA**2)
        for (_, sigma), days, own in zip(before, days_away, weights, strict=True)
    ]
    after = []
    for seat, (mu, _) in enumerate(before):
        surprise = information = 0.0
        for other, (their_mu, _) in enumerate(before):
            spread = math.sqrt(variances[seat] + variances[other] + 2 * _BETA**2)
            chance = 1 / (1 + math.exp((their_mu - mu) / spread))
            score = 0.5 if places[seat] == places[other] else places[seat] < places[other]
            # The pairs of one table are not independent, so together they count for less.
            weight = weights[seat][other] * 2 / len(before)
            surprise += weight * (score - chance) / spread
            information += weight * chance * (1 - chance) / spread**2
        after.append(_updated(mu, variances[seat], surprise, information))
    return after


def weight(turns: float | None, meetings: int) -> float:
    """Weigh a result that was given up after so many `turns` each, between players who have lately met."""
    played = 1 if turns is None else min(1, turns / FULL_TURNS)
    return (played * min(1, FULL_MEETINGS / (meetings + 1))) ** 2


def _updated(mu: float, variance: float, surprise: float, information: float) -> Belief:
    return mu + variance * surprise, math.sqrt(variance * max(1 - variance * information, _LEAST_SHRINK))
