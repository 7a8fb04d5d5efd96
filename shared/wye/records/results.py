"""Matches as a CSV file for a spreadsheet: one row a match, with each seat's name, score and place."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from wye import games
from wye.matches.model.view import SeatView, View

_SEATS = max(count for name in games.names() for count in games.get(name).seat_counts)
_OF_MATCH = ("match", "created", "game", "status", "rated", "void", "end_reason")
_OF_SEAT = ("name", "player", "score", "place", "rating_change")
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001


def lines(views: Iterable[View]) -> Iterator[str]:
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    yield "\ufeff" + _line(
        [*_OF_MATCH, *(f"{name}_{seat + 1}" for seat in range(_SEATS) for name in _OF_SEAT)]
    )
    for view in views:
        created = datetime.fromtimestamp(view.created_at // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        row: list[object] = [view.id, created, view.game, view.status, view.rated, view.void, view.end_reason]
        for index, seat in enumerate(view.seats):
            place = view.places[index] if view.places else None
            row += [_name(seat), seat.player, view.scores[index], place, seat.rating_change]
        yield _line(row + [None] * len(_OF_SEAT) * (_SEATS - len(view.seats)))


def _name(seat: SeatView) -> str | None:
    """Return who sat in a seat, with an apostrophe before a name that a spreadsheet would run."""
    name = f"AI level {seat.level}" if seat.kind == "ai" else seat.name
    return f"'{name}" if name and name.lstrip().startswith(_FORMULA_STARTS) else name


def _line(cells: Iterable[object]) -> str:
    # Text is quoted, since some spreadsheets would split a name at a semicolon.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()
