"""The fitted networks, which tools/fit_yspahan.py writes."""

from functools import cache
from pathlib import Path

import msgspec

from wye.ai.network import shorts
from wye.ai.yspahan.kernel_value import Network
from wye.games.options import Options

FOLDER = Path(__file__).with_name("networks")


class Weights(msgspec.Struct):
    games: int
    """How many games of self-play they were fitted on."""
    spreads: list[float]
    """For each day, the lead in points that multiplies the odds of winning by e."""
    first: bytes
    second: bytes
    biases: list[int]
    last: list[float]

    def network(self) -> Network:
        return Network(shorts(self.first), shorts(self.second), self.biases, self.last)


def table_name(options: Options) -> str:
    return "long" if options["long_days"] else str(options["players"])


def path(table: str) -> Path:
    return FOLDER / f"{table}.msgpack"


def read_weights(table: str) -> Weights:
    return msgspec.msgpack.decode(path(table).read_bytes(), type=Weights)


@cache
def load(table: str) -> tuple[Network, list[float]]:
    weights = read_weights(table)
    return weights.network(), weights.spreads
