# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""Runs the network that features.py describes. The C types are in kernel_judge.pxd."""

from array import array

from wye.ai import network
from wye.ai.network import CEILING
from wye.ai.yinsh import features, lines
from wye.ai.yinsh.features import GAPS_AT, MARKERS_AT, PLACES_AT, RINGS_AT, STEPS
from wye.ai.yinsh.kernel_board import Position

# Bound again here so that they become C variables.
PLACE = lines.PLACE
PAST_MARKERS = lines.PAST_MARKERS
BEFORE_RINGS = lines.BEFORE_RINGS
LOWEST = lines.LOWEST
POOL_STEP = features.POOL_STEP
WINDOW_ROWS = features.WINDOW_ROWS
WINDOW = features.window_numbers()
PIECE = [*features.PIECES, 0, 0, 0, *features.SWAPPED, 0, 0, 0]
"""By `8 * seat +` a place's three bits."""
CROSSINGS = [
    part for cells in lines.CELLS.values() for cell in cells[1:] for part in (cell >> 4, cell % 16 * 16)
]
"""For each point, column by column: its other two lines, each with where the point lies in their shares."""
SIZE = [len(names) for names in lines.LINES]
COUNT = [mask.bit_count() for mask in lines.MASKS]
LENGTH = [mask.bit_length() for mask in lines.MASKS]
MIXER = 0x9E3779B97F4A7C15
WORD = 0xFFFFFFFFFFFFFFFF
MAX_SCORE = 8000


class Network:
    """Weights, which judges share."""

    def __init__(self, weights: network.Weights) -> None:
        self.first = network.shorts(weights.first).tolist()
        self.second = network.shorts(weights.second).tolist()
        self.biases = network.shorts(weights.biases).tolist()
        self.last = network.shorts(weights.last).tolist()


