"""Ending an imported game as its file says, unless the moves say otherwise."""

from collections.abc import Sequence

from wye.matches.model import events as ev
from wye.matches.model import imports
from wye.matches.model.match import Match, evolve
from wye.records import text
from wye.records.importers import claims, seats
from wye.records.importers.claims import Claim
from wye.records.importers.transcript import FORFEITS, Misfit, Transcript


class WrongResult(Misfit):
    """The moves are legal, but the result that the file states cannot be used."""


def close(match: Match, transcript: Transcript) -> list[ev.Event]:
    """Return the last events: a forfeit if only the stated result tells of it, and then the end."""
    table = claims.Table(
        names=[seat.name for seat in match.seats],
        colours=seats.colours(transcript, match.game),
        endings={*match.game.endings, "too_long"},
        in_seat_order=not seats.lists_second_seat_first(transcript, match.game),
    )
    read = [(stated, claims.read(stated, table)) for stated in transcript.results]
    events = _ending(match, _merged([claim for _, claim in read if claim]))
    for event in events:
        match = evolve(match, event, 0)
    for stated, claim in read:
        if claim is not None and not _holds(claim, match):
            raise WrongResult(_other_result(match), stated.line, len(transcript.moves))
        if claim is None and stated.required and match.status == "aborted":
            cause = (
                f"the result {stated.text[:40]!r} is unclear, and the actions do not decide the game. "
                "Write it like `won by seat 0`, `seat 1 lost on time`, `draw` or `unfinished`"
            )
            raise WrongResult(cause, stated.line, len(transcript.moves))
    return events


def _merged(parts: Sequence[Claim]) -> Claim:
    """Return one claim with each field from the first part that has it."""
    return Claim._make(next(filter(None, values), values[0]) for values in zip(Claim(), *parts, strict=True))


def _ending(match: Match, claim: Claim) -> list[ev.Event]:
    ended = imports.close(match, claim.reason or ("agreement" if claim.drawn else None))
    # A win with no reason, in a game that could go on, can only have been conceded.
    reason = FORFEITS.get(claim.reason or "resignation")
    if ended.status == "finished" or reason is None or (seat := _loser(match, claim)) not in match.still_in:
        return [ended]
    forfeit = imports.give_up(match, seat, reason)
    return [forfeit, imports.close(evolve(match, forfeit, 0), reason)]


def _loser(match: Match, claim: Claim) -> int | None:
    """Return the seat that gave the game up, if the claim shows which."""
    if claim.losers:
        return min(claim.losers)
    others = [seat for seat in match.still_in if seat not in claim.winners]
    if len(others) == 1:
        return others[0]
    return match.to_act if claim.reason else None


def _holds(claim: Claim, match: Match) -> bool:
    assert match.ending
    ending, winners = match.ending, set(match.ending.winners)
    if claim.scores not in ((), ending.scores) or sorted(claim.figures) not in ([], sorted(ending.scores)):
        return False
    if ending.status == "aborted":
        return not (claim.reason or claim.winners or claim.losers or claim.drawn)
    return (
        not claim.unfinished
        and claim.reason in (None, ending.reason)
        and claim.winners in (set(), winners)
        and not (claim.losers and (not winners or claim.losers & winners))
        and not (claim.drawn and len(winners) == 1)
    )


def _other_result(match: Match) -> str:
    outcome = text.outcome(match)
    if match.status == "aborted":
        scores = "-".join(map(str, match.state.scores))
        outcome = f"unfinished; scores {scores}. If somebody resigned or ran out of time, say who"
    return f"the actions lead to another result: {outcome}"
