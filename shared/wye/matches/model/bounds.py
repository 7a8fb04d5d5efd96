"""Limits on the events that are not actions, so that no log grows for ever.

They apply to new commands only. The verifier does not know them, since it judges old logs as they were.
"""

from wye.core.refusals import Conflict
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.play import MAX_PLIES

MAX_EVENTS_FOR_RETURNS, MAX_EVENTS_FOR_JOINS = 100, 1000
MAX_EVENTS_FOR_OFFERS = 2 * MAX_PLIES


def require_room(match: Match, events: list[ev.Event]) -> list[ev.Event]:
    """Return a command's events, unless the log is too long for them. What ends a match always has room."""
    if isinstance(first := events[0] if events else None, ev.Joined):
        if match.version >= MAX_EVENTS_FOR_JOINS:
            raise Conflict("table_worn_out", "Too many have come and gone at this table. Open a new one.")
        if match.version >= MAX_EVENTS_FOR_RETURNS and first.player in match.departed:
            raise Conflict("left_too_often", "You have left this table, and it takes nobody back any more.")
    is_offer = isinstance(first, ev.DrawOffered | ev.TakebackAsked) and len(events) == 1
    if is_offer and match.version >= MAX_EVENTS_FOR_OFFERS:
        raise Conflict("too_many_offers", "This match has had too many offers. Play on, or resign.")
    return events
