"""Matches as a CSV file for a spreadsheet: one row a match, with each seat's name, score and place."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from wye import games
from wye.matches.model.view import SeatView, View

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read a file as UTF-8."""
_SEATS = max(count for name in games.names() for count in games.get(name).seat_counts)
_OF_MATCH = ("match", "created", "game", "status", "rated", "void", "end_reason")
_OF_SEAT = ("name", "player", "score", "place", "rating_change")
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")  # noqa: RUF001
"""Where a formula would begin. A spreadsheet that splits only at semicolons does so inside quotes too."""


def lines(views: Iterable[View]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + line_of(
        [*_OF_MATCH, *(f"{name}_{seat + 1}" for seat in range(_SEATS) for name in _OF_SEAT)]
    )
    for view in views:
        created = datetime.fromtimestamp(view.created_at // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        row: list[object] = [view.id, created, view.game, view.status, view.rated, view.void, view.end_reason]
        for index, seat in enumerate(view.seats):
            place = view.places[index] if view.places else None
            row += [_name(seat), seat.player, view.scores[index], place, seat.rating_change]
        yield line_of(row + [None] * len(_OF_SEAT) * (_SEATS - len(view.seats)))


def _name(seat: SeatView) -> str | None:
    return as_text(f"AI level {seat.level}" if seat.kind == "ai" else seat.name)


def as_text(name: str | None) -> str | None:
    """Put an apostrophe before whatever a spreadsheet would run."""
    return name and _FORMULA.sub("'", name)


def line_of(cells: Iterable[object]) -> str:
    # Text is quoted, since some spreadsheets would split a name at a semicolon.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()
