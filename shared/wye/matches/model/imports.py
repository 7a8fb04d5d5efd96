"""Decisions for a match that was played elsewhere. Its file states the chance outcomes, so none is rolled."""

import unicodedata
from collections.abc import Sequence
from typing import get_args

from wye import games
from wye.core.refusals import Invalid
from wye.matches.model import chance
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.play import MAX_PLIES, chance_event
from wye.matches.model.result import abort, finish, finish_by_rules, leaders

MAX_NAME_LENGTH = 64
_JOINERS = "\u200c\u200d"
_INVISIBLE = ("Cc", "Cf", "Cs", "Co")


def begin(
    match_id: str,
    secret: str,
    game: games.Game,
    options: games.Options,
    names: Sequence[str | None],
    importer: str | None,
    start: games.Board | None = None,
) -> list[ev.Event]:
    cleaned = [_clean_name(name or "") for name in names]
    created = ev.Created(
        # Format 1 has no joiners in names, so its verifiers would call such a record forged.
        format=4 if start else 1 if all(name.isprintable() for name in cleaned if name) else 2,
        match=match_id,
        game=game.name,
        rules=game.rules_version,
        options=dict(options),
        seats=tuple(ev.Seat("imported", name=name) for name in cleaned),
        commitment=chance.commitment(secret),
        secret=secret,
        creator=importer,
        private=True,
        imported=True,
        start=start,
    )
    return [created, ev.Started()]


def take(match: Match, action: str) -> ev.Play:
    """Make the event for the next action or chance outcome. Folding it checks it against the rules."""
    _require_open(match)
    if match.to_act is None:
        return chance_event(match.setup, match.state, match.ply, action)
    return ev.Acted(match.ply, match.to_act, action)


def give_up(match: Match, seat: int | None, reason: ev.Forfeit) -> ev.Forfeited:
    _require_open(match)
    if seat is None or seat not in match.still_in:
        raise Invalid("bad_import", "only a seat that is still in the game can give it up")
    return ev.Forfeited(seat, reason)


def close(match: Match, stated: str | None) -> ev.Ended:
    """Decide the result. The reason that the file states counts only if the actions leave the game open."""
    state, rest = match.state, match.still_in
    if state.end_reason:
        return finish_by_rules(match, state)
    if match.forfeits and (len(rest) == 1 or stated in get_args(ev.Forfeit)):
        return finish(match, match.forfeits[-1].reason, state.scores, leaders(state.scores, rest))
    if _too_long(match):
        return finish(match, "too_long", state.scores, [])
    if stated == "agreement" and len(match.seats) == 2:
        return finish(match, stated, state.scores, [])
    return abort(match, "unfinished")


def _require_open(match: Match) -> None:
    if match.state.end_reason or len(match.still_in) == 1:
        raise Invalid("bad_import", "the game is already over")
    if _too_long(match):
        raise Invalid("bad_import", f"a match has at most {MAX_PLIES:,} actions")


def _too_long(match: Match) -> bool:
    return match.ply >= MAX_PLIES and match.to_act is not None


def _clean_name(name: str) -> str | None:
    """Drop the invisible characters that accounts refuse. Some scripts need the joiners, which stay."""
    words = " ".join(name.split())[:MAX_NAME_LENGTH]
    kept = "".join(one for one in words if one in _JOINERS or unicodedata.category(one) not in _INVISIBLE)
    return " ".join(kept.split()) if kept.strip(_JOINERS + " ") else None
