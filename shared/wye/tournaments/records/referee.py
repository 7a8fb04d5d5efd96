"""Deciding each event of a tournament again, by the model's own functions, to see if it was possible."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict, replace

from wye import games
from wye.core.clock import MINUTE
from wye.core.ids import is_id
from wye.core.refusals import Refusal
from wye.matches.model import events as match_events
from wye.matches.model.result import ranked
from wye.records.reading import Unreadable
from wye.records.referee import Unsound, check_clock
from wye.records.verify import printable
from wye.tournaments.model import entries, organising, progress
from wye.tournaments.model import events as ev
from wye.tournaments.model import terms as limits
from wye.tournaments.model.tournament import Board, Timed, Tournament, apply

_HASH = re.compile("[0-9a-f]{64}")
_ANY_SECRET = "0" * 64


def follow(log: Sequence[Timed]) -> Tournament | None:
    """Return the tournament that a log leads to. Raises `Unsound` at the first impossible event."""
    tournament = None
    for version, (at, event) in enumerate(log, 1):
        try:
            if tournament and at < tournament.at:
                raise ValueError("it is dated before the event that it follows")
            if [event] != (_decide(tournament, event, at) if tournament else _begin(event, at)):
                raise ValueError("the server would not have appended it at this point")
        except Unreadable:
            raise
        except (ValueError, Refusal) as error:
            raise Unsound(f"{event.__struct_config__.tag}: {printable(error).rstrip('.')}", version) from None
        tournament = apply(tournament, event, at)
    return tournament


def misfit(tournament: Tournament, board: Board, setup: match_events.Created) -> str | None:
    """Say how a match's first event differs from what its board calls for, if it does."""
    right = progress.create_match(tournament, board, _ANY_SECRET)[0]
    assert isinstance(right, match_events.Created)
    if [seat.player for seat in setup.seats] != list(board.players):
        return "has other players or seats than its board"
    # Whether a player is a guest can change between rounds, and the rules between releases.
    own = {name: getattr(setup, name) for name in ("seats", "rules", "commitment", "secret")}
    return None if setup == replace(right, **own) else "has other terms than the tournament"


def _begin(event: ev.Event, at: int) -> list[ev.Event]:
    if not isinstance(event, ev.Created):
        raise ValueError("a record begins with `created`")
    terms = event.terms
    if event.format > ev.FORMAT or terms.game not in games.names():
        raise Unreadable("the tournament has a newer format, or a game that this Wye lacks. Upgrade Wye")
    check_clock(terms.clock)
    within = (
        0 < terms.first_move_seconds <= limits.MAX_FIRST_MOVE_SECONDS
        and 0 <= terms.pause_seconds <= limits.MAX_PAUSE_SECONDS
        and terms.rounds in (None, *range(1, limits.MAX_ROUNDS + 1))
        and terms.minutes in (None, *range(1, limits.MAX_MINUTES + 1))
    )
    if not (within and is_id(event.tournament) and is_id(event.organiser)):
        raise ValueError("an id is malformed, or a term is past its limits")
    return [organising.create(event.tournament, event.organiser, limits.make_terms(**asdict(terms)), at)]


def _decide(tournament: Tournament, event: ev.Event, at: int) -> list[ev.Event]:
    """Return what the server appends for the command that `event` tells of."""
    match event:
        case ev.Joined() if is_id(event.player):
            return entries.join(tournament, event, at)
        case ev.Withdrawn():
            return entries.withdraw(tournament, event.player, event.reason)
        case ev.CheckInOpened():
            return organising.open_check_in(tournament)
        case ev.CheckedIn():
            return entries.check_in(tournament, event.player)
        case ev.Started():
            return organising.start(tournament)
        case ev.Paired():
            tables = [table.players for table in event.tables]
            return progress.pair(
                tournament, progress.Proposal(event.method, event.as_of, tables, event.byes), at
            )
        case ev.Scored():
            _check_result(tournament, event)
            return progress.score(tournament, event)
        case ev.Corrected():
            return organising.correct(tournament, event.match, event.places, event.why)
        case ev.Paused():
            return organising.pause(tournament)
        case ev.Resumed():
            return organising.resume(tournament)
        case ev.Credited() if event.until <= at + MINUTE:
            return progress.credit(tournament, [(event.until - event.ms, event.until)])
        case ev.Cancelled(reason="organiser"):
            return organising.cancel(tournament, event.why)
        case ev.Cancelled() | ev.Finished():
            return progress.due_events(tournament, at)
    return []


def _check_result(tournament: Tournament, scored: ev.Scored) -> None:
    seats = len(board.players) if (board := tournament.boards.get(scored.match)) else 0
    possible = (
        len(scored.places) in (0, seats)
        and ranked(scored.places) == scored.places
        and scored.no_shows == tuple(seat for seat in range(len(scored.places)) if seat in scored.no_shows)
        and len(scored.no_shows) < seats
    )
    if not (possible and _HASH.fullmatch(scored.head)):
        raise ValueError("it is not a possible result of a match that was paired")
