# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""YINSH at a table of a batch. It follows `wye.games.yinsh.encoding`."""

from array import array

from wye.ai.yinsh import lines
from wye.ai.yinsh.kernel_board import MAX_ACTIONS, Position
from wye.envs.kernel_batch import Table, Writer
from wye.games.yinsh import board, encoding
from wye.games.yinsh.state import MARKERS, YinshState

SIDE = len(board.COLUMNS)
PLANE = SIDE * SIDE
REMOVE_ROW, OVER = lines.REMOVE_ROW, lines.OVER
LOWEST = lines.LOWEST
REMOVAL = lines.PASS + 1
"""Added to the kernel's action in `NUMBERS` if it removes a row or a ring."""


def _numbers() -> list[int]:
    known = {action: number for number, action in enumerate(encoding.ACTIONS)}
    numbers = [0] * (2 * REMOVAL)
    numbers[lines.PASS] = known["pass"]
    for line, names in enumerate(lines.LINES):
        for start in range(len(names)):
            for end in range(len(names)):
                code = 256 * line + 16 * start + end
                numbers[code] = known[lines.spell(code, lines.MOVE)]
                numbers[REMOVAL + code] = known.get(lines.spell(code, REMOVE_ROW), 0)
    return numbers


NUMBERS = _numbers()
# A column's points lie side by side in a plane.
COLUMN_STARTS = [SIDE * column + span[0] - 1 for column, span in enumerate(board.SPANS)]
COLUMN_SIZES = [high - low + 1 for low, high in board.SPANS]


class GameTable(Table):
    def __init__(self, seed: int, start: YinshState) -> None:
        super().__init__(seed)
        self.start, self.later = Position(), Position()  # Loading is slow, so the start is kept.
        self.start.load(start)
        self.position, self.target = self.start, start.target
        self.found = array("i", [0]) * MAX_ACTIONS

    def set_up(self) -> None:
        self.position = self.start

    def play(self, code: int) -> None:
        if self.position is self.start:
            self.later.follow(self.start, code)
            self.position = self.later
        else:
            self.position.play(code)

    def survey(self) -> int:
        position = self.position
        self.seat = position.seat
        removal = REMOVAL if position.phase >= REMOVE_ROW else 0
        for index in range(position.generate(self.found, 0)):
            self.offer(NUMBERS[removal + self.found[index]], self.found[index])
        lead = position.lead()
        if self.offered or not lead:
            return 0
        return 1 << (self.seat if lead > 0 else 1 - self.seat)

    def observe(self, writer: Writer) -> None:
        position, seat = self.position, self.seat
        for side in range(2):
            for ring in range(position.ring_count[seat ^ side]):
                cell = position.rings[5 * (seat ^ side) + ring]
                writer.mark(COLUMN_STARTS[cell >> 4] + (cell & 15))
            writer.skip(PLANE)
        for side in range(2):
            for column in range(SIDE):
                markers = position.lines[column] >> (30 + 10 * (seat ^ side)) & 1023
                while markers:
                    writer.mark(COLUMN_STARTS[column] + LOWEST[markers])
                    markers &= markers - 1
            writer.skip(PLANE)
        for column in range(SIDE):
            writer.mark_run(COLUMN_STARTS[column], COLUMN_SIZES[column])
        writer.skip(PLANE)
        writer.one_hot(position.phase, OVER)
        writer.share(1, 1)  # The viewer is to act.
        writer.share(position.mover == seat, 1)
        for side in range(2):
            writer.share(self.target - position.needs[seat ^ side], self.target)
        writer.share(position.pool, MARKERS)
