# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""How well a seat stands between two turns, in points."""

from collections.abc import Sequence

from wye.ai.yspahan.codes import OVER
from wye.ai.yspahan.facts import CEILING, FACTS, FIRST_SCALE, NARROW, SECOND_SCALE, WIDTH
from wye.ai.yspahan.kernel_facts import Observer
from wye.ai.yspahan.kernel_rules import Position

FACT_COUNT = len(FACTS)
HIGHEST = [fact.size - 1 for fact in FACTS]
FIRST_ROWS = [sum(fact.size for fact in FACTS[:n]) for n in range(FACT_COUNT)]


class Judge:
    def lead(self, position: Position, seat: int) -> float:
        """The seat's final score, less the mean of the others'. This judge counts only what is scored."""
        total = 0
        for other in range(position.players):
            total += position.points[other]
        return (position.players * position.points[seat] - total) / (position.players - 1.0)


class Network:
    """Weights, which judges share. `first` has a row for each value of each fact."""

    def __init__(
        self, first: Sequence[int], second: Sequence[int], biases: Sequence[int], last: Sequence[float]
    ) -> None:
        self.first = list(first)
        self.second = list(second)
        self.biases = list(biases)
        self.last = list(last)


class Fitted(Judge):
    """Counts what the week would score now, and asks a network what the rest of the game will add."""

    def __init__(self, network: Network) -> None:
        self.network, self.observer = network, Observer()
        self.foresight, self.standing = 1.0, 0.0
        # For each seat, the facts of the last position judged for it, and their first layer.
        self.known = [0 for _ in range(4 * FACT_COUNT)]
        self.sums = [0] * 512
        for fact in range(FACT_COUNT):
            for unit in range(4 * WIDTH):
                self.sums[unit] += self.network.first[FIRST_ROWS[fact] * WIDTH + unit % WIDTH]
        self.active = [0] * 128
        self.changed = [0 for _ in FACTS]

    def lead(self, position: Position, seat: int) -> float:
        self.standing = Judge.lead(self, position, seat)
        if position.step == OVER:
            return self.standing
        self.observer.observe(position, seat)
        self.standing += self.observer.standing
        self.update(seat)
        return self.standing + self.foresight * self.outlook(seat)

    def update(self, seat: int) -> None:
        first, sums, facts, known = self.network.first, self.sums, self.observer.facts, self.known
        changes, offset = 0, seat * FACT_COUNT
        for fact in range(FACT_COUNT):  # without a branch, which the processor could not predict
            self.changed[changes] = fact
            changes += facts[fact] != known[offset + fact]
        for change in range(changes):
            fact = self.changed[change]
            old = (FIRST_ROWS[fact] + min(known[offset + fact], HIGHEST[fact])) * WIDTH
            new = (FIRST_ROWS[fact] + min(facts[fact], HIGHEST[fact])) * WIDTH
            known[offset + fact] = facts[fact]
            for unit in range(128):  # a literal WIDTH lets the C compiler unroll these loops
                sums[128 * seat + unit] += first[new + unit] - first[old + unit]

    def outlook(self, seat: int) -> float:
        second, sums, active, floor, ceiling = self.network.second, self.sums, self.active, 0, CEILING
        for unit in range(128):
            active[unit] = min(max(sums[128 * seat + unit], floor), ceiling)
        points = 0.0
        for upper in range(NARROW):
            total = self.network.biases[upper]
            for unit in range(128):
                total += active[unit] * second[128 * upper + unit]
            points += max(total, 0) * self.network.last[upper]
        return points / (FIRST_SCALE * SECOND_SCALE)

    def observed(self) -> bytes:
        """The facts of the last position judged, for fitting."""
        facts = bytearray(FACT_COUNT)
        for fact in range(FACT_COUNT):
            facts[fact] = min(self.observer.facts[fact], HIGHEST[fact])
        return bytes(facts)
