"""Games written out as text: lists of actions, YINSH's numbered turns, and Wye's own text export."""

import re
from collections.abc import Iterable, Iterator

from wye.records import text as export
from wye.records.importers import headers, notation
from wye.records.importers.transcript import Stated, Transcript
from wye.records.reading import Unreadable

MAX_LINES = 100_000

_EXPORT = re.compile(rf"{export.TITLE} [a-z2-7]{{16}}", re.IGNORECASE)
_ROW_START = re.compile(r"([0-9]{1,6}|-) [0-9]+:")
_ROW = re.compile(r"([0-9]{1,6}|-) [0-9:.]+ ([0-3]|chance) (\S+)(?: [0-9:.]+)?")
_TAKEBACK = re.compile("takeback:([0-9]{1,6})")
_WORD = re.compile(r'(?P<number>[0-9]{1,6})(?:[.)]|(?=[ ,;|"]++[a-z]))|[^ ,;|"]+')
_COLUMNS = re.compile(r'(?:white|black|moves?|turns?|actions?|ply|number|no|nr|[ ,;|"/:.=_+`-]++)++')
_PROSE = re.compile(r"[a-z]{3}|[^\x00-\x7f]|[0-9]{4}")
_NO_COLON = re.compile(r"(result|winner|options|seat [0-9])\b")
_RESULT_LINE = re.compile(r"(white|black|seat [0-9]) (wins|won|resigns|resigned|loses|lost)\b")
_RESULT_WORDS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")


def read(text: str) -> Transcript:
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"the file has more than {MAX_LINES:,} lines")
    transcript = Transcript()
    lines = [(number, " ".join(line.split())) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    titled = any(_EXPORT.fullmatch(line) for _, line in lines)
    ends = any(line[:6].lower() == "result" for _, line in lines)
    # An export that was cut in a header would otherwise be refused for that header.
    moves = list(_moves(transcript, lines)) if ends or not titled else []
    if titled or (moves and _ROW.fullmatch(moves[0][1])):
        if not transcript.results:
            raise Unreadable("the text is incomplete: it stops before its `Result:` line", lines[-1][0])
        _read_rows(transcript, moves)
    else:
        _read_words(transcript, moves)
    return transcript


def _moves(transcript: Transcript, lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the lines of moves, in lower case and without comments. Headers go into `transcript`."""
    title: tuple[int, str] | None = None
    begun = False
    for number, whole in lines:
        rest = headers.read_line(transcript, number, whole)
        line = rest.partition("#")[0].strip().lower().translate(notation.TYPOGRAPHY)
        if not line or _COLUMNS.fullmatch(line) or line.startswith(export.TITLE.lower()):
            continue
        if found := _NO_COLON.match(line):
            raise Unreadable(f"a header needs a colon, as in `{found[1].title()}:`", number)
        if _RESULT_LINE.match(line):
            transcript.add_result(Stated(number, line))
        elif begun or notation.holds_action(line) or _ROW_START.match(line) or not _PROSE.search(line):
            begun = True
            yield number, line
        else:
            title = title or (number, line)
    # With nothing under it, a title is more likely a file of another kind.
    if title and not (begun or transcript.results):
        cause = (
            "no game begins like this. Wye reads Boardspace SGF, YINSH notation, action lists and its exports"
        )
        raise Unreadable(cause, title[0])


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
            if int(takeback[1]) >= ply - 1:
                raise Unreadable(f"a takeback returns to an earlier ply, not to {takeback[1]}", number)
            transcript.take_back(int(takeback[1]))
        else:
            seat = None if row[2] == "chance" else int(row[2])
            transcript.add(number, row[3], seat, None if row[1] == "-" else int(row[1]))


def _read_words(transcript: Transcript, lines: Iterable[tuple[int, str]]) -> None:
    turn = 0
    for number, line in lines:
        for word in _WORD.finditer(line.replace(" - ", "-")):
            if word[0] in _RESULT_WORDS:
                transcript.add_result(Stated(number, word[0]))
            elif word["number"] is None:
                for action in notation.actions(word[0]):
                    transcript.add(number, action)
            else:
                turn += 1
                transcript.likely_game = notation.GAME
                if int(word["number"]) != turn:
                    raise Unreadable(f"turn {turn} should come next, not {word['number']}", number)
