"""Games written out as text: lists of actions, YINSH's numbered turns, and Wye's own text export."""

import re
from collections.abc import Iterable, Iterator

from wye.records import text as export
from wye.records.importers import notation
from wye.records.importers.transcript import Move, Transcript
from wye.records.reading import Unreadable, read_options

MAX_LINES = 100_000

_HEADER = re.compile(
    r"(game|options|rules|result|seat [0-3]|white|black|clock|date|imported|head) ?: ?(.*)", re.IGNORECASE
)
_ROW = re.compile(r"([0-9]{1,6}|-) [0-9:.]+ ([0-3]|chance) (\S+)(?: [0-9:.]+)?")
_TAKEBACK = re.compile("takeback:([0-9]{1,6})")
_WORD = re.compile(r"(?P<number>[0-9]{1,6})[.)]|[^ ,;]+")
_TYPOGRAPHY = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u00d7", "------x")
_SEATS = {"white": 0, "black": 1}


def read(text: str) -> Transcript:
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"the file has more than {MAX_LINES:,} lines")
    transcript = Transcript()
    lines = [(number, " ".join(line.split())) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if lines and lines[0][1].lower().startswith(export.TITLE.lower()):
        _read_rows(transcript, _without_headers(transcript, lines[1:]))
        if transcript.result is None:
            raise Unreadable("the text stops before its `Result:` line", lines[-1][0])
    else:
        _read_words(transcript, _without_headers(transcript, lines))
    return transcript


def _without_headers(transcript: Transcript, lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the lines of moves, in lower case and without comments. Headers go into `transcript`."""
    for number, line in lines:
        if not (header := _HEADER.fullmatch(line)):
            yield number, line.partition("#")[0].strip().lower().translate(_TYPOGRAPHY)
            continue
        name, value = header[1].lower(), header[2].partition("#")[0].strip()
        if name == "game":
            if transcript.game:
                raise Unreadable("a second game begins here. Import one at a time", number)
            transcript.game, transcript.lines[name] = value, number
        elif name == "options":
            transcript.options, transcript.lines[name] = read_options(value, number), number
        elif name == "rules":
            if not re.fullmatch("[1-9][0-9]{0,3}", value):
                raise Unreadable(f"`Rules:` takes the number of a version, not {value[:40]!r}", number)
            transcript.rules = int(value)
        elif name == "result":
            transcript.result = Move(number, value.lower())
        elif name in _SEATS or name.startswith("seat"):
            transcript.names[_SEATS[name] if name in _SEATS else int(name[-1])] = header[2]


def _read_rows(transcript: Transcript, lines: Iterable[tuple[int, str]]) -> None:
    ply = 0
    for number, line in lines:
        if not (row := _ROW.fullmatch(line)):
            raise Unreadable(f"a row has a ply, a time, a seat and an action, unlike {line[:40]!r}", number)
        if row[1] != "-":
            if int(row[1]) != ply:
                raise Unreadable(f"ply {ply} should come next, not {row[1]}", number)
            ply += 1
        if takeback := _TAKEBACK.fullmatch(row[3]):
            transcript.take_back(int(takeback[1]))
        else:
            seat = None if row[2] == "chance" else int(row[2])
            transcript.add(number, row[3], seat, None if row[1] == "-" else int(row[1]))


def _read_words(transcript: Transcript, lines: Iterable[tuple[int, str]]) -> None:
    turn = 0
    for number, line in lines:
        for word in _WORD.finditer(line.replace(" - ", "-")):
            if word["number"] is None:
                for action in notation.actions(word[0]):
                    transcript.add(number, action)
                continue
            turn += 1
            transcript.likely_game = notation.GAME
            if int(word["number"]) != turn:
                raise Unreadable(f"turn {turn} should come next, not {word['number']}", number)
