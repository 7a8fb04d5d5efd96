"""YINSH games from Boardspace.net, in the SGF of 2005 and in the later one that confirms with `Done`."""

import re
from collections.abc import Iterator

from wye.records.importers import notation
from wye.records.importers.transcript import Name, Stated, Transcript
from wye.records.reading import Unreadable

MAX_PROPERTIES = 100_000
START = re.compile(r"\A\s*+\((?=\s*+(?:[;()]|\Z|[\w-]*+\s*+\[))|^[ \t]*+\((?=[ \t\n]{0,9};)", re.MULTILINE)
"""Where the game begins. SGF allows other text above it."""

_TOKEN = re.compile(r"[\s;]*+(?:([A-Za-z0-9_-]*+)\s*+\[((?:[^\]\\]++|\\.)*+)\]|([^\s;]))", re.DOTALL)
_CUT_PROPERTY = re.compile(r"[\w-]*+\s*+(?:\[|\Z)")
_POINT = re.compile(r"\b([a-k]) ([0-9]{1,2})\b")
_POINTS = re.compile("[a-k][0-9]{1,2}")
_VARIANTS = {"yinsh": False, "yinsh-blitz": True}
_SUPPLY = "supply"
_INCOMPLETE = "the file is incomplete: it stops before the `)` that ends the game"


def read(text: str) -> Transcript:
    game = _Game()
    for line, name, value in _properties(text):
        word = value.strip().lower()
        if name == "GM" and word not in ("24", "yinsh"):
            raise Unreadable(f"this is not YINSH, which is GM[24], but GM[{value[:20]!r}]", line)
        if name == "SU":
            if word not in _VARIANTS:
                raise Unreadable(f"the variant must be Yinsh or Yinsh-blitz, not {value[:40]!r}", line)
            game.transcript.options = {"blitz": _VARIANTS[word]}
        elif name == "RE":
            game.transcript.add_result(Stated(line, value, required=False, names_winner=True))
        elif name in ("P0", "P1"):
            game.hear(line, int(name[1]), value.strip())
    return game.finish()


def _properties(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield the line, name and value of each property. Nodes add nothing to their order."""
    opening = START.search(text)
    line, at, counted, brackets = 1, opening.start() if opening else 0, 0, ""
    for _ in range(MAX_PROPERTIES):
        if not (token := _TOKEN.match(text, at)):
            if brackets != "()":
                raise Unreadable(_INCOMPLETE, line)
            return
        name, value, stray = token.groups()
        start = token.start(3 if stray else 1)
        line, at, counted = line + text.count("\n", counted, start), token.end(), start
        if brackets == "()":
            raise Unreadable("there is more after the end of the game. Import one at a time", line)
        if stray == "(" and brackets:
            raise Unreadable("a variation begins here, and only a game without any can be read", line)
        if stray in ("(", ")"):
            brackets += stray
        elif stray and _CUT_PROPERTY.match(text, start):
            raise Unreadable(_INCOMPLETE, line)
        elif stray:
            raise Unreadable(f"SGF has NAME[value] here, not {text[start : start + 20]!r}", line)
        else:
            yield line, name.upper(), re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL)
    raise Unreadable(f"the file has more than {MAX_PROPERTIES:,} properties", line)


class _Game:
    """Works the moves out from what Boardspace records, which is each thing that the mouse did."""

    def __init__(self) -> None:
        self.transcript = Transcript(notation.GAME, options={})
        self._names: dict[int, Name] = {}
        self._first = 0
        """The player who starts, and so takes seat 0."""
        self._lifted: tuple[int, str] | None = None
        """The seat that holds a ring, and the point that it came from or `_SUPPLY`."""
        self._confirmed = 0
        self._white: int | None = None
        """The player who has moved the white pieces."""

    def hear(self, line: int, player: int, value: str) -> None:
        words = value.lower().split()
        if words[:1] == ["id"]:
            self._names[player] = Name(line, value[2:].strip().removeprefix('"').removesuffix('"'))
            return
        command = " ".join(words[1:] if words and words[0].isdecimal() else words)
        words = _POINT.sub(r"\1\2", command[:100]).split()
        if words[:1] in (["place"], ["remove"]) and len(words) > 1:
            white = player ^ words[1].startswith("b")
            if self._white not in (None, white):
                raise Unreadable(f"P{player} uses the other player's pieces in {value[:40]!r}", line)
            self._white = white
        if not self._obey(line, player ^ self._first, words):
            raise Unreadable(f"the command {value[:40]!r} is unknown or out of place", line)

    def finish(self) -> Transcript:
        self.transcript.names = {player ^ self._first: name for player, name in self._names.items()}
        self.transcript.colours = ("black", "white") if self._first else None
        return self.transcript

    def _obey(self, line: int, seat: int, words: list[str]) -> bool:
        points = [word for word in words if _POINTS.fullmatch(word)]
        origin = self._lifted[1] if self._lifted and self._lifted[0] == seat else None
        match ["." if word in points else word for word in words]:
            case ["time" | "ranking", *_] | ["pick", "w" | "b"]:
                pass
            case ["start", "white" | "black" as colour] if not self.transcript.moves:
                self._first = int(colour == "black")
            case ["done"]:
                self._confirmed = len(self.transcript.moves)
            case ["pick", "wr" | "br"]:
                self._lifted = (seat, _SUPPLY)
            case ["drop", "wr" | "br" | "w" | "b"]:
                self._lifted = None
            case ["place", "w" | "b", "."]:
                self._lifted = (seat, points[0])
            case ["pick", "board", "."]:
                return origin is not None or self._take_back(seat)
            case ["drop", "board", "."] if origin == points[0]:
                pass
            case ["drop", "board", "."] if origin and origin != _SUPPLY:
                self._play(line, seat, f"{origin}-{points[0]}")
            case ["drop", "board", "."] if origin:
                self._place(line, seat, points[0])
            case ["place", "wr" | "br", "."]:
                self._place(line, seat, points[0])
            case ["move", ".", "."]:
                self._play(line, seat, "-".join(points))
            case ["remove", "w" | "b", ".", "."]:
                self._play(line, seat, notation.row(*points))
            case ["remove", "wr" | "br", "."]:
                self._play(line, seat, f"x{points[0]}")
            case ["pass" | "resign" as action]:
                self._play(line, seat, action)
            case ["winontime"]:
                self._play(line, 1 - seat, "timeout")
            case _:
                return False
        return True

    def _play(self, line: int, seat: int, action: str) -> None:
        self._lifted = None
        self.transcript.add(line, action, seat)

    def _place(self, line: int, seat: int, point: str) -> None:
        if _POINTS.fullmatch(self._unconfirmed(seat)):
            self.transcript.moves.pop()
        self._play(line, seat, point)

    def _take_back(self, seat: int) -> bool:
        origin, moved, _ = self._unconfirmed(seat).partition("-")
        if not _POINTS.fullmatch(origin):
            return False
        self.transcript.moves.pop()
        self._lifted = (seat, origin if moved else _SUPPLY)
        return True

    def _unconfirmed(self, seat: int) -> str:
        """Return the last action, if it is this seat's and no `Done` has followed it."""
        moves = self.transcript.moves
        return moves[-1].action if len(moves) > self._confirmed and moves[-1].seat == seat else ""
