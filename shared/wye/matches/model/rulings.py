"""An operator's decisions. Each is appended with who made it and why, and nothing is edited."""

from wye.core.clock import DAY
from wye.core.refusals import Conflict, Invalid
from wye.matches.model import events as ev
from wye.matches.model import result
from wye.matches.model.match import Match, winners_by

MAX_TIME_ADDED = 30 * DAY
STOP_EXHIBITION = ev.Ruled("void", "the match's creator", "The exhibition was stopped.")
"""A ruling, since that is how a verifier of any release accepts an end in the middle of play."""
_MAX_LENGTHS = {"by": 64, "why": 500}


def rule(match: Match, ruling: ev.Ruled) -> list[ev.Event]:
    _check_form(match, ruling)
    if ruling.ruling == "void":
        if match.void or match.status == "aborted" or match.setup.imported:
            raise Conflict("nothing_to_void", "The match is void, aborted or imported, so it does not count.")
        return [ruling] if match.ending else [ruling, result.abort(match, "void")]
    if ruling.places:
        return _award(match, ruling, ruling.places)
    if match.status != "playing":
        raise Conflict("not_playing", f"The match is {match.status}, not in play.")
    if ruling.ruling == "add_time" and match.setup.clock is None:
        raise Conflict("no_clock", "The match has no clock to add time to.")
    if ruling.ruling == "pause" and match.paused:
        raise Conflict("paused", "The match is paused already.")
    if ruling.ruling == "resume" and not match.paused:
        raise Conflict("not_paused", "The match is not paused.")
    return [ruling]


def _award(match: Match, ruling: ev.Ruled, places: tuple[int, ...]) -> list[ev.Event]:
    if match.void or match.setup.imported or match.status not in ("playing", "finished"):
        raise Conflict(
            "nothing_to_award", "Only a match that was played here, and counts, has a result to set."
        )
    if list(places) == result.places(match):
        raise Conflict("same_result", "The match has that result already.")
    ending = result.finish(match, "award", match.state.scores, list(winners_by(places)))
    return [ruling] if match.ending else [ruling, ending]


def _check_form(match: Match, ruling: ev.Ruled) -> None:
    for field, longest in _MAX_LENGTHS.items():
        text = getattr(ruling, field)
        if not text.strip() or len(text) > longest or not text.isprintable():
            raise Invalid("bad_ruling", f"A ruling's `{field}` is one line of 1 to {longest} characters.")
    if (ruling.ruling == "award") != (ruling.places is not None):
        raise Invalid("bad_ruling", "An award gives each seat a place, and no other ruling does.")
    places, seats = ruling.places, len(match.seats)
    if places is not None and (len(places) != seats or result.ranked(places) != places):
        raise Invalid("bad_ruling", f"An award gives each of the {seats} seats a place from 1, as in 2, 1.")
    if ruling.ruling != "add_time":
        if ruling.seat is not None or ruling.ms is not None:
            raise Invalid("bad_ruling", "Only a ruling that adds time names a seat and an amount.")
    elif ruling.seat not in range(len(match.seats)):
        raise Invalid("bad_ruling", f"Time is added to a seat from 0 to {len(match.seats) - 1}.")
    elif not 0 < (ruling.ms or 0) <= MAX_TIME_ADDED:
        raise Invalid("bad_ruling", f"The time added is above zero and at most {MAX_TIME_ADDED // DAY} days.")
