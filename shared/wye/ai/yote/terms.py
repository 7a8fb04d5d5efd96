"""The tables that the evaluation adds up, and their weights. tools/fit_yote.py writes weights.json."""

import json
from importlib.resources import files
from itertools import accumulate, product

from wye.games.yote.board import COLUMNS, PIECES, ROWS

COUNTS = PIECES + 1
MOST = 11
"""A count of squares is cut off here."""


def _patterns(length: int) -> list[int]:
    """A number for each filling of a line, found at `mine | theirs << length`. Mirror images share one."""
    numbers: dict[tuple[int, ...], int] = {}
    table = [0] * (1 << 2 * length)
    for line in product((0, 1, 1 << length), repeat=length):
        index = sum(owner << place for place, owner in enumerate(line))
        table[index] = numbers.setdefault(min(line, line[::-1]), len(numbers))
    return table


ROW_PATTERNS, COLUMN_PATTERNS = _patterns(len(COLUMNS)), _patterns(len(ROWS))
ROW_KINDS, COLUMN_KINDS = max(ROW_PATTERNS) + 1, max(COLUMN_PATTERNS) + 1

# A count of squares has a table for each side, and for each of the four cases of who has pieces in hand.
CASES = 8
SIZES = {
    "pieces": COUNTS * COUNTS,
    "hands": COUNTS * COUNTS,
    "rows": 3 * ROW_KINDS,  # by distance from the edge
    "columns": 3 * COLUMN_KINDS,
    "safe_steps": CASES * (MOST + 1),
    "safe_squares": CASES * (MOST + 1),
    "attacks": CASES * (MOST + 1),
    "forks": CASES * (MOST + 1),
    "victims": CASES * (MOST + 1),
}
PIECES_AT, HANDS_AT, ROWS_AT, COLUMNS_AT, STEPS_AT, SAFE_AT, ATTACKS_AT, FORKS_AT, VICTIMS_AT, TERMS = (
    accumulate(SIZES.values(), initial=0)
)


def fitted(preset: str) -> list[int]:
    tables = json.loads(files(__package__).joinpath("weights.json").read_bytes())[preset]
    return [weight for name in SIZES for weight in tables[name]]
