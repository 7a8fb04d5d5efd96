"""Decisions during play: actions, resignations and draws."""

from wye import games
from wye.core.refusals import Conflict, Forbidden, Invalid
from wye.matches.model import chance
from wye.matches.model import events as ev
from wye.matches.model.match import Match, secret_of
from wye.matches.model.result import finish, finish_by_rules, leaders

MAX_PLIES = 10_000
"""A match that gets this far is drawn, so that no option lets a log grow for ever."""


class WrongPly(Conflict):
    """The action answers another position than the present one. It may be a retry."""

    def __init__(self, match: Match, ply: int) -> None:
        super().__init__(
            "wrong_ply", f"The match is at ply {match.ply}, not {ply}. Fetch it and answer that."
        )


def act(match: Match, player: str, ply: int, action: str, nonce: str | None = None) -> list[ev.Event]:
    seat = require_seat(match, player)
    if ply < match.ply:
        raise WrongPly(match, ply)
    require_playing(match, seat)
    require_unpaused(match)
    if ply != match.ply:
        raise WrongPly(match, ply)
    if seat != match.to_act:
        raise Forbidden("not_your_turn", f"Seat {match.to_act} is to act, and yours is seat {seat}.")
    return take_action(match, action, nonce)


def take_action(match: Match, action: str, nonce: str | None = None) -> list[ev.Event]:
    """Decide the events of an action: itself, each chance outcome that follows, and perhaps the end."""
    assert match.to_act is not None
    try:
        state = match.state.apply(action)
    except games.IllegalAction as error:
        raise Invalid("illegal_action", str(error)) from None
    events: list[ev.Event] = [ev.Acted(match.ply, match.to_act, action, nonce)]
    outcomes, state = take_chances(match.setup, state, match.ply + 1, chance.mix_nonce(match.nonces, nonce))
    events += outcomes
    if state.end_reason:
        events.append(finish_by_rules(match, state))
    elif match.ply + len(events) >= MAX_PLIES:
        events.append(finish(match, "too_long", state.scores, []))
    return events


def take_chances(
    setup: ev.Created, state: games.State, ply: int, nonces: str
) -> tuple[list[ev.Event], games.State]:
    """Roll and draw for as long as chance is to act, and return the outcomes with the position after them."""
    outcomes: list[ev.Event] = []
    while state.to_act == games.CHANCE:
        dice = chance.DerivedDice(secret_of(setup), setup.match, ply, nonces)
        outcome = chance_event(setup, state, ply, state.sample_chance(dice))
        state, ply = state.apply(outcome.action), ply + 1
        outcomes.append(outcome)
    return outcomes, state


def resign(match: Match, player: str) -> list[ev.Event]:
    seat = require_seat(match, player)
    if match.forfeit_of(seat) == "resignation":
        return []
    require_playing(match, seat)
    return forfeit(match, seat, "resignation")


def forfeit(match: Match, seat: int, reason: ev.Forfeit) -> list[ev.Event]:
    """Take a seat out. An AI plays it on as long as two others remain, one of whom is a person."""
    rest = [other for other in match.still_in if other != seat]
    events: list[ev.Event] = [ev.Forfeited(seat, reason)]
    if reason == "idle" or len(rest) == 1 or all(match.seats[other].kind == "ai" for other in rest):
        scores = match.state.scores
        events.append(finish(match, reason, scores, leaders(scores, rest)))
    return events


def offer_draw(match: Match, player: str) -> list[ev.Event]:
    """Offer a draw, or accept the one on offer."""
    seat = require_seat(match, player)
    if match.draw_offer == seat or (match.ending and match.ending.reason == "agreement"):
        return []
    require_playing(match, seat)
    if len(match.seats) > 2 or any(other.kind == "ai" for other in match.seats):
        raise Conflict("no_draws", "A draw can be agreed only between two people at a table of two.")
    if match.draw_offer is not None:
        return [ev.DrawOffered(seat), finish(match, "agreement", match.state.scores, [])]
    if seat in match.offered_this_turn:
        raise Conflict("already_offered", "Your offer was declined. You can offer again next turn.")
    return [ev.DrawOffered(seat)]


def decline_draw(match: Match, player: str) -> list[ev.Event]:
    seat = require_seat(match, player)
    require_playing(match, seat)
    return [] if match.draw_offer in (None, seat) else [ev.DrawDeclined(seat)]


def require_seat(match: Match, player: str) -> int:
    seat = match.seat_of(player)
    if seat is None:
        raise Forbidden("not_seated", "You have no seat in this match.")
    return seat


def require_playing(match: Match, seat: int) -> None:
    if match.status != "playing":
        raise Conflict("not_playing", f"The match is {match.status}, not in play.")
    if match.forfeit_of(seat):
        raise Forbidden("forfeited", "You are out of this match, and an AI plays your seat.")


def require_unpaused(match: Match) -> None:
    if match.paused:
        raise Conflict("paused", "An operator has paused the match. Wait until it is resumed.")


def chance_event(setup: ev.Created, state: games.State, ply: int, action: str) -> ev.Rolled | ev.Dealt:
    """Make the event for a chance outcome in `state`, sealed if only one seat may see it."""
    if state.private_to is None:
        return ev.Rolled(ply, action)
    salt = chance.salt(secret_of(setup), setup.match, ply)
    return ev.Dealt(ply, state.private_to, state.mask(action, None), chance.seal(salt, action), action, salt)
