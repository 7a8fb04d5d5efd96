"""How the kernels number squares, actions, phases and scores.

A set of squares is an int with a byte for each row: a1 is bit 0 and a2 is bit 8. The two spare bits
of each byte stop a shift from wrapping round the edge. An action is its kind plus its target square.
"""

from wye.games.yote.board import COLUMNS, MOVES, ROWS, Move

BOARD = 0x3F3F3F3F3F
STRIDES = [1, -1, 8, -8]
"""East, west, north and south."""

SQUARE_BITS = 6
SQUARE_MASK = (1 << SQUARE_BITS) - 1
# A step, a hop and a jump have one kind for each of the four strides.
STEP, HOP, JUMP, DROP, HUFF, STOP, DRAW, PASS = (
    kind << SQUARE_BITS for kind in (0, 4, 8, 12, 13, 14, 15, 16)
)
NO_ACTION = PASS + 1
RANK = 1 << 14
"""One grade in the order of actions. What the search has learnt moves an action by up to a grade."""

MOVING, CHAINING, HUFFING, OVER = range(4)

FADE_BITS = 6
FADE = 1 << FADE_BITS
"""A lead fades to nothing over so many turns before the no-progress draw."""
WIN = 30_000
"""Less the actions that the win takes."""
DECIDED = WIN - 1000


def spread(squares: int) -> int:
    """A set of squares of the plain rules, in the kernels' layout."""
    width = len(COLUMNS)
    return sum((squares >> width * row) % (1 << width) << 8 * row for row in range(len(ROWS)))


def _code(move: Move) -> int:
    origin, target = (max(spread(square).bit_length() - 1, 0) for square in (move.origin, move.target))
    if not move.origin:
        return {"drop": DROP, "huff": HUFF, "stop": STOP, "draw": DRAW, "pass": PASS}[move.kind] + target
    stride = STRIDES.index((target - origin) // (2 if move.over else 1))
    return {"step": STEP, "hop": HOP, "jump": JUMP}[move.kind] + (stride << SQUARE_BITS) + target


CODES = {action: _code(move) for action, move in MOVES.items()}
ACTIONS = {code: action for action, code in CODES.items()}
