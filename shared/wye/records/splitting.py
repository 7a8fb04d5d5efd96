"""Taking the records of a file one at a time, so that its length costs no memory."""

import re
from collections.abc import Iterator
from typing import Any

from wye.core.refusals import TooLarge
from wye.records import reading
from wye.records.reading import Incomplete, Unreadable

_GAP = re.compile(r"(?:[\s\ufeff]++|\xef\xbb\xbf)*+")
"""What may lie between records. Joining files leaves their BOMs there."""
_TOURNAMENT = re.compile(r'"format"\s*:\s*"wye-tournament-')
_MAX_TOURNAMENT_BYTES = 64 << 20


def records(blocks: Iterator[bytes]) -> Iterator[Any]:
    """Yield each JSON value of a file, or each item if the file is one array. There is at least one."""
    window = _Window(reading.decode_blocks(blocks))
    if not window.peek():
        raise Unreadable("the file is empty")
    if window.take("["):
        yield from _items(window)
    else:
        while window.peek():
            yield window.value()


def _items(window: "_Window") -> Iterator[Any]:
    if window.take("]"):
        raise Unreadable("the array holds no Wye record", window.line)
    yield window.value()
    while window.take(","):
        yield window.value()
    if not window.peek():
        raise Incomplete("the file is incomplete: it stops before the `]` that ends the array", window.line)
    if not window.take("]"):
        raise Unreadable("this is not JSON: a `,` or a `]` belongs here", window.line)
    if window.peek():
        raise Unreadable("there is more after the end of the array", window.line)


class _Window:
    """The part of a text that has been read and not yet parsed."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text, self._at = "", 0
        self.line = 1

    def peek(self) -> str:
        """Skip a gap, and return the character after it, or nothing at the end of the file."""
        while True:
            if gap := _GAP.match(self._text, self._at):
                self._advance(gap.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, mark: str) -> bool:
        """Pass over a punctuation mark if it comes next, and return whether it did."""
        if found := self.peek() == mark:
            self._advance(self._at + 1)
        return found

    def value(self) -> Any:
        """Parse the next value, reading as much as it takes."""
        self.peek()
        while True:
            try:
                value, end = reading.parse_json(self._text, self._at, self.line)
            except Incomplete:
                self._check_size(len(self._text))
                if not self._read_more():
                    raise
            else:
                self._check_size(end)
                self._advance(end)
                return value

    def _check_size(self, end: int) -> None:
        is_tournament = _TOURNAMENT.search(self._text, self._at, min(end, self._at + reading.MAX_BYTES))
        limit = _MAX_TOURNAMENT_BYTES if is_tournament else reading.MAX_BYTES
        if end - self._at > limit:
            raise TooLarge("file_too_large", f"line {self.line}: the record is larger than {limit >> 20} MB")

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        """Double the window, so that a long record is parsed only a few times. Return False at the end."""
        rest = self._text[self._at :]
        added, size = [], 0
        for piece in self._pieces:
            added.append(piece)
            size += len(piece)
            if size > len(rest):
                break
        self._text, self._at = "".join([rest, *added]), 0
        return size > 0
