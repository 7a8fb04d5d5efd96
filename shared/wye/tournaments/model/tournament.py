"""A tournament as the fold of its events. Nothing here reads a clock."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from wye.core.clock import DAY, MINUTE, SECOND
from wye.matches.model import chain
from wye.tournaments.model import events as ev

Status = Literal["waiting", "playing", "finished", "cancelled"]
Presence = Literal["active", "left", "removed", "account", "no_shows"]
Timed = tuple[int, ev.Event]
"""An event, after the time at which it was stored."""

MAX_NO_SHOWS = 2
LATE_CHECK_IN = 5 * MINUTE
"""The least that a check-in lasts if it opens late, as when the tournaments' worker was down."""


class Entrant(Struct, frozen=True):
    player: str
    rating: int
    guest: bool
    joined: int
    """The version at which they first joined."""
    entered: int
    """The version at which they last joined."""
    free_at: int
    """When they joined or last finished a match, plus an arena's pause."""
    status: Presence = "active"
    checked_in: bool = False
    no_shows: int = 0
    paired: bool = False
    match: str | None = None
    """The latest match that they were paired into."""


class Board(Struct, frozen=True):
    """One match of a tournament."""

    match: str
    round: int
    players: tuple[str, ...]
    result: ev.Scored | None = None
    correction: ev.Corrected | None = None

    @property
    def is_open(self) -> bool:
        return self.result is None and self.correction is None

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's place. There are none if the match is open, or counts for nobody."""
        decided = self.correction or self.result
        return decided.places if decided else ()

    @property
    def no_shows(self) -> tuple[int, ...]:
        return self.result.no_shows if self.result and not self.correction else ()

    @property
    def present(self) -> list[str]:
        """Those who met here: everybody but no-shows, and nobody if the match does not count."""
        if not (self.is_open or self.places):
            return []
        return [player for seat, player in enumerate(self.players) if seat not in self.no_shows]


class Tournament(Struct):
    """Only `apply` changes one, and `evolve` gives that a copy, so any that it has returned can be shared."""

    setup: ev.Created
    created_at: int
    status: Status = "waiting"
    version: int = 0
    head: str = chain.GENESIS
    at: int = 0
    entrants: dict[str, Entrant] = field(default_factory=dict)
    boards: dict[str, Board] = field(default_factory=dict)
    open_boards: set[str] = field(default_factory=set)
    rounds: list[ev.Paired] = field(default_factory=list)
    total_rounds: int | None = None
    timer: int | None = None
    """When the tournament starts, its next round is paired, or an arena stops pairing."""
    credited_until: int = 0
    """An outage before this time does not move the timer."""
    checking_in: bool = False
    paused_at: int | None = None
    started_at: int | None = None
    paired_at: int = 0
    paired_version: int = 0
    """The version of the start or of the latest pairing."""
    joins: dict[str, int] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    interventions: int = 0
    cancellation: ev.Cancelled | None = None

    @property
    def id(self) -> str:
        return self.setup.tournament

    @property
    def terms(self) -> ev.Terms:
        return self.setup.terms

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_arena(self) -> bool:
        return self.terms.format == "arena"

    @property
    def table_size(self) -> int:
        return table_size(self.terms)

    @property
    def active(self) -> list[str]:
        return [one.player for one in self.entrants.values() if one.status == "active"]

    @property
    def seeds(self) -> list[str]:
        """Every entrant, by rating and then by who joined first."""
        return [one.player for one in sorted(self.entrants.values(), key=lambda e: (-e.rating, e.joined))]

    def is_active(self, player: str) -> bool:
        return player in self.entrants and self.entrants[player].status == "active"

    def match_of(self, player: str) -> str | None:
        """Return the match that an entrant is playing, if any."""
        match = self.entrants[player].match
        return match if match in self.open_boards else None


def table_size(terms: ev.Terms) -> int:
    return int(terms.options.get("players", 2))


def check_in_lead(terms: ev.Terms) -> int:
    """Return how long before a set start check-in opens."""
    return (DAY if terms.clock.days else 30 * MINUTE) if terms.check_in else 0


def spell_out(event: ev.Event, version: int, at: int) -> dict[str, Any]:
    return {"version": version, "at": at, **msgspec.to_builtins(event)}


def evolve(tournament: Tournament | None, events: Iterable[Timed]) -> Tournament:
    """Return the tournament after more events. It takes many at once, since a large one is slow to copy."""
    if tournament is not None:
        tournament = replace(
            tournament,
            entrants=tournament.entrants.copy(),
            boards=tournament.boards.copy(),
            open_boards=tournament.open_boards.copy(),
            rounds=tournament.rounds.copy(),
            joins=tournament.joins.copy(),
            removed=tournament.removed.copy(),
        )
    for at, event in events:
        tournament = apply(tournament, event, at)
    assert tournament, "a log has at least one event"
    return tournament


def apply(tournament: Tournament | None, event: ev.Event, at: int) -> Tournament:
    """Fold one event into a tournament in place. It is for a caller that has not shared this one."""
    if tournament is None:
        assert isinstance(event, ev.Created), "a log begins with `created`"
        start = event.terms.starts_at
        tournament = Tournament(event, at, timer=start)
        tournament.credited_until = max(at, (start or 0) - check_in_lead(event.terms))
    tournament.version += 1
    tournament.head = chain.link(tournament.head, spell_out(event, tournament.version, at))
    tournament.at = at
    _change(tournament, event, at)
    return tournament


