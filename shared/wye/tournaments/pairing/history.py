"""What a pairing needs to know of the rounds so far."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wye.tournaments.model.standings import standings
from wye.tournaments.model.tournament import Tournament

Round = tuple[list[list[str]], list[str]]
"""The tables, each in the order of its seats, and the byes."""


class History:
    def __init__(self, tournament: Tournament) -> None:
        rows = [row for row in standings(tournament) if tournament.is_active(row.player)]
        self.ranked = [row.player for row in rows]
        """The active players, best first."""
        self.points = {row.player: row.points for row in rows}
        self.byes = Counter(player for paired in tournament.rounds for player in paired.byes)
        self.seats: defaultdict[str, list[int]] = defaultdict(list)
        """The seats that each has had, in order."""
        self.odd_tables = Counter[str]()
        """How often each has sat at a table that was not of the usual size."""
        self._company: defaultdict[str, list[str]] = defaultdict(list)
        usual = tournament.table_size
        for board in tournament.boards.values():
            present = board.present
            for player in present if len(present) > 1 else ():
                self._company[player] += present
                self.seats[player].append(board.players.index(player))
                self.odd_tables[player] += len(board.players) != usual

    def met(self, player: str) -> Counter[str]:
        """Count a player's meetings with each opponent."""
        return Counter(other for other in self._company[player] if other != player)

    def wish_to_start(self, player: str) -> int:
        """Return how strongly a player at two seats is due the first move. Below 0, it is the second."""
        seats = self.seats[player]
        return 2 * (2 * sum(seats) - len(seats)) + (2 * seats[-1] - 1) if seats else 0

    def in_seats(self, pair: Sequence[str], lot: int) -> list[str]:
        """Give the first move to whichever of two is more due it, or else by `lot`."""
        return sorted(reversed(pair) if lot % 2 else pair, key=self.wish_to_start, reverse=True)
