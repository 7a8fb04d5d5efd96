"""What the passing of time does to a match."""

from collections.abc import Sequence

from wye.core.clock import DAY, SECOND
from wye.core.refusals import Conflict
from wye.matches.model import events as ev
from wye.matches.model.lifecycle import has_live_clock
from wye.matches.model.match import Match
from wye.matches.model.play import forfeit
from wye.matches.model.result import abort

Outage = tuple[int, int]
"""When the service was last known to be up, and when it was next."""

FIRST_MOVE = 30 * SECOND
LEAST_WALKOUT = 60 * SECOND
IDLE = 30 * DAY
UNFILLED = 7 * DAY


def deadline(match: Match) -> int | None:
    """Return when the match changes by itself if nobody acts."""
    if match.status == "waiting":
        return match.created_at + UNFILLED
    seat, clock, clocks = match.on_the_clock, match.setup.clock, match.clocks
    if seat is None or match.ai_to_act:
        return None
    if clock is None:
        return clocks.since + IDLE - clocks.waited
    fixture = match.setup.fixture
    if seat in match.moved or (clock.days and not fixture):
        return clocks.since + clocks.remaining[seat]
    first_move = fixture.first_move * SECOND if fixture else FIRST_MOVE
    return clocks.since + min(clocks.remaining[seat], first_move - clocks.waited)


def due_events(match: Match, now: int, outages: Sequence[Outage] = ()) -> list[ev.Event]:
    """Decide what time has brought about by `now`: a credit for outages first, then a flag or an abort."""
    seat, due, lost = match.on_the_clock, deadline(match), 0
    events: list[ev.Event] = []
    if seat is not None and match.setup.clock:
        # Every event moves `since` on, which is why no outage is given back twice.
        lost = sum(max(0, min(end, now) - max(start, match.clocks.since)) for start, end in outages)
        events += [ev.Credited(seat, lost)] if lost else []
    if due is None or now < due + lost:
        return events
    if seat is None:
        return [abort(match, "expired")]
    if seat not in match.moved and match.setup.fixture:
        return events + forfeit(match, seat, "no_show")
    if seat not in match.moved:
        return [*events, abort(match, "no_first_move")]
    return events + forfeit(match, seat, "timeout" if match.setup.clock else "idle")


def claimable_seat(match: Match) -> int | None:
    """Return the seat that a claim could take out: a person's, whose live clock runs against another's."""
    seat, people = match.on_the_clock, [one for one in match.still_in if match.seats[one].kind == "player"]
    applies = has_live_clock(match) and not match.tournament and len(people) > 1
    return seat if applies and seat in people and seat in match.moved else None


def waiting_since(match: Match) -> int:
    """Return since when the seat to act has kept the others waiting, not counting outages and pauses."""
    return match.clocks.since - match.clocks.waited


def walkout(match: Match, now: int) -> list[ev.Event]:
    """Take out the seat to act, whose player has left. A log shows only that it kept the others waiting."""
    if (seat := claimable_seat(match)) is None or now - waiting_since(match) < LEAST_WALKOUT:
        raise Conflict("not_claimable", "Only a timed match can be claimed, once a player keeps it waiting.")
    return forfeit(match, seat, "walkout")