def _change(tournament: Tournament, event: ev.Event, at: int) -> None:
    match event:
        case ev.Joined():
            _join(tournament, event, at)
        case ev.Withdrawn():
            _withdraw(tournament, event)
        case ev.CheckInOpened():
            _open_check_in(tournament, at)
        case ev.CheckedIn():
            _amend(tournament, event.player, checked_in=True)
        case ev.Started():
            _start(tournament, event, at)
        case ev.Paired():
            _pair(tournament, event, at)
        case ev.Scored():
            _score(tournament, event, at)
        case ev.Corrected():
            tournament.interventions += 1
            _decide_board(tournament, replace(tournament.boards[event.match], correction=event), at)
        case ev.Paused():
            tournament.interventions += 1
            tournament.paused_at = at
        case ev.Resumed():
            _resume(tournament, at)
        case ev.Credited():
            assert tournament.timer is not None
            tournament.timer, tournament.credited_until = tournament.timer + event.ms, event.until
        case ev.Finished():
            tournament.status, tournament.timer = "finished", None
        case ev.Cancelled():
            tournament.status, tournament.cancellation = "cancelled", event
            tournament.timer, tournament.paused_at, tournament.checking_in = None, None, False
            tournament.open_boards.clear()


def _amend(tournament: Tournament, player: str, **changes: Any) -> None:
    tournament.entrants[player] = replace(tournament.entrants[player], **changes)


def _join(tournament: Tournament, event: ev.Joined, at: int) -> None:
    player, version = event.player, tournament.version
    tournament.joins[player] = tournament.joins.get(player, 0) + 1
    if known := tournament.entrants.get(player):
        _amend(tournament, player, status="active", no_shows=0, entered=version, guest=event.guest)
        _amend(tournament, player, free_at=max(at, known.free_at))
    else:
        tournament.entrants[player] = Entrant(
            player, event.rating, event.guest, version, version, at, checked_in=tournament.checking_in
        )


def _withdraw(tournament: Tournament, event: ev.Withdrawn) -> None:
    if event.reason == "removed":
        tournament.removed.add(event.player)
    # A round robin's schedule is fixed at its start. Elsewhere, whoever was never paired leaves no trace.
    scheduled = tournament.status == "playing" and tournament.terms.format == "round_robin"
    if scheduled or tournament.entrants[event.player].paired:
        _amend(tournament, event.player, status=event.reason)
    else:
        del tournament.entrants[event.player]


def _open_check_in(tournament: Tournament, at: int) -> None:
    tournament.checking_in = True
    if tournament.timer and at > tournament.credited_until + MINUTE:
        tournament.timer = max(tournament.timer, at + LATE_CHECK_IN)


def _start(tournament: Tournament, event: ev.Started, at: int) -> None:
    present = (one for one in tournament.entrants.values() if one.checked_in or not tournament.terms.check_in)
    tournament.entrants = {one.player: replace(one, free_at=at) for one in present}
    tournament.status, tournament.started_at, tournament.checking_in = "playing", at, False
    tournament.total_rounds, tournament.paired_version = event.rounds, tournament.version
    tournament.timer, tournament.credited_until = at + (tournament.terms.minutes or 0) * MINUTE, at


def _pair(tournament: Tournament, event: ev.Paired, at: int) -> None:
    tournament.rounds.append(event)
    tournament.paired_at, tournament.paired_version = at, tournament.version
    for table in event.tables:
        tournament.boards[table.match] = Board(table.match, event.round, table.players)
        tournament.open_boards.add(table.match)
        for player in table.players:
            _amend(tournament, player, paired=True, match=table.match)
    for player in event.byes:
        _amend(tournament, player, paired=True)
    if not tournament.is_arena:
        # A round robin's round can have nothing but byes, and then the next follows at once.
        tournament.timer = None if event.tables else at


def _score(tournament: Tournament, event: ev.Scored, at: int) -> None:
    board = tournament.boards[event.match]
    # The organiser's word stands against the result of the match, but not against a later void.
    correction = board.correction if event.places else None
    _decide_board(tournament, replace(board, result=event, correction=correction), at)
    for seat in () if correction else event.no_shows:
        entrant = tournament.entrants[board.players[seat]]
        is_out = entrant.status == "active" and entrant.no_shows + 1 >= MAX_NO_SHOWS
        status = "no_shows" if is_out else entrant.status
        _amend(tournament, entrant.player, no_shows=entrant.no_shows + 1, status=status)


def _decide_board(tournament: Tournament, board: Board, at: int) -> None:
    tournament.boards[board.match] = board
    if board.match not in tournament.open_boards:
        return
    tournament.open_boards.remove(board.match)
    rested = at + tournament.terms.pause_seconds * SECOND
    if tournament.is_arena:
        for player in board.players:
            _amend(tournament, player, free_at=rested)
    elif not tournament.open_boards:
        tournament.timer = at if len(tournament.rounds) == tournament.total_rounds else rested
        tournament.credited_until = at


def _resume(tournament: Tournament, at: int) -> None:
    since, tournament.paused_at = tournament.paused_at or at, None
    if tournament.is_arena and tournament.timer and tournament.timer > since:
        tournament.timer += at - since
    tournament.credited_until = max(at, tournament.credited_until)
