"""YINSH as numbers, for programs that learn. Trained models depend on every position in these lists."""

from wye.games.contract import Board
from wye.games.features import many_hot, one_hot, share
from wye.games.options import Options
from wye.games.yinsh.board import COLUMNS, MOVES, POINTS, ROWS
from wye.games.yinsh.state import MARKERS

ACTIONS = tuple(sorted([*POINTS, *MOVES, *ROWS, *(f"x{point}" for point in POINTS), "pass"]))

_GRID = [f"{column}{number}" for column in COLUMNS for number in range(1, len(COLUMNS) + 1)]


def observe(options: Options, board: Board, seat: int) -> list[float]:
    """Five planes of 11 columns by 11 numbers, and then the counts. The seat's own pieces come first."""
    sides = (seat, 1 - seat)
    planes = [set(board[pieces][side]) for pieces in ("rings", "markers") for side in sides]
    return [
        *(cell for plane in (*planes, set(POINTS)) for cell in many_hot(plane, _GRID)),
        *one_hot(board["phase"], ("place", "move", "remove_row", "remove_ring")),
        float(board["to_act"] == seat),
        float(board["mover"] == seat),
        *(share(board["removed"][side], board["target"]) for side in sides),
        share(board["pool"], MARKERS),
    ]
