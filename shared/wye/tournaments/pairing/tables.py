"""Seating tables of three and four. No quick method is exact, so a bounded search swaps players about."""

import itertools
import random
from collections.abc import Mapping, Sequence

from wye.tournaments.model.terms import table_sizes
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.pairing.history import History, Round

REPEAT = 10**7
"""The cost of one repeated meeting, which outweighs any difference of scores."""
_ODD_TABLE = 1000
"""The cost for each earlier time at a table of the other size. A gap of 1.5 points costs as much."""
_REACH = 32
"""How many places up or down the order a swap looks."""
_STEPS_FOR_A_PLAYER, _MAX_STEPS = 20, 1500
_RESTING_STEPS = 3
"""A player who has been moved stays put for a few steps, or the search would undo its last swap."""


def swiss_round(tournament: Tournament, history: History) -> Round:
    rng = random.Random(f"{tournament.id} {len(tournament.rounds)}")
    players = rng.sample(history.ranked, len(history.ranked))
    players.sort(key=history.points.__getitem__, reverse=True)
    sizes = table_sizes(tournament.terms, len(players))
    byes = [min(reversed(players), key=history.byes.__getitem__)] if sum(sizes) < len(players) else []
    players = [player for player in players if player not in byes]
    clashes = {one: {other: REPEAT * times for other, times in history.met(one).items()} for one in players}
    return seat(tournament, history, players, clashes), byes


def seat(
    tournament: Tournament, history: History, players: Sequence[str], clashes: Mapping[str, Mapping[str, int]]
) -> list[list[str]]:
    """Divide players, given in order of score, into tables. `clashes` holds what each meeting would cost."""
    rng = random.Random(f"{tournament.id} {len(tournament.rounds)} tables")
    search = _Search(tournament, history, players, clashes)
    search.remove_clashes(rng)
    search.polish()
    tables = sorted(map(sorted, search.tables))
    return [_in_seats(history, rng.sample([players[one] for one in table], len(table))) for table in tables]


def _in_seats(history: History, table: list[str]) -> list[str]:
    """Order a table so that each has a seat that they have had least, and those who sat late sit early."""

    def cost(player: str, seat: int) -> int:
        had = history.seats[player]
        return 1000 * had.count(seat) ** 2 + seat * (2 * sum(had) - 3 * len(had))

    costs = [[cost(player, seat) for seat in range(len(table))] for player in table]
    orders = itertools.permutations(range(len(table)))
    best = min(orders, key=lambda order: sum(costs[one][seat] for seat, one in enumerate(order)))
    return [table[one] for one in best]


class _Search:
    """Tables of players by their index."""

    def __init__(
        self,
        tournament: Tournament,
        history: History,
        players: Sequence[str],
        clashes: Mapping[str, Mapping[str, int]],
    ) -> None:
        index, rest = {player: one for one, player in enumerate(players)}, iter(range(len(players)))
        self._clashes = [
            {index[other]: cost for other, cost in clashes[player].items() if other in index}
            for player in players
        ]
        self._points = [history.points[player] for player in players]
        self._odd = [_ODD_TABLE * history.odd_tables[player] for player in players]
        self._usual = tournament.table_size
        self._adopt(
            [list(itertools.islice(rest, size)) for size in table_sizes(tournament.terms, len(players))]
        )

    def remove_clashes(self, rng: random.Random) -> None:
        """Move players who clash, even for the worse, and keep the best seating that is seen."""
        count = len(self._points)
        clashing, moved_at = set(filter(self._is_clashing, range(count))), [-_RESTING_STEPS] * count
        best, lowest, total = None, 0, 0
        for step in range(min(_STEPS_FOR_A_PLAYER * count, _MAX_STEPS) if len(self.tables) > 1 else 0):
            if not clashing:
                break
            one = rng.choice(sorted(clashing))
            others = [other for other in self._near(one, _REACH) if step - moved_at[other] >= _RESTING_STEPS]
            if not others:
                continue
            change, _, other = min((self._change(one, other), rng.random(), other) for other in others)
            if change > 0 and best is None:
                best = [table.copy() for table in self.tables]
            self._swap(one, other)
            moved_at[one] = moved_at[other] = step
            if (total := total + change) <= lowest:
                best, lowest = None, total
            for player in (*self._table_of[one], *self._table_of[other]):
                (clashing.add if self._is_clashing(player) else clashing.discard)(player)
        self._adopt(best or self.tables)

    def polish(self) -> None:
        """Make the swaps that lower the cost, for those who sit with other scores or at an odd table."""
        for one in range(len(self._points)):
            if self._cost(one, self._table_of[one], one):
                reach = _REACH if len(self._points) <= 8 * _REACH else 4
                changes = ((self._change(one, other), other) for other in self._near(one, reach))
                change, other = min(changes, default=(0, one))
                if change < 0:
                    self._swap(one, other)

    def _adopt(self, tables: list[list[int]]) -> None:
        self.tables = tables
        self._table_of = {one: table for table in tables for one in table}

    def _near(self, one: int, reach: int) -> list[int]:
        others = range(max(0, one - reach), min(len(self._points), one + reach + 1))
        return [other for other in others if other not in self._table_of[one]]

    def _is_clashing(self, one: int) -> bool:
        return any(self._clashes[one].get(other, 0) >= REPEAT for other in self._table_of[one])

    def _cost(self, one: int, table: list[int], instead_of: int) -> int:
        points, clashes = self._points, self._clashes[one]
        cost = 0 if len(table) == self._usual else self._odd[one]
        for other in table:
            if other != instead_of:
                cost += clashes.get(other, 0) + (points[one] - points[other]) ** 2
        return cost

    def _change(self, one: int, other: int) -> int:
        here, there = self._table_of[one], self._table_of[other]
        after = self._cost(one, there, other) + self._cost(other, here, one)
        return after - self._cost(one, here, one) - self._cost(other, there, other)

    def _swap(self, one: int, other: int) -> None:
        here, there = self._table_of[one], self._table_of[other]
        here[here.index(one)], there[there.index(other)] = other, one
        self._table_of[one], self._table_of[other] = there, here
