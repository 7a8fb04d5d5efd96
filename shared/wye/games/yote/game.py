"""Yoté's options, presets, endings and board view."""

from collections.abc import Mapping
from typing import Any, ClassVar

from wye.games.checks import checked, require, require_counts
from wye.games.contract import Board, Dice, Game
from wye.games.options import Option, Options
from wye.games.yote import invariants
from wye.games.yote.board import PIECES, SQUARES, read_rows
from wye.games.yote.state import Rules, YoteState

OPTIONS = (
    Option(
        "mandatory_capture", False, "Mandatory capture", "A player who can jump must, also within a chain."
    ),
    Option("multi_jump", True, "Chains of jumps", "A piece that has jumped may jump again in the same turn."),
    Option("bonus_turn", True, "Bonus turn", "A player who captures takes another turn."),
    Option("jump_own", False, "Hop own pieces", "A piece may hop over one piece of its own colour."),
    Option("mandatory_huff", False, "Mandatory huff", "The extra piece that a jump earns must be taken."),
    Option(
        "blocked_player",
        "pass",
        "Blocked player",
        "When the player to move is stuck: they pass, the side with most pieces wins, or they lose.",
        choices=("pass", "most_pieces", "loses"),
    ),
    Option(
        "three_piece_draw",
        "claim",
        "Three-piece draw",
        "With three pieces or fewer on both sides, a draw may be claimed or is automatic.",
        choices=("claim", "automatic"),
    ),
    Option(
        "no_progress_limit",
        100,
        "No-progress limit",
        "The game is drawn after this many turns in a row without a drop or a jump; 0 for no limit.",
        span=(0, 1_000_000_000),
    ),
)

CLASSIC: Options = {
    "multi_jump": False,
    "bonus_turn": False,
    "mandatory_huff": True,
    "blocked_player": "most_pieces",
    "three_piece_draw": "automatic",
}

ENDINGS = {
    "all_captured": "One side has no pieces left.",
    "blocked": "The player to move was blocked.",
    "draw_claimed": "A draw was claimed with three pieces or fewer on both sides.",
    "three_pieces": "Both sides were down to three pieces or fewer.",
    "no_progress": "Too many turns went by without a drop or a jump.",
}

_FIELDS = {
    "rows": {
        "description": "Rows 5 down to 1, each from a to f: B for Black (seat 0), W for White, . for empty.",
        "type": "array",
        "items": {"type": "string", "pattern": "^[BW.]{6}$"},
        "minItems": 5,
        "maxItems": 5,
    },
    "hands": {
        "description": "The pieces that each seat has yet to drop.",
        "type": "array",
        "items": {"type": "integer", "minimum": 0, "maximum": PIECES},
        "minItems": 2,
        "maxItems": 2,
    },
    "seat": {"description": "Whose turn it is, while the game lasts.", "type": "integer", "enum": [0, 1]},
    "phase": {
        "description": "move starts a turn, chain offers another jump, huff offers a piece to remove.",
        "type": "string",
        "enum": ["move", "chain", "huff", "over"],
    },
    "jumper": {
        "description": "In the chain phase, the square of the piece that may jump again.",
        "type": ["string", "null"],
        "pattern": "^[a-f][1-5]$",
    },
    "huffs": {"description": "Huffs earned in this turn and not yet used.", "type": "integer", "minimum": 0},
    "quiet": {"description": "Finished turns since the last drop or jump.", "type": "integer", "minimum": 0},
    "turn": {"description": "Finished turns, bonus turns included.", "type": "integer", "minimum": 0},
    "result": {
        "description": "Once the game is over: why, and the winning seat or null for a draw.",
        "type": ["object", "null"],
        "properties": {"reason": {"type": "string", "enum": list(ENDINGS)}, "winner": {"enum": [0, 1, None]}},
        "required": ["reason", "winner"],
        "additionalProperties": False,
    },
}


class Yote(Game):
    name = "yote"
    title = "Yoté"
    option_list = OPTIONS
    presets: ClassVar[Mapping[str, Options]] = {"default": {}, "classic": CLASSIC}
    endings = ENDINGS
    board_schema: ClassVar[Mapping[str, Any]] = {
        "type": "object",
        "properties": _FIELDS,
        "required": list(_FIELDS),
        "additionalProperties": False,
    }

    def start(self, options: Options) -> YoteState:
        return YoteState(_rules(options))

    def from_view(self, options: Options, board: Board, rng: Dice) -> YoteState:
        return checked(self.title, lambda: invariants.check(_read(options, board)))


def _read(options: Options, board: Board) -> YoteState:
    seat, result = board["seat"], board["result"] or {}
    require_counts("seat", seat, most=1)
    require(len(board["hands"]) == 2, "there are two hands")
    require(set("".join(board["rows"])) <= set("BW."), "a square holds B, W or a dot")
    require(not result or result["reason"] in ENDINGS, "the result names one of the game's endings")
    return YoteState(
        _rules(options),
        seat,
        mine=read_rows(board["rows"], "BW"[seat]),
        theirs=read_rows(board["rows"], "WB"[seat]),
        my_hand=board["hands"][seat],
        their_hand=board["hands"][1 - seat],
        turns=board["turn"],
        quiet=board["quiet"],
        phase=board["phase"],
        jumper=0 if board["jumper"] is None else SQUARES[board["jumper"]],
        huffs=board["huffs"],
        ending=result.get("reason"),
        winner=result.get("winner"),
    )


def _rules(options: Options) -> Rules:
    return Rules._make(options[name] for name in Rules._fields)
