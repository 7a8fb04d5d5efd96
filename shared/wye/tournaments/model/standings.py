"""Points, tie-breaks and ranks. Sums are whole numbers of small units, so that ties are exact."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from wye.tournaments.model.tournament import Board, Tournament

POINT = 12
"""The units in a point, which any share of any table's places divides."""
TIE_BREAK = POINT * POINT
"""The units in one point of a tie-break."""


class Row(NamedTuple):
    player: str
    rank: int
    points: int
    buchholz: int
    sonneborn_berger: int
    played: int


def points_at(board: Board) -> tuple[int, ...]:
    """Return what each seat has scored at a board, or nothing if it has no places."""
    return tuple(map(sum, _shares(board.places, board.no_shows)))


def standings(tournament: Tournament) -> list[Row]:
    """Rank the entrants. Those who are level on everything share a rank, and removed players come last."""
    points, played = Counter[str](), Counter[str]()
    decided = [(board, _shares(board.places, board.no_shows)) for board in tournament.boards.values()]
    for board, shares in decided:
        for player, own in zip(board.players, shares, strict=False):
            points[player] += sum(own)
            played[player] += 1
    for paired in tournament.rounds:
        for player in paired.byes:
            points[player] += POINT

    buchholz, berger = Counter[str](), Counter[str]()
    for board, shares in decided:
        theirs, weight = [points[player] for player in board.players], POINT // (len(board.players) - 1)
        for player, own in zip(board.players, shares, strict=False):
            buchholz[player] += weight * (sum(theirs) - points[player])
            berger[player] += sum(map(int.__mul__, own, theirs))

    # In a round robin everybody has the same opponents, and in an arena Buchholz would reward mere haste.
    uses_buchholz = tournament.terms.format == "swiss"
    merit = {
        one: (one not in tournament.removed, points[one], uses_buchholz * buchholz[one], berger[one])
        for one in tournament.seeds
    }
    rows: list[Row] = []
    for place, one in enumerate(sorted(merit, key=merit.__getitem__, reverse=True), 1):
        rank = rows[-1].rank if rows and merit[rows[-1].player] == merit[one] else place
        rows.append(Row(one, rank, points[one], buchholz[one], berger[one], played[one]))
    return rows


def decimal(units: int, in_one: int) -> str:
    """Write a score with at most three decimal places, rounding a half to the even digit."""
    whole, rest = divmod(round(Fraction(1000 * units, in_one)), 1000)
    return f"{whole}.{rest:03}".rstrip("0").rstrip(".")


@lru_cache(maxsize=1024)
def _shares(places: tuple[int, ...], no_shows: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Return what each seat takes from each other: its part of a point if ahead, or half if level."""

    def share(own: int, other: int) -> int:
        if own == other or own in no_shows:
            return 0
        halves = 1 + (places[own] < places[other]) - (places[own] > places[other])
        return (2 if other in no_shows else halves) * POINT // (2 * (len(places) - 1))

    seats = range(len(places))
    return tuple(tuple(share(own, other) for other in seats) for own in seats)
