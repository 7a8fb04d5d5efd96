"""Puzzles, and attempts at them."""

from marshmallow import fields, validate
from msgspec import Struct

from wye.core import ids
from wye.puzzles.model import Puzzle
from wye.puzzles.service import PuzzleOffer, PuzzleService, PuzzleVerdict
from wye_http.call import Call
from wye_http.inputs import Body, Cursor, Query, flag, integer, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)


class PuzzlesWanted(Query):
    game = text("Only this game's.", load_default=None)
    cursor = pattern(ids.PATTERN, "The `next` of the page before.", load_default=None)
    limit = integer(1, 1000, "The most puzzles to give.", strict=False, load_default=100)


class OfGame(Query):
    game = text("A name from /v1/games whose `has_puzzles` is true.", required=True)


class NewAttempt(Body):
    actions = fields.List(
        text("In the game's notation."),
        load_default=list,
        validate=validate.Length(max=60),
        metadata={"description": "All of your own actions so far, without the replies."},
    )
    give_up = flag("Show the rest of the solution, which counts as failing.")


class PuzzlePage(Struct):
    puzzles: list[Puzzle]
    next: Cursor


@api.route("GET", "/v1/puzzles", auth="none", query=PuzzlesWanted())
def list_puzzles(call: Call, puzzles: PuzzleService) -> PuzzlePage:
    """List the puzzles, with their solutions."""
    return PuzzlePage(*puzzles.page(**call.query))


@api.route("GET", "/v1/puzzles/daily", query=OfGame())
def get_daily_puzzle(call: Call, puzzles: PuzzleService) -> PuzzleOffer:
    """Get a game's puzzle of the day."""
    return puzzles.daily(call.caller.id, **call.query)


@api.route("GET", "/v1/puzzles/next", query=OfGame())
def get_next_puzzle(call: Call, puzzles: PuzzleService) -> PuzzleOffer:
    """Get a puzzle that you have not tried, near your puzzle rating."""
    return puzzles.next(call.caller.id, **call.query)


@api.route("GET", "/v1/puzzles/{puzzle_id}")
def get_puzzle(call: Call, puzzles: PuzzleService, puzzle_id: str) -> PuzzleOffer:
    """Get one puzzle."""
    return puzzles.offer(call.caller.id, puzzle_id)


@api.route("POST", "/v1/puzzles/{puzzle_id}/attempts", body=NewAttempt(), again="rerun")
def try_puzzle(call: Call, puzzles: PuzzleService, puzzle_id: str) -> PuzzleVerdict:
    """Try a puzzle.

    After a right action the `line` ends with the defence, and after a wrong one with the refutation. Only
    your first attempt that is solved, wrong or given up counts for your rating.
    """
    return puzzles.attempt(call.caller, puzzle_id, **call.body)
