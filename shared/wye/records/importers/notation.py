"""Actions as people write them, and YINSH's own notation where it differs from Wye's."""

import re

from wye import games
from wye.games.yinsh.board import ROWS
from wye.games.yinsh.state import YinshState

GAME = "yinsh"
TYPOGRAPHY = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u00d7", "------x")
VERBS = re.compile("yellow|roll|take|walk|draw|boost|play|work|fill|put|to|first|card|pay|build")
"""What comes before the colon in Yspahan's actions."""

_POINT = "[a-k][0-9]{1,2}"
_RING = re.compile(f"x{_POINT}")
_PART = re.compile(f"(?P<row>x{_POINT}-{_POINT})|x{_POINT}|{_POINT}-{_POINT}")
_TURN = re.compile(f"(?:{_PART.pattern}){{1,12}}")
_ACTION = re.compile(
    rf"(?<![a-z0-9])x?[a-z][0-9]{{1,2}}(?![0-9a-wyz])|\b(?:{VERBS.pattern}):\w"
    rf"|^(?:{VERBS.pattern}) ?:"
    r"|^(?:[0-9]{1,6}[.)] ?)?(?:resign|resigns|resignation|timeout|idle|pass|end)$"
)


def holds_action(text: str) -> bool:
    """Return whether some of a text in lower case looks like an action of any game."""
    return _ACTION.search(text) is not None


def row(one_end: str, other_end: str) -> str:
    return "x" + "-".join(sorted((one_end, other_end), key=lambda point: (point[0], int(point[1:]))))


def actions(word: str) -> list[str]:
    """Split a word into actions. A row's ends come in either order, and its ring may follow: `xh9-h5xi9`."""
    if not _TURN.fullmatch(word):
        return [word]
    return [row(*part[0][1:].split("-")) if part["row"] else part[0] for part in _PART.finditer(word)]


def omitted_row(state: games.State, action: str) -> str | None:
    """Return the row that the short form omits before a ring. Raises `IllegalAction` if there is a choice."""
    if not (isinstance(state, YinshState) and state.phase == "remove_row" and _RING.fullmatch(action)):
        return None
    rows = state.legal_actions()
    # Rows that share no marker are all taken, so their order makes no difference.
    markers = 0
    for one in rows:
        markers |= ROWS[one]
    if markers.bit_count() < 5 * len(rows) or len(rows) > state.target - state.scores[state.seat]:
        raise games.IllegalAction(f"there is a choice of rows, so name one first: {' or '.join(rows)}")
    return rows[0]
