"""What the AI can be asked, and when."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from wye.ai.analysis import Analysis
from wye.core.refusals import Conflict, Forbidden
from wye.matches.model.match import Match
from wye.matches.model.play import require_seat

Kind = Literal["hint", "analysis"]
Status = Annotated[Literal["none", "pending", "done"], Meta(description="`none` until it is asked for.")]


class Job(NamedTuple):
    kind: Kind
    match: str
    ply: int = 0


class Hint(Struct):
    status: Status
    ply: int
    action: str | None = None
    text: str | None = None
    value: Annotated[float | None, Meta(description="Your prospects: 0 is a sure loss, 1 a sure win.")] = None


class Review(Struct):
    status: Status
    analysis: Analysis | None = None


def require_hint_allowed(match: Match, player: str) -> None:
    """Allow hints only against the AI. Such a match is never rated, so a hint costs nobody anything."""
    seat = require_seat(match, player)
    if any(other.kind != "ai" for index, other in enumerate(match.seats) if index != seat):
        raise Forbidden("no_hints", "Hints are only for matches in which every other seat is the AI's.")
    if match.to_act != seat:
        raise Conflict("not_your_turn", "A hint is for when you are to act.")


def require_over(match: Match) -> None:
    if match.ending is None:
        raise Conflict("not_over", "A match can be analysed once it is over.")


def with_plies(analysis: Analysis, plies: list[int]) -> Analysis:
    """Number an analysis by the log's plies, which run ahead of the game's own once a move is taken back."""
    return replace(
        analysis,
        decisions=[replace(one, ply=plies[one.ply]) for one in analysis.decisions],
        graph=[replace(one, ply=plies[one.ply]) for one in analysis.graph],
        mistakes=[replace(one, ply=plies[one.ply]) for one in analysis.mistakes],
    )
