"""What a player is to be told, and when. An alert says nothing of the board, so it shows no hidden card."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct

from wye.core.clock import DAY, MINUTE, SECOND
from wye.matches.model import lifecycle, result, timing
from wye.matches.model.match import Match
from wye.players.model import Player

Kind = Literal["turn", "invitation", "deadline", "result"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_WARNING_MS = 12 * 60 * MINUTE
_NOTICING_MS = 45 * SECOND
"""Longer than a stream can seem open after its page has closed."""


class Alert(Struct, frozen=True):
    kind: Kind | Literal["confirm", "reset"]
    mark: str
    """It is sent once for each mark."""
    at: int
    title: str
    body: str
    path: str
    known_at: int | None = None
    """A player who is here at this time or later needs no telling."""


def alert_for(match: Match, player: str, players: Mapping[str, Player], now: int) -> Alert | None:
    """Return what a match has to tell a player now, if anything."""
    others = [
        players[one].name if one in players else "a former player" for one in match.players if one != player
    ]
    game, seat, path = match.game.title, match.seat_of(player), f"#/match/{match.id}"
    about, since = f"{game} with {', '.join(others) or 'the AI'}.", timing.waiting_since(match)
    if match.status == "waiting":
        if seat is not None or player not in match.players:
            return None
        at = match.created_at
        return Alert("invitation", "1", at, f"You are invited to {game}", about, path, at + _NOTICING_MS)
    if seat is None:
        return None
    if (warn_at := warning_time(match, player)) and now >= warn_at:
        hours = max(1, round(((timing.deadline(match) or now) - now) / (60 * MINUTE)))
        body = f"{about} You have about {hours} h left for your turn."
        return Alert(
            "deadline", str(match.state.turn), warn_at, f"Your time is running out in {game}", body, path
        )
    is_live = lifecycle.has_live_clock(match)
    if not others:
        return None
    if match.status == "finished":
        outcome, known_at = _outcome(match, seat), match.at + (0 if is_live else _NOTICING_MS)
        mark = f"{result.places(match)[seat]} {outcome}"
        return Alert("result", mark, match.at, f"{outcome} in {game}", about, path, known_at)
    if is_live and match.status == "playing" and seat not in match.moved and (at := match.started_at or 0):
        return Alert("turn", "start", at, f"Your match of {game} has begun", about, path, at)
    if not is_live and _is_to_act(match, player):
        return Alert(
            "turn", str(match.state.turn), since, f"Your turn in {game}", about, path, since + _NOTICING_MS
        )
    return None


def warning_time(match: Match, player: str) -> int | None:
    """Return when a player is to be warned of their deadline: with a quarter of a turn left, or 12 hours."""
    clock, deadline = match.setup.clock, timing.deadline(match)
    if not (deadline and _is_to_act(match, player)) or lifecycle.has_live_clock(match):
        return None
    if not clock and len(match.players) == 1:
        return None  # Nobody else waits for a match with the AI that was left lying.
    return deadline - min(_WARNING_MS, (clock.days * DAY if clock and clock.days else timing.IDLE) // 4)


def _is_to_act(match: Match, player: str) -> bool:
    return (
        match.on_the_clock is not None and match.on_the_clock == match.seat_of(player) and not match.ai_to_act
    )


def _outcome(match: Match, seat: int) -> str:
    winners = match.ending.winners if match.ending else ()
    return (
        "A void match"
        if match.void
        else "You won"
        if seat in winners
        else "You lost"
        if winners
        else "A draw"
    )
