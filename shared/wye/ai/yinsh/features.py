"""What the network of `wye.ai.network` is shown of a YINSH position. "Own" is the seat to act.

For each of its three lines, a point has a row for every window of five that it lies in, a row for
where it lies, and a row for what the rings on that line can do to it. The stage of the game chooses
the second layer's biases and the last layer.
"""

from bisect import bisect_left
from itertools import accumulate, product
from pathlib import Path

from wye.ai import network
from wye.ai.network import ONE, SECOND_ONE, WIDTH, Weights, first_unit

WEIGHTS = Path(__file__).with_name("weights.msgpack")

PIECES = EMPTY, OWN_MARKER, OTHER_MARKER, OWN_RING, OTHER_RING = range(5)
SWAPPED = [EMPTY, OTHER_MARKER, OWN_MARKER, OTHER_RING, OWN_RING]
WINDOW_ROWS, WINDOWS = network.line_rows(len(PIECES), 5)

SHAPES = {
    # The piece, its line's distance from the middle of the board, and its own from the line's end.
    "places": (len(PIECES), 6, 5),
    # For the own and the other rings: none can stop here, one can slide here, or one can jump here.
    "gaps": (3, 3),
    # The colour, whether an own and an other ring can flip it, and the own and other markers beside it.
    "markers": (2, 2, 2, 4, 4),
    # The colour, the moves, and the own and other markers that it can flip.
    "rings": (2, 8, 4, 4),
}
CASES = [(name, *case) for name, shape in SHAPES.items() for case in product(*map(range, shape))]
"""What the rows after the windows' stand for. A count stops at the highest value that has a row."""
PLACES_AT, GAPS_AT, MARKERS_AT, RINGS_AT, ROWS = accumulate(
    (sum(case[0] == name for case in CASES) for name in SHAPES), initial=len(WINDOWS)
)

# A stage is a race and a step. Races 0 to 8 are the rows that each side needs, and race 9 is blitz.
# The step is the number of rings placed, and from 10 on it tells how full the pool is.
_POOLS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 36, 43, 51)
POOL_STEP = [10 + bisect_left(_POOLS, pool) for pool in range(52)]
RACES, STEPS = 10, 10 + len(_POOLS)
STAGES = list(product(range(RACES), range(STEPS)))


def window_numbers() -> list[int]:
    """Return where a window starts in `WINDOW_ROWS`, by `32768 * seat +` its 15 bits in a line's word."""
    numbers = [0] * (2 << 15)
    for number, window in enumerate(product(PIECES, repeat=5)):
        numbers[sum(piece << 3 * place for place, piece in enumerate(window))] = 5 * number
        numbers[sum(SWAPPED[piece] << 3 * place for place, piece in enumerate(window)) | 1 << 15] = 5 * number
    return numbers


def fitted() -> Weights:
    """Read the weights that tools/fit_yinsh.py wrote."""
    return network.read(WEIGHTS)


def counting() -> Weights:
    """Return weights that only count: a removed ring is worth a logit, and a marker a tenth of one."""
    worth = SECOND_ONE // 30  # a marker is counted on each of its three lines
    return Weights(
        0,
        first_unit([0] * len(WINDOWS) + [ONE * (case[0] == "places") for case in CASES]),
        first_unit([0, worth, -worth] + [0] * (len(PIECES) * WIDTH - 3)),
        first_unit([ONE * (race % 3 - race // 3) if race < 9 else 0 for race, _ in STAGES]),
        first_unit([ONE] * len(STAGES)),
    )
