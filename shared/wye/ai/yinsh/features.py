"""What the evaluation looks at, and where each weight lies. "Own" is the seat to act.

A position's score is `bias + sum(gate * group)` over three groups of features, each the sum of its
features' weights. The bias and the gates depend on the stage of the game.
"""

import json
from bisect import bisect_left
from importlib.resources import files
from itertools import accumulate, product

from wye.ai.yinsh import lines

LOGIT = 256
"""The score that makes the odds of winning e times better."""
WEIGHT_ONE, GATE_ONE = 2048, 256
"""The integers that stand for a weight of one logit and for a gate of 1."""

# Group 1: what lies in each of the 123 windows where a row could be, and which end of the window is on
# the rim: neither (0), the first (1) or the last (2).
EMPTY, OWN_MARKER, OTHER_MARKER, OWN_RING, OTHER_RING = range(5)
_SWAPPED = (EMPTY, OTHER_MARKER, OWN_MARKER, OTHER_RING, OWN_RING)


def census(pattern: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(pattern.count, (OWN_MARKER, OWN_RING, OTHER_MARKER, OTHER_RING)))


def _threatening(pattern: tuple[int, ...]) -> int | None:
    """0 if the own colour nearly has a row here, and 1 if the other has."""
    counts = census(pattern)
    for side, (markers, rings) in enumerate((counts[:2], counts[2:])):
        if markers >= 3 and markers + rings >= 4:
            return side
    return None


PATTERNS = sorted(product(range(5), repeat=5), key=lambda pattern: _threatening(pattern) is None)
"""Those that threaten a row come first."""

# Group 2: for each ring its point and its number of moves, and the markers it can flip along each axis.
MAX_MOVES, MAX_FLIPS = 27, 4

# Group 3: each window that threatens a row, by its census and by who can reach its markers and its gaps.
_THREATS = [(side, census(pattern)) for pattern in PATTERNS if (side := _threatening(pattern)) is not None]
_THREAT_KINDS = sorted(set(_THREATS))
THREAT_SIDE = [side for side, _ in _THREATS]
THREAT_KIND = [_THREAT_KINDS.index(threat) for threat in _THREATS]

SIZES = {
    "windows": 3 * len(PATTERNS),
    "spots": 2 * len(lines.SPOT_KINDS),
    "moves": 2 * (MAX_MOVES + 1),
    "flips": 2 * (MAX_FLIPS + 1) ** 2,
    "threats": 16 * len(_THREAT_KINDS),
}
OFFSETS = dict(zip(SIZES, accumulate(SIZES.values(), initial=0), strict=False))
GROUPS = 3

# A stage is a race and a step. Races 0 to 8 are the rows that each side needs, and race 9 is blitz.
# The step is the number of rings placed, and from 10 on it tells how full the pool is.
_POOLS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 36, 43, 51)
POOL_STEP = [10 + bisect_left(_POOLS, pool) for pool in range(52)]
RACES, STEPS = 10, 10 + len(_POOLS)

Weights = dict[str, list[int]]
"""A list for each name in `SIZES`, and under "stages" the bias and the gates of each stage."""


def pattern_numbers() -> list[int]:
    """Indexes into `PATTERNS`, by `32768 * seat +` the 15 bits that a window takes in its line."""
    numbers = [0] * (2 << 15)
    for number, pattern in enumerate(PATTERNS):
        numbers[sum(piece << 3 * place for place, piece in enumerate(pattern))] = number
        numbers[sum(_SWAPPED[piece] << 3 * place for place, piece in enumerate(pattern)) | 1 << 15] = number
    return numbers


def fitted() -> Weights:
    """The weights that tools/fit_yinsh.py wrote."""
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def counting() -> Weights:
    """Weights that only count: a removed ring is worth a logit, and a marker in mid-board a tenth of one."""
    weights = {name: [0] * size for name, size in SIZES.items()}
    worth = WEIGHT_ONE // 150  # such a marker lies in 15 windows
    weights["windows"] = [worth * (p.count(OWN_MARKER) - p.count(OTHER_MARKER)) for p in PATTERNS] * 3
    leads = [race % 3 - race // 3 if race < 9 else 0 for race in range(RACES) for _ in range(STEPS)]
    weights["stages"] = [value for lead in leads for value in (lead * LOGIT, GATE_ONE, 0, 0)]
    return weights
