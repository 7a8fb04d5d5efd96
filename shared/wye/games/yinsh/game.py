"""YINSH's options, endings and board view."""

from collections.abc import Mapping
from typing import Any, ClassVar, get_args

from wye.games.checks import checked, require
from wye.games.contract import Board, Dice, Game
from wye.games.options import Option, Options
from wye.games.yinsh import invariants
from wye.games.yinsh.board import named
from wye.games.yinsh.state import MARKERS, RINGS, Phase, YinshState


def _by_seat(item: Mapping[str, Any], description: str) -> dict[str, Any]:
    return {"type": "array", "items": item, "minItems": 2, "maxItems": 2, "description": description}


def _points(most: int) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string", "pattern": "^[a-k]([1-9]|1[01])$"}, "maxItems": most}


_FIELDS = {
    "phase": {"type": "string", "enum": list(get_args(Phase)), "description": "The kind of action due."},
    "to_act": {
        "type": ["integer", "null"],
        "enum": [0, 1, None],
        "description": "0 for White, 1 for Black, null once the game is over.",
    },
    "mover": {
        "type": "integer",
        "enum": [0, 1],
        "description": "The seat that placed, moved or passed last (1 at the start). "
        "The other seat does so next, once any rows are removed.",
    },
    "turn": {"type": "integer", "minimum": 0, "description": "Turns completed, placements included."},
    "rings": _by_seat(_points(RINGS), "The points of White's rings, then of Black's."),
    "markers": _by_seat(_points(MARKERS), "The points of the white markers, then of the black."),
    "pool": {"type": "integer", "minimum": 0, "maximum": MARKERS, "description": "Markers not on the board."},
    "removed": _by_seat(
        {"type": "integer", "minimum": 0, "maximum": 3}, "Rings removed by White and by Black: the scores."
    ),
    "target": {"type": "integer", "enum": [1, 3], "description": "The score that wins."},
    "diagram": {
        "type": "array",
        "items": {"type": "string"},
        "description": "The board as lines of text for people: W and B are rings, w and b are markers.",
    },
}


class Yinsh(Game):
    name = "yinsh"
    title = "YINSH"
    option_list = (Option("blitz", False, "Blitz", "The first ring removed wins, instead of the third."),)
    presets: ClassVar[Mapping[str, Options]] = {"default": {}, "blitz": {"blitz": True}}
    endings: ClassVar[Mapping[str, str]] = {
        "rings": "A player removed enough rings to win.",
        "markers": "All 51 markers are on the board.",
        "blocked": "Neither player can move a ring.",
    }
    board_schema: ClassVar[Mapping[str, Any]] = {
        "type": "object",
        "description": "A YINSH position. Seat 0 is White and seat 1 is Black. Nothing is hidden.",
        "properties": _FIELDS,
        "required": list(_FIELDS),
        "additionalProperties": False,
    }

    def start(self, options: Options) -> YinshState:
        return YinshState(bool(options["blitz"]))

    def from_view(self, options: Options, board: Board, rng: Dice) -> YinshState:
        return checked(self.title, lambda: invariants.check(_read(options, board)))


def _read(options: Options, board: Board) -> YinshState:
    require((board["to_act"] is None) == (board["phase"] == "over"), "a seat is to act until the end")
    return YinshState(
        blitz=bool(options["blitz"]),
        phase=board["phase"],
        seat=board["to_act"] or 0,
        mover=board["mover"],
        turns_played=board["turn"],
        rings=(named(board["rings"][0]), named(board["rings"][1])),
        markers=(named(board["markers"][0]), named(board["markers"][1])),
        removed=(board["removed"][0], board["removed"][1]),
    )
