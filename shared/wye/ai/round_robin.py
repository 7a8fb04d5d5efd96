"""A run of the arena: a contest for each table that its players can form."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import comb
from pathlib import Path

from msgspec.structs import replace

from wye import games
from wye.ai import arena
from wye.ai.arena import Contest, Result
from wye.ai.entrants import Entrant

MAX_FORFEITS = 5
"""In a row. The player is then withdrawn, since one that always hangs would hold up the run for hours."""


class RoundRobin:
    """Plays `games_each` games at each table. As many players as seats make one table, which is `field`."""

    def __init__(self, field: Contest, games_each: int) -> None:
        self.field, self._games_each = field, games_each
        self.seats = games.get(field.game).seat_count(field.options)
        self.tables = comb(len(field.entrants), self.seats)
        self.total = self.tables * games_each
        [(commonest, copies)] = Counter(field.entrants).most_common(1)
        if self.tables > 1 and copies > 1:
            raise ValueError(f"a round robin takes each player once, and {commonest} is named {copies} times")
        self.results: dict[tuple[tuple[Entrant, ...], int], Result] = {}
        self.withdrawn: list[Entrant] = []
        self._forfeits: Counter[Entrant] = Counter()

    def resume(self, path: Path) -> None:
        """Count the games of these tables that a results file holds."""
        for result in arena.read(path):
            table, field = result.contest.entrants, iter(self.field.entrants)
            is_table = all(entrant in field for entrant in table)  # It must keep the field's order.
            if is_table and result.number < self._games_each and arena.counts(result, self._contest(table)):
                self.results[table, result.number] = result

    def missing(self) -> Iterator[tuple[Contest, int]]:
        """Yield the games to play, a round of each table at a time, so that a run cut short is even."""
        for first in range(0, self._games_each, self.seats):
            for table in combinations(self.field.entrants, self.seats):
                for number in range(first, min(first + self.seats, self._games_each)):
                    if (table, number) not in self.results and set(table).isdisjoint(self.withdrawn):
                        yield self._contest(table), number

    def add(self, result: Result) -> None:
        table = result.contest.entrants
        self.results[table, result.number] = result
        at_fault = {table[place] for place in result.forfeits}
        for entrant in dict.fromkeys(table):
            self._forfeits[entrant] = self._forfeits[entrant] + 1 if entrant in at_fault else 0
            if self._forfeits[entrant] >= MAX_FORFEITS and entrant not in self.withdrawn:
                self.withdrawn.append(entrant)

    def _contest(self, table: tuple[Entrant, ...]) -> Contest:
        return replace(self.field, entrants=table)