class Judge:
    """Scores positions in which a ring is to be placed or moved. Use it from one thread at a time."""

    def __init__(self, weights: Network) -> None:
        self.network = weights
        # A move leaves most lines as they were. So each line keeps 64 fillings that it has had, and
        # for each, what the line adds to its ten points. Only a new filling is worked out.
        self.words = [-1] * 2112
        self.shares = [0] * 337920
        self.starts = [0] * 33
        self.rows, self.places = [0] * 50, [0] * 50

    def score(self, position: Position) -> int:
        """Return the score for the seat to act, in `network.LOGIT`s."""
        seat, floor, ceiling, shares = position.seat, 0, CEILING, self.shares
        row = [0] * 16  # summing into a copy lets the C compiler use vectors
        for line in range(33):
            word = 2 * position.lines[line] + seat
            slot = 64 * line + ((word * MIXER & WORD) >> 58)
            if self.words[slot] != word:
                self.words[slot] = word
                self._work_out(position, line, 160 * slot)
            self.starts[line] = 160 * slot

        pooled = [0] * 80
        crossing = 0
        for line in range(11):
            word, home = position.lines[line], self.starts[line]
            for _place in range(SIZE[line]):
                at = 16 * PIECE[8 * seat + (word & 7)]
                turned = self.starts[CROSSINGS[crossing]] + CROSSINGS[crossing + 1]
                last = self.starts[CROSSINGS[crossing + 2]] + CROSSINGS[crossing + 3]
                for unit in range(16):
                    value = shares[home + unit] + shares[turned + unit] + shares[last + unit]
                    row[unit] = pooled[at + unit] + min(max(value, floor), ceiling)
                for unit in range(16):
                    pooled[at + unit] = row[unit]
                word, home, crossing = word >> 3, home + 16, crossing + 4

        score, at = 0, 16 * _stage(position)
        for upper in range(16):
            total = 0
            for unit in range(80):
                total += pooled[unit] * self.network.second[80 * upper + unit]
            total = (total >> 9) + self.network.biases[at + upper]
            score += (max(total, 0) if upper else total) * self.network.last[at + upper]
        return max(-MAX_SCORE, min(MAX_SCORE, score >> 12))

    def describe(self, position: Position, seen: "array[int]") -> None:
        """Write what fitting needs: the rows of each line, the piece on each point, and the stage twice."""
        at = 0
        for line in range(33):
            for index in range(self._list_rows(position, line)):
                seen[at] = self.rows[index]
                at += 1
        for line in range(11):
            for index in range(SIZE[line]):
                seen[at] = PIECE[8 * position.seat + (position.lines[line] >> 3 * index & 7)]
                at += 1
        seen[at] = seen[at + 1] = _stage(position)

    def owners(self) -> list[int]:
        """Return the point to which each of the rows from `describe` is added."""
        found, position = [], Position()
        for line in range(33):
            for index in range(self._list_rows(position, line)):
                found.append(list(lines.CELLS).index(lines.LINES[line][self.places[index]]))
        return found

    def _work_out(self, position: Position, line: int, start: int) -> None:
        first, shares, row = self.network.first, self.shares, [0] * 16
        for unit in range(160):
            shares[start + unit] = 4  # so that the shift rounds
        for index in range(self._list_rows(position, line)):
            at, source = start + 16 * self.places[index], 16 * self.rows[index]
            for unit in range(16):
                row[unit] = shares[at + unit] + first[source + unit]
            for unit in range(16):
                shares[at + unit] = row[unit]
        for unit in range(160):
            shares[start + unit] >>= 3

    def _list_rows(self, position: Position, line: int) -> int:
        """Set `rows`, and in `places` the place that each is for. Returns how many there are."""
        seat, word, size = position.seat, position.lines[line], SIZE[line]
        own, other, rings = word >> (30 + 10 * seat) & 1023, word >> (40 - 10 * seat) & 1023, word >> 50
        markers = own | other

        # The rings come first. These sets have the own rings' places, and ten bits up the other rings'.
        stops = jumps = spans = 0
        left = rings & (1 << size) - 1
        while left:
            place = LOWEST[left]
            left &= left - 1
            side = PIECE[8 * seat + (word >> 3 * place & 7)] - 3
            ends = PAST_MARKERS[place << 10 | markers] & BEFORE_RINGS[place << 10 | rings]
            span = (1 << LENGTH[ends | 1 << place]) - (1 << LOWEST[ends | 1 << place])
            stops |= ends << 10 * side
            jumps |= (ends & ~BEFORE_RINGS[place << 10 | rings | markers]) << 10 * side
            spans |= span << 10 * side
            self.rows[place] = RINGS_AT + 128 * side + 16 * min(COUNT[ends], 7) + _census(own, other, span)

        for place in range(size):
            piece = PIECE[8 * seat + (word >> 3 * place & 7)]
            if not piece:
                ways = (stops >> place & 1025) + (jumps >> place & 1025)
                self.rows[place] = GAPS_AT + 3 * (ways & 3) + (ways >> 10)
            elif piece < 3:
                case = 4 * (piece - 1) + 2 * (spans >> place & 1) + (spans >> place + 10 & 1)
                run = BEFORE_RINGS[place << 10 | markers ^ 1023]
                self.rows[place] = MARKERS_AT + 16 * case + _census(own, other, run)
            self.rows[size + place] = (
                PLACES_AT + 30 * piece + 5 * abs(line % 11 - 5) + min(place, size - 1 - place)
            )
            self.places[place] = self.places[size + place] = place

        count = 2 * size
        for start in range(size - 4):
            window = WINDOW[seat << 15 | word >> 3 * start & 32767]
            for place in range(5):
                self.rows[count + place] = WINDOW_ROWS[window + place]
                self.places[count + place] = start + place
            count += 5
        return count


def _census(own: int, other: int, places: int) -> int:
    return 4 * min(COUNT[own & places], 3) + min(COUNT[other & places], 3)


def _stage(position: Position) -> int:
    seat, placed = position.seat, position.ring_count[0] + position.ring_count[1]
    race = 9 if position.blitz else 3 * position.needs[seat] + position.needs[1 - seat] - 4
    return STEPS * race + (placed if position.phase == PLACE else POOL_STEP[position.pool])
