# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""Yoté at a table of a batch. It follows `wye.games.yote.encoding`."""

from wye.ai.yote import codes
from wye.ai.yote.codes import OVER
from wye.ai.yote.kernel_rules import Position, Variant
from wye.envs.kernel_batch import Table, Writer
from wye.games.yote import encoding
from wye.games.yote.board import PIECES
from wye.games.yote.state import YoteState

_KNOWN = {codes.CODES[action]: number for number, action in enumerate(encoding.ACTIONS)}
NUMBERS = [_KNOWN.get(code, 0) for code in range(codes.PASS + 1)]


class GameTable(Table):
    def __init__(self, seed: int, start: YoteState) -> None:
        super().__init__(seed)
        self.start, self.limit = start, start.rules.no_progress_limit
        variant = Variant(start.rules)
        # A position plays into its `next`, so two of them take turns.
        self.position, other = Position(variant), Position(variant)
        self.position.next, other.next = other, self.position

    def set_up(self) -> None:
        self.position.load(self.start)

    def play(self, code: int) -> None:
        self.position = self.position.play(code)

    def survey(self) -> int:
        position = self.position
        self.seat = position.seat
        position.generate(False)
        for index in range(position.size):
            self.offer(NUMBERS[position.actions[index]], position.actions[index])
        if self.offered or not position.result:
            return 0
        return 1 << (self.seat if position.result > 0 else 1 - self.seat)

    def observe(self, writer: Writer) -> None:
        position = self.position
        _plane(writer, position.mine)
        _plane(writer, position.theirs)
        _plane(writer, position.jumper)
        writer.one_hot(position.phase, OVER)
        writer.share(1, 1)  # The viewer is to act.
        writer.share(position.my_hand, PIECES)
        writer.share(position.their_hand, PIECES)
        writer.share(position.huffs, PIECES)
        if self.limit:
            writer.share(self.limit - position.patience, self.limit)
        else:
            writer.skip(1)


def _plane(writer: Writer, squares: int) -> None:
    for row in range(5):
        for column in range(6):
            if squares >> 8 * row + column & 1:
                writer.mark(6 * (4 - row) + column)
    writer.skip(30)
