"""Decisions for a match that was played elsewhere. Its file states the chance outcomes, so none is rolled."""

from collections.abc import Sequence
from typing import get_args

from wye import games
from wye.domain import chance
from wye.domain import events as ev
from wye.domain.match import Match
from wye.domain.play import MOST_PLIES
from wye.domain.refusals import Invalid
from wye.domain.result import abort, finish, leaders

LONGEST_NAME = 64


def begin(
    match_id: str,
    secret: str,
    game: games.Game,
    options: games.Options,
    names: Sequence[str | None],
    importer: str | None,
) -> list[ev.Event]:
    created = ev.Created(
        format=ev.FORMAT,
        match=match_id,
        game=game.name,
        rules=game.rules_version,
        options=dict(options),
        seats=tuple(ev.Seat("imported", name=_tidy(name or "")) for name in names),
        commitment=chance.commitment(secret),
        secret=secret,
        creator=importer,
        private=True,
        imported=True,
    )
    return [created, ev.Started()]


def take(match: Match, action: str) -> ev.Acted | ev.Rolled | ev.Dealt:
    """The next action or chance outcome. Folding the event checks it against the rules."""
    _require_open(match)
    state, ply = match.state, match.ply
    if match.to_act is not None:
        return ev.Acted(ply, match.to_act, action)
    if state.private_to is None:
        return ev.Rolled(ply, action)
    salt = chance.salt(match.secret, match.id, ply)
    return ev.Dealt(ply, state.private_to, state.mask(action, None), chance.seal(salt, action), action, salt)


def give_up(match: Match, seat: int | None, reason: ev.Forfeit) -> ev.Forfeited:
    _require_open(match)
    if seat is None or seat not in _still_in(match):
        raise Invalid("bad_import", "only a seat that is still in the game can give it up")
    return ev.Forfeited(seat, reason)


def close(match: Match, stated: str | None) -> ev.Ended:
    """The result. The reason that the file states counts only where the actions leave the game open."""
    state, rest = match.state, _still_in(match)
    if state.end_reason:
        winners = [seat for seat in state.winners if seat in rest]
        if match.forfeits and not winners:
            winners = leaders(state.scores, rest)
        return finish(match, state.end_reason, state.scores, winners)
    if match.forfeits and (len(rest) == 1 or stated in get_args(ev.Forfeit)):
        return finish(match, match.forfeits[-1].reason, state.scores, leaders(state.scores, rest))
    if _too_long(match):
        return finish(match, "too_long", state.scores, [])
    if stated == "agreement" and len(match.seats) == 2:
        return finish(match, stated, state.scores, [])
    return abort(match, "unfinished")


def _require_open(match: Match) -> None:
    if match.state.end_reason or len(_still_in(match)) == 1:
        raise Invalid("bad_import", "the game is already over")
    if _too_long(match):
        raise Invalid("bad_import", f"a match has at most {MOST_PLIES:,} actions")


def _too_long(match: Match) -> bool:
    return match.ply >= MOST_PLIES and match.to_act is not None


def _still_in(match: Match) -> list[int]:
    return [seat for seat in range(len(match.seats)) if not match.forfeit_of(seat)]


def _tidy(name: str) -> str | None:
    words = " ".join(name.split())[:LONGEST_NAME]
    return " ".join("".join(filter(str.isprintable, words)).split()) or None
