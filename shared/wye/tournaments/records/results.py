"""A tournament's standings as a CSV file for a spreadsheet, with each round's points and opponents."""

from collections.abc import Iterator

from wye.records.results import BYTE_ORDER_MARK, as_text, line_of
from wye.tournaments.model.view import TournamentRound, TournamentView

_COLUMNS = ("rank", "name", "player", "points", "buchholz", "sonneborn_berger", "played", "status")
_OF_ROUND = ("points", "opponents", "match")

_Cells = tuple[float | None, str | None, str | None]


def lines(view: TournamentView) -> Iterator[str]:
    # An arena pairs at thousands of moments, which are no use as columns.
    rounds = [] if view.format == "arena" else view.rounds
    cells = list(map(_cells, rounds))
    yield BYTE_ORDER_MARK + line_of(
        [*_COLUMNS, *(f"{name}_{one.number}" for one in rounds for name in _OF_ROUND)]
    )
    for row in view.standings:
        own = [as_text(row.name) if name == "name" else getattr(row, name) for name in _COLUMNS]
        yield line_of([*own, *(cell for one in cells for cell in one.get(row.player, (None, None, None)))])


def _cells(played: TournamentRound) -> dict[str, _Cells]:
    cells: dict[str, _Cells] = dict.fromkeys(played.byes, (1.0, "bye", None))
    for board in played.boards:
        for seat in board.seats:
            others = ", ".join(other.name or other.player for other in board.seats if other is not seat)
            cells[seat.player] = (seat.points, as_text(others), board.match)
    return cells
