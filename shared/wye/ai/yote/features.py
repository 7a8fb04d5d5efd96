"""What the network of `wye.ai.network` is shown of a Yoté position. "Own" is the side to act.

A square has one row of weights for what fills its row of the board, and one for its column. Counts of
pieces and of squares choose the second layer's biases.
"""

from itertools import product
from pathlib import Path

from wye.ai import network
from wye.ai.network import ONE, WIDTH, Weights
from wye.games.yote.board import COLUMNS, PIECES, ROWS

FOLDER = Path(__file__).with_name("networks")

KINDS = EMPTY, OWN, OTHER = range(3)
ROW_PLACES, ROW_CASES = network.line_rows(len(KINDS), len(COLUMNS))
COLUMN_PLACES, COLUMN_CASES = network.line_rows(len(KINDS), len(ROWS))
ROW_KINDS, COLUMN_KINDS = len(ROW_CASES), len(COLUMN_CASES)
CASES = [(depth, *case) for cases in (ROW_CASES, COLUMN_CASES) for depth in range(3) for case in cases]
"""What the first layer's rows stand for: a line's distance from the edge, its filling, and a place on it."""

COUNTS = PIECES + 1
MOST = 11
"""A count of squares is cut off here."""
SQUARE_COUNTS = ("safe steps", "safe squares", "attacks", "forks", "victims")
TERMS = [
    *product(("pieces", "hands"), range(COUNTS), range(COUNTS)),
    # A count of squares has a table for each side, and for each of the four cases of who has pieces in hand.
    *product(SQUARE_COUNTS, range(8), range(MOST + 1)),
]
"""What the rows of biases stand for."""
HANDS_AT, STEPS_AT, SAFE_AT, ATTACKS_AT, FORKS_AT, VICTIMS_AT = (
    TERMS.index((name, 0, 0)) for name in ("hands", *SQUARE_COUNTS)
)
STAGES = list(product(range(4), range(4)))
"""What chooses the last layer: a quarter of the smaller side's pieces, and who has some in hand."""


def fillings(length: int) -> list[int]:
    """Return where each filling of a line starts in the table of its places, by `own | other << length`."""
    table = [0] * (1 << 2 * length)
    for number, line in enumerate(product((0, 1, 1 << length), repeat=length)):
        table[sum(owner << place for place, owner in enumerate(line))] = length * number
    return table


def path(preset: str) -> Path:
    """Return the file that tools/fit_yote.py writes."""
    return FOLDER / f"{preset}.msgpack"


def counting() -> Weights:
    """Return weights that only count: a piece is worth half a logit."""
    leads = [ONE * (own - other) // 2 if name == "pieces" else 0 for name, own, other in TERMS]
    first, second = network.first_unit([0] * len(CASES)), network.first_unit([0] * len(KINDS) * WIDTH)
    return Weights(0, first, second, network.first_unit(leads), network.first_unit([ONE] * len(STAGES)))
