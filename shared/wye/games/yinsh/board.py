"""The 85 points and the lines through them. A set of points is an integer with one bit a point."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

COLUMNS = "abcdefghijk"
SPANS = ((2, 5), (1, 7), (1, 8), (1, 9), (1, 10), (2, 10), (2, 11), (3, 11), (4, 11), (5, 11), (7, 10))
"""The lowest and highest number in each column."""
ROW_LENGTH = 5

# A column takes 12 bits and uses 11 at most, so a step off its end never lands in the next one.
_STRIDE = 12
_AXES = (1, _STRIDE, _STRIDE + 1)

POINTS = {
    f"{COLUMNS[column]}{number}": 1 << (column * _STRIDE + number)
    for column, (low, high) in enumerate(SPANS)
    for number in range(low, high + 1)
}
NAMES = {point: name for name, point in POINTS.items()}


def each(points: int) -> Iterator[int]:
    """The points of a set, by column and then by number."""
    while points:
        point = points & -points
        yield point
        points ^= point


def names(points: int) -> list[str]:
    found = []
    while points:  # As `each`, which would take twice as long in every view.
        found.append(NAMES[point := points & -points])
        points ^= point
    return found


def named(points: Iterable[str]) -> int:
    return sum({POINTS[name] for name in points})


def _ray(point: int, step: int) -> tuple[int, ...]:
    following = point << step if step > 0 else point >> -step
    return (following, *_ray(following, step)) if following in NAMES else ()


RAYS = {
    point: tuple(ray for axis in _AXES for step in (axis, -axis) if (ray := _ray(point, step)))
    for point in NAMES
}
"""For each point, the points in each direction, nearest first."""


class Move(NamedTuple):
    start: int
    end: int
    path: tuple[int, ...]
    """The points between the two, in the order of travel."""
    between: int
    jumps: tuple[int, ...]
    """The sets of markers that the move may cross: none, or a run that stops just short of its end."""


def _move(start: int, path: tuple[int, ...], end: int) -> Move:
    return Move(start, end, path, sum(path), tuple(sum(path[i:]) for i in range(len(path), -1, -1)))


MOVES = {
    f"{NAMES[start]}-{NAMES[end]}": _move(start, ray[:distance], end)
    for start, rays in RAYS.items()
    for ray in rays
    for distance, end in enumerate(ray)
}
ROWS = {
    f"x{NAMES[start]}-{NAMES[ray[ROW_LENGTH - 2]]}": start | sum(ray[: ROW_LENGTH - 1])
    for start, rays in RAYS.items()
    for ray in rays
    if len(ray) >= ROW_LENGTH - 1 and ray[0] > start
}
"""Each row under the action that removes it."""


def has_row(markers: int) -> bool:
    for axis in _AXES:
        pairs = markers & markers >> axis
        if pairs & pairs >> 2 * axis & markers >> 4 * axis:
            return True
    return False


_WAYS = {
    start: tuple(tuple((end, f"{NAMES[start]}-{NAMES[end]}") for end in ray) for ray in rays)
    for start, rays in RAYS.items()
}


def moves(start: int, rings: int, markers: int) -> Iterator[str]:
    """The moves of the ring on `start`."""
    taken = rings | markers
    for way in _WAYS[start]:
        jumping = False
        for point, move in way:
            if not point & taken:
                yield move
                if jumping:
                    break
            elif point & rings:
                break
            else:
                jumping = True


def can_move(own_rings: int, rings: int, markers: int) -> bool:
    return any(next(moves(start, rings, markers), None) for start in each(own_rings))


def _empty_diagram() -> tuple[list[str], dict[str, int]]:
    """Its characters, and where among them each point lies."""
    text, places = "", {}
    for number in range(len(COLUMNS), 0, -1):
        text += f"{number:2}"
        for point in (1 << (column * _STRIDE + number) for column in range(len(COLUMNS))):
            text += " ." if point in NAMES else "  "
            if point in NAMES:
                places[NAMES[point]] = len(text) - 1
        text = text.rstrip() + "\n"
    return list(text + "   " + " ".join(COLUMNS)), places


_EMPTY_DIAGRAM, _PLACES = _empty_diagram()


def diagram(pieces: Mapping[str, list[str]]) -> list[str]:
    """Lines of text that show each set of points as its symbol, and the other points as dots."""
    characters = _EMPTY_DIAGRAM.copy()
    for symbol, points in pieces.items():
        for point in points:
            characters[_PLACES[point]] = symbol
    return "".join(characters).split("\n")
