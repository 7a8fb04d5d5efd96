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
WINDOW_LINE = [line for line, _, _ in features.WINDOWS]
WINDOW_SHIFT = [3 * start for _, start, _ in features.WINDOWS]
WINDOW_OFFSET = [end * len(features.PATTERNS) for _, _, end in features.WINDOWS]
WINDOW_POINTS = [sum(lines.INNER[16 * line + start :][:5]) for line, start, _ in features.WINDOWS]

COUNT = [mask.bit_count() for mask in lines.MASKS]
LENGTH = [mask.bit_length() for mask in lines.MASKS]
BELOW = [sum(lines.INNER[cell & ~15 : cell]) for cell in range(len(lines.INNER))]
"""The inner points that come before a cell on its line."""


class Judge:
    """Scores positions in which a ring is to be placed or moved. Use it from one thread at a time."""

    def __init__(self, weights: "array[int]", stages: "array[int]") -> None:
        """Takes what `pack` returns."""
        self.weights, self.stages = weights, stages
        self.seen = [0] * 300  # 123 windows, 50 for the rings, and at most 123 threats
        self.threats = [0] * 124
        self.reach = [0, 0]  # the inner points that the own and the other rings can cross or stop on
        self.rings_end = self.threats_end = self.stage = 0

    def score(self, position: Position) -> int:
        """For the seat to act, in `features.LOGIT`s."""
        self._look(position)
        windows = rings = threats = 0
        for index in range(123):
            windows += self.weights[self.seen[index]]
        for index in range(123, self.rings_end):
            rings += self.weights[self.seen[index]]
        for index in range(self.rings_end, self.threats_end):
            threats += self.weights[self.seen[index]]
        at = 4 * self.stage
        gated = windows * self.stages[at + 1] + rings * self.stages[at + 2] + threats * self.stages[at + 3]
        return max(-8000, min(8000, self.stages[at] + (gated >> 11)))

    def describe(self, position: Position) -> tuple[int, list[int], list[int], list[int]]:
        """The stage, and the features of each group."""
        self._look(position)
        seen = [self.seen[index] for index in range(self.threats_end)]
        return self.stage, seen[:123], seen[123 : self.rings_end], seen[self.rings_end :]

    def _look(self, position: Position) -> None:
        seat, threat_count = position.seat, 0
        for window in range(123):
            pattern = PATTERN[seat << 15 | position.lines[WINDOW_LINE[window]] >> WINDOW_SHIFT[window] & 32767]
            self.seen[window] = WINDOW_OFFSET[window] + pattern
            self.threats[threat_count] = window
            threat_count += pattern < THREAT_PATTERNS

        count = self.rings_end = self._look_at_rings(position, 1, self._look_at_rings(position, 0, 123))

        for index in range(threat_count):
            window = self.threats[index]
            pattern = self.seen[window] - WINDOW_OFFSET[window]
            markers = WINDOW_POINTS[window] & position.inner[seat ^ THREAT_SIDE[pattern]]
            gaps = WINDOW_POINTS[window] ^ markers
            self.seen[count + index] = (
                THREATS
                + 16 * THREAT_KIND[pattern]
                + 8 * (markers & self.reach[0] != 0)
                + 4 * (markers & self.reach[1] != 0)
                + 2 * (gaps & self.reach[0] != 0)
                + (gaps & self.reach[1] != 0)
            )
        self.threats_end = count + threat_count

        race = 9 if position.blitz else 3 * position.needs[seat] + position.needs[1 - seat] - 4
        placed = position.ring_count[0] + position.ring_count[1]
        self.stage = STEPS * race + (placed if position.phase == PLACE else POOL_STEP[position.pool])

    def _look_at_rings(self, position: Position, side: int, count: int) -> int:
        seat, reach = position.seat ^ side, 0
        for ring in range(position.ring_count[seat]):
            cell, moves, crossed = position.rings[5 * seat + ring], 0, 0
            for axis in range(3):
                word, place = position.lines[cell >> 4], cell & 15
                own, other = word >> (30 + 10 * seat) & 1023, word >> (40 - 10 * seat) & 1023
                ends = PAST_MARKERS[place << 10 | own | other] & BEFORE_RINGS[place << 10 | word >> 50]
                low, high = LOWEST[ends | 1 << place], LENGTH[ends | 1 << place]
                span = (1 << high) - (1 << low)
                moves += COUNT[ends]
                crossed |= BELOW[cell - place + high] ^ BELOW[cell - place + low]
                self.seen[count + axis] = (
                    FLIPS + 25 * side + 5 * min(COUNT[own & span], 4) + min(COUNT[other & span], 4)
                )
                cell = TURNED[cell]
            self.seen[count + 3] = SPOTS + SPOT_KINDS * side + SPOT[cell]
            self.seen[count + 4] = MOVES + 28 * side + moves
            reach |= crossed ^ INNER[cell]
            count += 5
        self.reach[side] = reach
        return count


def pack(weights: features.Weights) -> tuple["array[int]", "array[int]"]:
    sizes = {**features.SIZES, "stages": features.RACES * features.STEPS * (1 + features.GROUPS)}
    if {name: len(values) for name, values in weights.items()} != sizes:
        raise ValueError("the weights do not fit the features; run tools/fit_yinsh.py")
    return array("h", [value for name in features.SIZES for value in weights[name]]), array("h", weights["stages"])
