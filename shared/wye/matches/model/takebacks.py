"""Decisions about takebacks: at once against the AI, and between people once all of them agree."""

from wye.core.refusals import Conflict
from wye.matches.model import events as ev
from wye.matches.model.match import MAX_CHECKPOINTS, Match
from wye.matches.model.play import MAX_PLIES, require_playing, require_seat, require_unpaused


def ask_or_agree(match: Match, player: str) -> list[ev.Event]:
    """Ask for a takeback, or agree to the one that another seat has asked for."""
    seat, offer = require_seat(match, player), match.takeback_offer
    require_playing(match, seat)
    require_unpaused(match)
    if offer and (seat == offer.seat or seat in offer.agreed):
        return []
    if not offer and (refusal := _why_not(match, seat)):
        raise refusal
    asker, agreed = (offer.seat, offer.agreed) if offer else (seat, frozenset())
    people = {one for one in match.still_in if match.seats[one].kind == "player"}
    if people - {asker, seat, *agreed}:
        return [ev.TakebackAgreed(seat) if offer else ev.TakebackAsked(seat)]
    target = match.last_decision(asker)
    assert target, "an offer lapses with its checkpoint"
    taken_back = ev.TakenBack(match.ply, asker, target.ply)
    return [ev.TakebackAgreed(seat), taken_back] if offer else [taken_back]


def decline(match: Match, player: str) -> list[ev.Event]:
    """Decline the takeback that is asked for, or withdraw one's own request."""
    seat = require_seat(match, player)
    require_playing(match, seat)
    return [ev.TakebackDeclined(seat)] if match.takeback_offer else []


def seats_that_may_ask(match: Match) -> list[int]:
    if not match.checkpoints or match.paused or match.takeback_offer:
        return []
    return [
        seat for seat in match.still_in if match.seats[seat].kind == "player" and not _why_not(match, seat)
    ]


def _why_not(match: Match, seat: int) -> Conflict | None:
    if not match.setup.takebacks:
        return Conflict("no_takebacks", "This match was created without takebacks.")
    if seat in match.asked_this_ply:
        return Conflict("already_asked", "You have asked already. You can ask again after the next action.")
    # Close to the limit on length, the takeback's own ply could reach it with nobody having acted.
    if match.last_decision(seat) is None or match.ply + MAX_CHECKPOINTS >= MAX_PLIES:
        detail = "You have made no decision since the start, or the last roll, draw or card of another seat."
        return Conflict("nothing_to_take_back", detail)
    return None
