"""The shape of the network that judges YINSH and Yoté, and how weights lie in a file.

Each point of the board adds up some rows of weights, which are chosen by what lies on the lines
through it, and clips the sum. Points that hold the same kind of piece are added together. A second
layer weighs those sums, with biases that are chosen by the state of the game as a whole. The score
weighs the second layer's units, of which all but the first are cut off at 0.
"""

import sys
from array import array
from itertools import product
from pathlib import Path

import msgspec

WIDTH = 16
"""The length of every row. The kernels spell it out, so that the C compiler can unroll their loops."""
ONE, SECOND_ONE = 1024, 4096
"""The integers that stand for a weight of 1. Whole numbers give the same score on every machine."""
POINT_ONE, CEILING = 128, 384
"""What stands for 1 in a point's sum, and where that sum is clipped, so that a whole board fits 16 bits."""
LOGIT = 256
"""The score that makes the odds of winning e times better."""


class Weights(msgspec.Struct, frozen=True):
    games: int
    """How many games of self-play they were fitted to."""
    first: bytes
    second: bytes
    biases: bytes
    last: bytes


def read(path: Path) -> Weights:
    return msgspec.msgpack.decode(path.read_bytes(), type=Weights)


def shorts(data: bytes) -> "array[int]":
    """Unpack 16-bit integers, which are stored with the low byte first."""
    numbers = array("h", data)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def first_unit(values: list[int]) -> bytes:
    """Pack rows that have these values for their first unit, and 0 for the others."""
    return b"".join(value.to_bytes(2, "little", signed=True) + bytes(2 * WIDTH - 2) for value in values)


def line_rows(pieces: int, length: int) -> tuple[list[int], list[tuple[tuple[int, ...], int]]]:
    """Number each place in each filling of a line, giving mirror images the same number.

    Returns the numbers, at `length * filling + place`, and the filling and place that each stands for.
    Fillings are counted in the order of `itertools.product`.
    """
    numbers: dict[tuple[tuple[int, ...], int], int] = {}
    table = [
        numbers.setdefault(min((line, place), (line[::-1], length - 1 - place)), len(numbers))
        for line in product(range(pieces), repeat=length)
        for place in range(length)
    ]
    return table, list(numbers)
