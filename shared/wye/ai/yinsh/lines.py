"""The board as the kernels see it: 33 lines, 11 along each axis, with every point on three of them.

A *cell* is a point as one line sees it: `16 * line + place`. An *action* is `256 * line + 16 * place +
place`: the two ends of a move or a row, or the same place twice for a ring that is placed or removed.

Each line is one word of bitboards, so a table look-up finds a ring's moves or a row along any axis:

    bits  0-29   three bits a place: 0 empty, 1 and 2 a white and a black marker, 3 and 4 their rings
    bits 30-39   white markers
    bits 40-49   black markers
    bits 50-59   rings, and the places that a short line lacks
"""

from wye.games.yinsh import board
from wye.games.yinsh.state import RINGS, YinshState

PHASES = ("place", "move", "remove_row", "remove_ring", "over")
PLACE, MOVE, REMOVE_ROW, REMOVE_RING, OVER = range(len(PHASES))
LONGEST = 10
MASKS = range(1 << LONGEST)
"""Every set of places on a line."""

_XY = {name: (board.COLUMNS.index(name[0]), int(name[1:])) for name in board.POINTS}
_AXES = (
    {name: x for name, (x, y) in _XY.items()},
    {name: y for name, (x, y) in _XY.items()},
    {name: x - y for name, (x, y) in _XY.items()},
)
LINES = [[name for name in _XY if axis[name] == key] for axis in _AXES for key in sorted(set(axis.values()))]
"""The points of each line. The first 11 are the columns."""
PASS = 256 * len(LINES)

_NAMES = {16 * line + place: name for line, names in enumerate(LINES) for place, name in enumerate(names)}
CELLS = {point: [cell for cell, name in _NAMES.items() if name == point] for point in _XY}
"""Each point's three cells. The first, on its column, is its *home*."""
_CELL_NAMES = [_NAMES.get(cell, "") for cell in range(16 * len(LINES))]

HOME = [CELLS[name][0] if name else 0 for name in _CELL_NAMES]
TURNED = [CELLS[name][(cell // 16 // 11 + 1) % 3] if name else 0 for cell, name in enumerate(_CELL_NAMES)]
"""The same point on the next axis."""

_RIM = {name for line in LINES for name in (line[0], line[-1])}
_INNER = {name: 1 << bit for bit, name in enumerate(name for name in _XY if name not in _RIM)}
INNER = [_INNER.get(name, 0) for name in _CELL_NAMES]
"""One bit for each of the 61 points off the rim, where nearly all flips happen, so that they fit a word."""

_SPOTS = {name: tuple(sorted(abs(axis[name] - axis["f6"]) for axis in _AXES)) for name in _XY}
SPOT_KINDS = sorted(set(_SPOTS.values()))
SPOT = [SPOT_KINDS.index(_SPOTS[name]) if name else 0 for name in _CELL_NAMES]
"""A number that is the same for points that a turn or a reflection of the board exchanges."""

EMPTY = [(1 << LONGEST) - (1 << len(line)) << 50 for line in LINES]
MARKER, RING, FLIP = 0, 2, 4
TOGGLE = [
    code << 3 * place | fields << 30 + place if place < LONGEST else 0
    for code, fields in ((1, 1), (2, 1 << 10), (3, 1 << 20), (4, 1 << 20), (1 ^ 2, 1 | 1 << 10))
    for place in range(16)
]
"""What changes in a word, by `16 * piece + place`. A piece is `MARKER + seat`, `RING + seat` or `FLIP`."""


def _walk(start: int, markers: int, rings: int) -> int:
    found = 0
    for ray in (range(start + 1, LONGEST), range(start - 1, -1, -1)):
        jumping = False
        for place in ray:
            if rings >> place & 1:
                break
            if markers >> place & 1:
                jumping = True
                continue
            found |= 1 << place
            if jumping:
                break
    return found


# A ring can go to the places that are in both sets. Each is indexed by `1024 * place + mask`.
PAST_MARKERS = [_walk(place, markers, 0) for place in range(LONGEST) for markers in MASKS]
BEFORE_RINGS = [_walk(place, 0, rings) for place in range(LONGEST) for rings in MASKS]

LOWEST = [max((mask & -mask).bit_length() - 1, 0) for mask in MASKS]
ROW_STARTS = [mask & mask >> 1 & mask >> 2 & mask >> 3 & mask >> 4 for mask in MASKS]


def spell(action: int, phase: int) -> str:
    """A kernel's action as the rules write it."""
    if action == PASS:
        return "pass"
    names = LINES[action >> 8]
    start, end = names[action >> 4 & 15], names[action & 15]
    return "x" * (phase in (REMOVE_ROW, REMOVE_RING)) + (start if start == end else f"{start}-{end}")


def fits(state: YinshState) -> bool:
    """Whether the kernels can hold a position, which may come from any view. They check no index."""
    pieces = (*state.rings, *state.markers)
    white, black = (rings.bit_count() for rings in state.rings)
    return (
        {state.seat, state.mover} <= {0, 1}
        and sum(pieces).bit_count() == sum(points.bit_count() for points in pieces)  # no point holds two
        and max(white, black) <= RINGS
        and (state.phase != "place" or (black < RINGS and white - black == state.seat))
        and state.pool >= (state.phase in ("place", "move"))
        and all(0 <= removed < state.target + (state.phase == "over") for removed in state.removed)
    )
