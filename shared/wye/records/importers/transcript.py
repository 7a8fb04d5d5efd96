"""What each reader makes of a file, before any rules are applied to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wye.games import Board
from wye.matches.model import events as ev
from wye.matches.model.play import MAX_PLIES
from wye.records.reading import Unreadable

FORFEITS: dict[str, ev.Forfeit] = {
    "resign": "resignation",
    "resigns": "resignation",
    "resignation": "resignation",
    "timeout": "timeout",
    "idle": "idle",
    "no_show": "no_show",
    "walkout": "walkout",
}
STILL_HIDDEN = "a card is still hidden. Export the match again once it is over"
MAX_MOVES = MAX_PLIES + 100
MAX_RESULTS = 10


class Misfit(Unreadable):
    """The file does not fit the rules that were tried, although its first `fitted` moves do."""

    def __init__(self, cause: str, line: int | None, fitted: int) -> None:
        super().__init__(cause, line)
        self.fitted = fitted


class Move(NamedTuple):
    line: int | None
    action: str
    """In Wye's notation, or a key of `FORFEITS`."""
    seat: int | None = None
    """Who made it, if the file says."""
    ply: int | None = None


class Name(NamedTuple):
    line: int | None
    text: str


class Stated(NamedTuple):
    """What a file says about its result, in its own words."""

    line: int | None
    text: str
    required: bool = True
    """Whether the words must be understood if the moves leave the game open."""
    names_winner: bool = False
    """Whether a player who alone is named has won, whatever the language."""


@dataclass
class Transcript:
    game: str | None = None
    likely_game: str | None = None
    """The game to take if the moves fit several."""
    options: dict[str, object] | None = None
    rules: int | None = None
    start: Board | None = None
    """The board that the moves begin on, if not the usual one."""
    names: dict[int | str, Name] = field(default_factory=dict)
    """By seat, or by a colour in lower case, whose seat depends on the game."""
    colours: tuple[str, ...] | None = None
    """Each seat's colour, if the file departs from the game's rules."""
    moves: list[Move] = field(default_factory=list)
    results: list[Stated] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    """Where the file gives its `game`, `options`, `rules` and `position`."""

    def add(self, line: int | None, action: str, seat: int | None = None, ply: int | None = None) -> None:
        if len(self.moves) == MAX_MOVES:
            raise Unreadable(f"a match has at most {MAX_PLIES:,} actions", line)
        self.moves.append(Move(line, action.strip().lower(), seat, ply))

    def add_result(self, stated: Stated) -> None:
        if len(self.results) == MAX_RESULTS:
            raise Unreadable(f"the file states more than {MAX_RESULTS} results", stated.line)
        self.results.append(stated)

    def take_back(self, to: int) -> None:
        """Drop the actions from a ply on. A forfeit has no ply, and stands."""
        forfeits: list[Move] = []
        while self.moves and ((ply := self.moves[-1].ply) is None or ply >= to):
            move = self.moves.pop()
            forfeits[:0] = [move] if ply is None else []
        self.moves += forfeits
