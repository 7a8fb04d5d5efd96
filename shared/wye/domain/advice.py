"""When the AI may advise a player."""

from wye.domain.match import Match
from wye.domain.play import require_seat
from wye.domain.refusals import Conflict, Forbidden


def require_hint_allowed(match: Match, player: str) -> None:
    """A match with an AI seat is never rated, so such a hint costs nobody anything."""
    seat = require_seat(match, player)
    if any(other.kind != "ai" for index, other in enumerate(match.seats) if index != seat):
        raise Forbidden("no_hints", "Hints are only for matches in which every other seat is the AI's.")
    if match.to_act != seat:
        raise Conflict("not_your_turn", "A hint is for when you are to act.")


def require_over(match: Match) -> None:
    if match.ending is None:
        raise Conflict("not_over", "A match can be analysed once it is over.")
