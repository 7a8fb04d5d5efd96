# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""The evaluation that features.py describes. The C types are in kernel_judge.pxd."""

from array import array

from wye.ai.yinsh import features, lines
from wye.ai.yinsh.kernel_board import Position

# Bound again here so that they become C variables.
PLACE = lines.PLACE
TURNED = lines.TURNED
INNER = lines.INNER
SPOT = lines.SPOT
PAST_MARKERS = lines.PAST_MARKERS
BEFORE_RINGS = lines.BEFORE_RINGS
LOWEST = lines.LOWEST
POOL_STEP = features.POOL_STEP
STEPS = features.STEPS
PATTERN = features.pattern_numbers()
SPOTS, MOVES, FLIPS, THREATS = [features.OFFSETS[name] for name in ("spots", "moves", "flips", "threats")]
SPOT_KINDS = len(lines.SPOT_KINDS)
THREAT_PATTERNS = len(features.THREAT_KIND)
THREAT_KIND = features.THREAT_KIND
THREAT_SIDE = features.THREAT_SIDE
PATTERN_COUNT = len(features.PATTERNS)
LAST_START = [len(names) - 5 for names in lines.LINES]
LONG_LINES = [line for line, names in enumerate(lines.LINES) if len(names) >= 5]
MIXER = 0x9E3779B97F4A7C15
WORD = 0xFFFFFFFFFFFFFFFF

COUNT = [mask.bit_count() for mask in lines.MASKS]
LENGTH = [mask.bit_length() for mask in lines.MASKS]
BELOW = [sum(lines.INNER[cell & ~15 : cell]) for cell in range(len(lines.INNER))]
"""The inner points that come before a cell on its line."""


class Judge:
    """Scores positions in which a ring is to be placed or moved. Use it from one thread at a time."""

    def __init__(self, weights: "array[int]", stages: "array[int]") -> None:
        """Takes what `pack` returns."""
        self.weights, self.stages = weights, stages
        # A move leaves most lines as they were, so this keeps 8192 pairs of a line's word and its verdict.
        self.memory = array("q", [-1]) * (2 << 13)
        self.reach = [0, 0]  # the inner points that the own and the other rings can cross or stop on
        self.noting = False
        self.noted: list[int] = []

    def score(self, position: Position) -> int:
        """For the seat to act, in `features.LOGIT`s."""
        rings = self._rings(position, 0) + self._rings(position, 1)
        windows = threats = 0
        for index in range(27):
            line = LONG_LINES[index]
            word = 2 * position.lines[line] + position.seat
            slot = 2 * ((word * MIXER & WORD) >> 51)
            if self.memory[slot] != word or self.noting:
                self.memory[slot], self.memory[slot + 1] = word, self._verdict(position, line)
            verdict = self.memory[slot + 1]
            windows += verdict >> 6
            if verdict & 63:
                threats += self._threats(position, line, verdict & 63)
        at = 4 * _stage(position)
        gated = windows * self.stages[at + 1] + rings * self.stages[at + 2] + threats * self.stages[at + 3]
        return max(-8000, min(8000, self.stages[at] + (gated >> 11)))

    def describe(self, position: Position) -> tuple[int, list[int]]:
        """The stage and the features that `score` uses."""
        self.noting, self.noted = True, []
        self.score(position)
        self.noting = False
        return _stage(position), self.noted

    def _weigh(self, feature: int) -> int:
        if self.noting:
            self.noted.append(feature)
        return self.weights[feature]

    def _verdict(self, position: Position, line: int) -> int:
        """64 times the weight of a line's windows, plus a bit for each that threatens a row."""
        verdict = 0
        for start in range(LAST_START[line] + 1):
            pattern = _pattern(position, line, start)
            rim = 1 if start == 0 else 2 if start == LAST_START[line] else 0
            verdict += 64 * self._weigh(rim * PATTERN_COUNT + pattern)
            verdict += 1 << start if pattern < THREAT_PATTERNS else 0
        return verdict

    def _threats(self, position: Position, line: int, starts: int) -> int:
        total = 0
        while starts:
            start = LOWEST[starts]
            starts &= starts - 1
            pattern = _pattern(position, line, start)
            points = BELOW[16 * line + start + 5] ^ BELOW[16 * line + start]
            markers = points & position.inner[position.seat ^ THREAT_SIDE[pattern]]
            gaps = points ^ markers
            total += self._weigh(
                THREATS
                + 16 * THREAT_KIND[pattern]
                + 8 * (markers & self.reach[0] != 0)
                + 4 * (markers & self.reach[1] != 0)
                + 2 * (gaps & self.reach[0] != 0)
                + (gaps & self.reach[1] != 0)
            )
        return total

    def _rings(self, position: Position, side: int) -> int:
        seat, reach, total = position.seat ^ side, 0, 0
        for ring in range(position.ring_count[seat]):
            cell, moves, crossed = position.rings[5 * seat + ring], 0, 0
            for _axis in range(3):
                word, place = position.lines[cell >> 4], cell & 15
                own, other = word >> (30 + 10 * seat) & 1023, word >> (40 - 10 * seat) & 1023
                ends = PAST_MARKERS[place << 10 | own | other] & BEFORE_RINGS[place << 10 | word >> 50]
                low, high = LOWEST[ends | 1 << place], LENGTH[ends | 1 << place]
                span = (1 << high) - (1 << low)
                moves += COUNT[ends]
                crossed |= BELOW[cell - place + high] ^ BELOW[cell - place + low]
                total += self._weigh(
                    FLIPS + 25 * side + 5 * min(COUNT[own & span], 4) + min(COUNT[other & span], 4)
                )
                cell = TURNED[cell]
            total += self._weigh(SPOTS + SPOT_KINDS * side + SPOT[cell])
            total += self._weigh(MOVES + 28 * side + moves)
            reach |= crossed ^ INNER[cell]
        self.reach[side] = reach
        return total


def _pattern(position: Position, line: int, start: int) -> int:
    return PATTERN[position.seat << 15 | position.lines[line] >> 3 * start & 32767]


def _stage(position: Position) -> int:
    seat, placed = position.seat, position.ring_count[0] + position.ring_count[1]
    race = 9 if position.blitz else 3 * position.needs[seat] + position.needs[1 - seat] - 4
    return STEPS * race + (placed if position.phase == PLACE else POOL_STEP[position.pool])


def pack(weights: features.Weights) -> tuple["array[int]", "array[int]"]:
    sizes = {**features.SIZES, "stages": features.RACES * features.STEPS * (1 + features.GROUPS)}
    if {name: len(values) for name, values in weights.items()} != sizes:
        raise ValueError("the weights do not fit the features; run tools/fit_yinsh.py")
    return array("h", [value for name in features.SIZES for value in weights[name]]), array(
        "h", weights["stages"]
    )
