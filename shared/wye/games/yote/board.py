"""The squares, and every action that can be spelled on them.

A set of squares is an int: a1 is bit 0, f1 bit 5 and f5 bit 29. A square is a set of one.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

COLUMNS = "abcdef"
ROWS = "12345"
PIECES = 12
COLOURS = ("Black", "White")

SQUARES = {
    column + row: 1 << (y * len(COLUMNS) + x)
    for x, column in enumerate(COLUMNS)
    for y, row in enumerate(ROWS)
}
NAMES = {square: name for name, square in SQUARES.items()}
EVERYWHERE = sum(NAMES)


class Move(NamedTuple):
    """A parsed action. The squares that it does not use are 0."""

    kind: Literal["drop", "step", "hop", "jump", "huff", "stop", "draw", "pass"]
    origin: int = 0
    over: int = 0
    target: int = 0


def _moves() -> Iterator[tuple[str, Move]]:
    yield from (("stop", Move("stop")), ("draw", Move("draw")), ("pass", Move("pass")))
    for name, square in SQUARES.items():
        yield name, Move("drop", target=square)
        yield f"x{name}", Move("huff", target=square)
        for dx, dy in ((-1, 0), (0, -1), (0, 1), (1, 0)):
            near, far = (chr(ord(name[0]) + n * dx) + chr(ord(name[1]) + n * dy) for n in (1, 2))
            if near in SQUARES:
                yield f"{name}-{near}", Move("step", square, 0, SQUARES[near])
            if far in SQUARES:
                yield f"{name}-{far}", Move("hop", square, SQUARES[near], SQUARES[far])
                yield f"{name}x{far}", Move("jump", square, SQUARES[near], SQUARES[far])


MOVES = dict(_moves())


def _by_origin(kind: str) -> dict[int, tuple[tuple[str, int, int], ...]]:
    moves = [(action, move) for action, move in MOVES.items() if move.kind == kind]
    return {
        square: tuple((action, move.over, move.target) for action, move in moves if move.origin == square)
        for square in NAMES
    }


# For each square, the (action, square passed over, square landed on) of each move from it.
STEPS = _by_origin("step")
HOPS = _by_origin("hop")
JUMPS = _by_origin("jump")


def each(squares: int) -> Iterator[int]:
    while squares:
        square = squares & -squares
        yield square
        squares ^= square


def leaps(
    table: dict[int, tuple[tuple[str, int, int], ...]], pieces: int, over: int, empty: int
) -> list[str]:
    """The actions in `JUMPS` or `HOPS` that take one of `pieces` across one of `over` to an empty square."""
    return [
        action
        for piece in each(pieces)
        for action, middle, target in table[piece]
        if middle & over and target & empty
    ]


def draw_rows(black: int, white: int) -> list[str]:
    """The board as a player sees it, row 5 first."""
    return [
        "".join(
            "B" if (square := SQUARES[column + row]) & black else "W" if square & white else "."
            for column in COLUMNS
        )
        for row in reversed(ROWS)
    ]


def read_rows(rows: list[str], letter: str) -> int:
    return sum(
        SQUARES[column + row]
        for row, line in zip(reversed(ROWS), rows, strict=True)
        for column, found in zip(COLUMNS, line, strict=True)
        if found == letter
    )
