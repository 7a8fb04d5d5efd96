"""Yoté as numbers, for programs that learn. Trained models depend on every position in these lists."""

from wye.games.contract import Board
from wye.games.features import one_hot, share
from wye.games.options import Options
from wye.games.yote.board import COLUMNS, MOVES, PIECES, ROWS

ACTIONS = tuple(sorted(MOVES))

_GRID = [column + row for row in reversed(ROWS) for column in COLUMNS]


def observe(options: Options, board: Board, seat: int) -> list[float]:
    """Three planes of 5 rows by 6 columns, and then the counts. The seat's own pieces come first."""
    sides, squares, limit = (seat, 1 - seat), "".join(board["rows"]), int(options["no_progress_limit"])
    return [
        *(cell for side in sides for cell in one_hot("BW"[side], squares)),
        *one_hot(board["jumper"], _GRID),
        *one_hot(board["phase"], ("move", "chain", "huff")),
        float(board["seat"] == seat),
        *(share(board["hands"][side], PIECES) for side in sides),
        share(board["huffs"], PIECES),
        share(board["quiet"], limit) if limit else 0.0,
    ]
