"""What the passing of time does to a match."""

from collections.abc import Sequence

from wye.core.clock import DAY, SECOND
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.play import forfeit
from wye.matches.model.result import abort

Outage = tuple[int, int]
"""When the service was last known to be up, and when it was next."""

FIRST_MOVE = 30 * SECOND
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
