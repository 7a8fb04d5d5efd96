# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""The rules of YINSH, for speed. Nothing here checks an action. The C types are in kernel_board.pxd."""

from array import array

from wye.ai.yinsh import lines
from wye.games.yinsh import board
from wye.games.yinsh.state import YinshState

COMPILED = not __file__.endswith(".py")
MAX_ACTIONS = 160
"""No ring sees more than 27 points."""

# Bound again here so that they become C variables.
PLACE, MOVE, REMOVE_ROW, REMOVE_RING, OVER = range(len(lines.PHASES))
PASS = lines.PASS
HOME = lines.HOME
TURNED = lines.TURNED
INNER = lines.INNER
PAST_MARKERS = lines.PAST_MARKERS
BEFORE_RINGS = lines.BEFORE_RINGS
LOWEST = lines.LOWEST
ROW_STARTS = lines.ROW_STARTS
TOGGLE = lines.TOGGLE
MARKER, RING, FLIP = lines.MARKER, lines.RING, lines.FLIP
MIXER = 0x9E3779B97F4A7C15
WORD = 0xFFFFFFFFFFFFFFFF


class Position:
    """A position that is overwritten in place. `seat` stays 0 or 1 once the game is over."""

    def __init__(self) -> None:
        self.lines = lines.EMPTY[:]
        self.rings = [0] * 10  # home cells: White's from index 0, Black's from index 5
        self.ring_count = [0, 0]
        self.inner = [0, 0]  # each colour's markers, as in `lines.INNER`
        self.needs = [0, 0]  # how many more rows win the game
        self.phase = self.seat = self.mover = self.pool = self.blitz = 0

    def load(self, state: YinshState) -> None:
        if not lines.fits(state):
            raise ValueError("no game of YINSH reaches this position")
        self.lines = lines.EMPTY[:]
        for seat in range(2):
            self.ring_count[seat] = self.inner[seat] = 0
            self.needs[seat] = state.target - state.removed[seat]
            for name in board.names(state.rings[seat]):
                self._add_ring(seat, lines.CELLS[name][0])
            for name in board.names(state.markers[seat]):
                self._toggle_marker(seat, lines.CELLS[name][0])
        self.phase = lines.PHASES.index(state.phase)
        self.seat, self.mover, self.pool, self.blitz = state.seat, state.mover, state.pool, state.blitz

    def legal_actions(self) -> list[int]:
        found = array("i", [0]) * MAX_ACTIONS
        return found[: self.generate(found, 0)].tolist()

    def generate(self, found: "array[int]", count: int) -> int:
        """Write the actions from index `count` on, and return the index after the last."""
        seat = self.seat
        if self.phase == MOVE:
            end = self._ring_moves(seat, found, count)
            # Two blocked players end the game. That is too rare to look for after each move.
            if end == count and self._ring_moves(1 - seat, found, count) > count:
                found[count] = PASS
                return count + 1
            return end
        if self.phase == PLACE:
            for line in range(11):
                for place in range(10):
                    if not self.lines[line] >> (50 + place) & 1:
                        found[count] = 256 * line + 17 * place
                        count += 1
        elif self.phase == REMOVE_ROW:
            for line in range(33):
                starts = ROW_STARTS[self.lines[line] >> (30 + 10 * seat) & 1023]
                while starts:
                    found[count] = 256 * line + 17 * LOWEST[starts] + 4
                    count += 1
                    starts &= starts - 1
        elif self.phase == REMOVE_RING:
            for ring in range(self.ring_count[seat]):
                cell = self.rings[5 * seat + ring]
                found[count] = 16 * cell + (cell & 15)
                count += 1
        return count

    def follow(self, before: "Position", action: int) -> None:
        """Become the position that `action` makes of `before`."""
        self.lines[:] = before.lines
        self.rings[:] = before.rings
        self.ring_count[:] = before.ring_count
        self.inner[:] = before.inner
        self.needs[:] = before.needs
        self.phase, self.seat, self.mover = before.phase, before.seat, before.mover
        self.pool, self.blitz = before.pool, before.blitz
        self.play(action)

    def play(self, action: int) -> None:
        seat, cell = self.seat, action >> 4
        if self.phase == MOVE:
            self.mover = seat
            if action != PASS and self._move(seat, cell, cell & ~15 | action & 15):
                self._settle()
            else:
                self.seat = 1 - seat
                self.phase = MOVE if self.pool else OVER
        elif self.phase == PLACE:
            self._add_ring(seat, cell)
            self.mover, self.seat = seat, 1 - seat
            self.phase = MOVE if self.ring_count[0] + self.ring_count[1] == 10 else PLACE
        elif self.phase == REMOVE_ROW:
            for step in range(5):
                self._toggle_marker(seat, cell + step)
            self.pool += 5
            self.phase = REMOVE_RING
        else:
            self._toggle(RING + seat, cell)
            self._relabel_ring(seat, cell, self.rings[5 * seat + self.ring_count[seat] - 1])
            self.ring_count[seat] -= 1
            self.needs[seat] -= 1
            if self.needs[seat]:
                self._settle()
            else:
                self.phase = OVER

    def lead(self) -> int:
        """How many more rings `seat` has removed than the other player."""
        return self.needs[1 - self.seat] - self.needs[self.seat]

    def key(self) -> int:
        """A 64-bit hash. The columns hold every piece, and the rings imply the scores."""
        key = 4 * self.phase + 2 * self.seat + self.mover
        for line in range(11):
            key = (key ^ key >> 29) * MIXER + self.lines[line] & WORD
        return (key ^ key >> 29) * MIXER & WORD

    def _ring_moves(self, seat: int, found: "array[int]", count: int) -> int:
        for ring in range(self.ring_count[seat]):
            cell = self.rings[5 * seat + ring]
            for _axis in range(3):
                word, table = self.lines[cell >> 4], (cell & 15) << 10
                ends = (
                    PAST_MARKERS[table | (word >> 30 | word >> 40) & 1023] & BEFORE_RINGS[table | word >> 50]
                )
                while ends:
                    found[count] = 16 * cell + LOWEST[ends]
                    count += 1
                    ends &= ends - 1
                cell = TURNED[cell]
        return count

    def _move(self, seat: int, start: int, end: int) -> int:
        """Returns nonzero if the move may have made a row."""
        self.pool -= 1
        self._relabel_ring(seat, HOME[start], HOME[end])
        self._toggle(RING + seat, start)
        self._toggle(RING + seat, end)
        self._toggle_marker(seat, start)
        rows = self._rows_across(start)
        word = self.lines[start >> 4]
        between = (1 << (max(start, end) & 15)) - (2 << (min(start, end) & 15))
        crossed = (word >> 30 | word >> 40) & between
        while crossed:
            cell = start & ~15 | LOWEST[crossed]
            crossed &= crossed - 1
            self._toggle(FLIP, cell)
            self.inner[0] ^= INNER[cell]
            self.inner[1] ^= INNER[cell]
            rows |= self._rows_across(cell)
        return rows | self._rows_along(start)

    def _settle(self) -> None:
        """Find who is to act, and how, when there may be rows on the board."""
        mover, own, other = self.mover, 0, 0
        for line in range(33):
            own |= ROW_STARTS[self.lines[line] >> (30 + 10 * mover) & 1023]
            other |= ROW_STARTS[self.lines[line] >> (40 - 10 * mover) & 1023]
        self.seat = mover if own else 1 - mover
        self.phase = REMOVE_ROW if own or other else MOVE if self.pool else OVER

    def _rows_along(self, cell: int) -> int:
        word = self.lines[cell >> 4]
        return ROW_STARTS[word >> 30 & 1023] | ROW_STARTS[word >> 40 & 1023]

    def _rows_across(self, cell: int) -> int:
        return self._rows_along(TURNED[cell]) | self._rows_along(TURNED[TURNED[cell]])

    def _toggle(self, piece: int, cell: int) -> None:
        for _axis in range(3):
            self.lines[cell >> 4] ^= TOGGLE[16 * piece + (cell & 15)]
            cell = TURNED[cell]

    def _toggle_marker(self, seat: int, cell: int) -> None:
        self._toggle(MARKER + seat, cell)
        self.inner[seat] ^= INNER[cell]

    def _add_ring(self, seat: int, cell: int) -> None:
        self._toggle(RING + seat, cell)
        self.rings[5 * seat + self.ring_count[seat]] = cell
        self.ring_count[seat] += 1

    def _relabel_ring(self, seat: int, old: int, new: int) -> None:
        for ring in range(5):
            cell = self.rings[5 * seat + ring]
            self.rings[5 * seat + ring] = new if cell == old else cell


def perft(position: Position, depth: int) -> int:
    """The number of sequences of exactly `depth` actions. Every action is applied, the last included."""
    found = array("i", [0]) * (MAX_ACTIONS * depth)
    return _perft(position, [Position() for _ in range(depth)], depth, found, 0) if depth else 1


def _perft(position: Position, spares: list[Position], depth: int, found: "array[int]", first: int) -> int:
    child, end, total = spares[depth - 1], position.generate(found, first), 0
    for index in range(first, end):
        child.follow(position, found[index])
        total += _perft(child, spares, depth - 1, found, end) if depth > 1 else 1
    return total


def playouts(state: YinshState, games: int, seed: int) -> list[int]:
    """Play to the end with uniformly random actions. Returns White's wins, Black's wins and the draws."""
    start, position, found = Position(), Position(), array("i", [0]) * MAX_ACTIONS
    start.load(state)
    tally = [0, 0, 0]
    for _game in range(games):
        current = start
        while count := current.generate(found, 0):
            seed = seed * MIXER + 1 & WORD
            position.follow(current, found[(seed >> 32) * count >> 32])
            current = position
        lead = current.lead()
        tally[current.seat ^ (lead < 0) if lead else 2] += 1
    return tally
