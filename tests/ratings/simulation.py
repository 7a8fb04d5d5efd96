"""Compares the versions of the rating model on simulated players: python -m tests.ratings.simulation"""

import itertools
import math
import random

from wye.core.clock import DAY
from wye.ratings import model as rating
from wye.storage.transaction import Transaction


class Pool:
    def __init__(self, version):
        self.tables, self.version = Transaction(None), version

    def standing(self, player):
        return rating.standing(self.tables, player)

    def count(self, players, places, at, turns=None):
        before = list(map(self.standing, players))
        weighing = rating.weigh(self.tables, players, at, turns) if self.version == 2 else None
        changes = tuple(map(rating.Change, players, before, rating.rate(before, places, weighing)))
        fields = ("match", at, "line", changes, False)
        rating.evolve(self.tables, rating.Weighed(*fields, weighing) if weighing else rating.Rated(*fields))

    def chance(self, player, other):
        own, theirs = self.standing(player), self.standing(other)
        spread = math.sqrt(own.deviation**2 + theirs.deviation**2 + 2 * 125**2)
        return 1 / (1 + math.exp((theirs.mu - own.mu) / 1000 / spread))


def predictions(version, people, seats, matches, seed):
    """Return the log loss and the share of right calls over a year, for each pair that did not tie."""
    rng, pool, losses = random.Random(seed), Pool(version), []
    skills = {str(number): rng.gauss(0, 250) for number in range(people)}
    for number in range(matches):
        players = rng.sample(sorted(skills), seats)
        for player in players:
            skills[player] += rng.gauss(0, 8)
        # Rounding the scores makes some of them tie.
        scores = [round(rng.gauss(skills[player], 210) / 60) for player in players]
        for one, other in itertools.permutations(range(seats), 2):
            if scores[one] > scores[other]:
                losses.append(-math.log(pool.chance(players[one], players[other])))
        places = [1 + sum(other > own for other in scores) for own in scores]
        pool.count(players, places, DAY + number * 365 * DAY // matches)
    right = sum(1 if loss < math.log(2) else 0.5 * (loss == math.log(2)) for loss in losses)
    return sum(losses) / len(losses), right / len(losses)


def collusion(version, matches, days, turns):
    """Return the standing of a new player to whom another gives up every match."""
    pool = Pool(version)
    for number in range(matches):
        pool.count(["winner", "loser"], [1, 2], DAY + number * days * DAY // matches, turns)
    return pool.standing("winner")


if __name__ == "__main__":
    for field in [(200, 2, 6000), (200, 3, 4000), (200, 4, 3000), (8, 2, 1000), (8, 4, 500)]:
        for version in (1, 2):
            runs = [predictions(version, *field, seed) for seed in range(10)]
            loss, right = (sum(column) / len(runs) for column in zip(*runs, strict=True))
            print(f"players, seats, matches {field}, version {version}: loss {loss:.4f}, right {right:.1%}")
    for series in [(30, 1, 2), (30, 1, 10), (1000, 1, 10), (156, 365, 10)]:
        for version in (1, 2):
            one = collusion(version, *series)
            print(f"matches, days, turns {series}, version {version}: {one.rating} ± {one.deviation}")
