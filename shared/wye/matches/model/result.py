"""How a match ends, who comes where, and whether it counts."""

from collections.abc import Sequence

from wye import games
from wye.matches.model import events as ev
from wye.matches.model.match import Match

ENDINGS = {
    "resignation": "A player resigned.",
    "timeout": "A player ran out of time.",
    "idle": "Nobody played for 30 days.",
    "no_show": "A player did not come to a tournament's match.",
    "walkout": "A player left, and the match was claimed.",
    "agreement": "The players agreed to a draw.",
    "too_long": "The match reached the limit on its length.",
    "no_first_move": "A player never made a first move.",
    "cancelled": "The match was cancelled before it began.",
    "declined": "The invitation was declined.",
    "expired": "The table did not fill.",
    "void": "An operator voided the match.",
    "award": "A ruling decided the result.",
    "unfinished": "The imported file stops before the end of the game.",
}

UNRATED = {
    "imported": "An imported match is not rated.",
    "position": "A match that begins from a chosen position is not rated.",
    "casual": "Nobody asked for a rated match.",
    "ai": "Matches with a hosted AI are not rated.",
    "guest": "Matches with a guest are not rated. Take a name to play rated.",
    "options": "Only a game's presets are rated.",
    "void": "An operator voided the match.",
    "aborted": "An aborted match is not rated.",
    "early": "The match was given up in the first moves.",
    "repeat": "The same players already reached this result from the same opening.",
}


def finish(match: Match, reason: str, scores: list[int], winners: list[int]) -> ev.Ended:
    return ev.Ended("finished", reason, tuple(scores), tuple(winners), match.secret)


def finish_by_rules(match: Match, state: games.State) -> ev.Ended:
    """End a match whose game is over in `state`. A seat that forfeited cannot win."""
    assert state.end_reason
    winners = [seat for seat in state.winners if seat in match.still_in]
    if match.forfeits and not winners:
        winners = leaders(state.scores, match.still_in)
    return finish(match, state.end_reason, state.scores, winners)


def abort(match: Match, reason: str) -> ev.Ended:
    return ev.Ended("aborted", reason, tuple(match.state.scores), (), match.secret)


def explain_end(match: Match) -> str | None:
    if match.ending and match.ending.reason == "void" and match.is_exhibition:
        return "The exhibition was stopped."
    return {**ENDINGS, **match.game.endings}[match.ending.reason] if match.ending else None


def leaders(scores: list[int], seats: list[int]) -> list[int]:
    best = max(scores[seat] for seat in seats)
    return [seat for seat in seats if scores[seat] == best]


def places(match: Match) -> list[int]:
    """Return each seat's place, from 1: winners, then by score, then those who gave up, latest first."""
    if match.ending is None or match.status != "finished":
        return []
    if match.awarded:
        return list(match.awarded)
    ending, gave_up = match.ending, [forfeit.seat for forfeit in match.forfeits]

    def merit(seat: int) -> tuple[int, int]:
        if seat in gave_up:
            return 0, gave_up.index(seat)
        if seat in ending.winners or not ending.winners:
            return 2, 0
        return 1, ending.scores[seat]

    merits = [merit(seat) for seat in range(len(match.seats))]
    return [1 + sum(other > own for other in merits) for own in merits]


def ranked(places: Sequence[int]) -> tuple[int, ...]:
    """Number places so that each counts the seats ahead of it, which makes 1, 1, 2 into 1, 1, 3."""
    return tuple(1 + sum(other < own for other in places) for own in places)


def why_unrated(match: Match) -> str | None:
    """Return the key in `UNRATED` of the first reason that the match's own log shows."""
    reasons = {
        "imported": match.setup.imported,
        "position": match.setup.start is not None,
        "casual": not match.setup.rated,
        "ai": any(seat.kind == "ai" for seat in match.seats),
        "guest": any(seat.guest for seat in match.seats),
        "options": match.setup.rated and match.game.preset_of(match.setup.options) is None,
        "void": match.void,
        "aborted": match.status == "aborted",
        "early": match.given_up_early,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)
