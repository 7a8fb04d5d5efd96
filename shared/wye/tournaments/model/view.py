"""A tournament as it is shown: its summary, its standings and its rounds."""

import itertools
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict

from wye.matches.model.events import Clock
from wye.matches.model.view import Time
from wye.players.model import Player
from wye.tournaments.model import entries
from wye.tournaments.model import events as ev
from wye.tournaments.model.standings import POINT, TIE_BREAK, Row, points_at, standings
from wye.tournaments.model.terms import MAX_PLAYERS
from wye.tournaments.model.tournament import Board, Presence, Status, Tournament

_CANCELLATIONS = {
    "organiser": "The organiser cancelled the tournament.",
    "too_few": "Too few players were there at the start.",
    "expired": "The tournament waited 30 days for its organiser.",
}
_METHODS = {
    "fallback": "The Dutch rules gave no pairing, so this round has the fewest repeats instead.",
    "matching": "This server lacks the library for the Dutch rules, so this round is paired by score alone.",
}


class TournamentSummary(Struct, frozen=True):
    """A tournament's terms, and how far it has come."""

    id: str
    name: str
    game: str
    options: dict[str, bool | int | str]
    format: ev.System
    clock: Clock
    rated: bool
    private: Annotated[bool, Meta(description="By link: it and its matches are in no public list.")]
    open_to: ev.OpenTo
    check_in: bool
    double: bool
    minutes: int | None
    first_move_seconds: int
    pause_seconds: int
    organiser: str
    status: Status
    paused: bool
    checking_in: Annotated[bool, Meta(description="Whether check-in is open.")]
    players: int
    max_players: int
    round: Annotated[int, Meta(description="The number of rounds paired so far.")]
    total_rounds: int | None
    starts_at: Annotated[
        int | None, Meta(description="When it is to start, or did. Null until a manual start.")
    ]
    next_round_at: Time | None
    ends_at: Annotated[int | None, Meta(description="When an arena stops pairing.")]
    cancel_detail: str | None
    created_at: Time
    version: int
    head: Annotated[str, Meta(description="The hash of the latest event: keep it as a receipt.")]


class TournamentStanding(Struct, frozen=True):
    player: str
    name: str | None
    bot: bool
    rank: int
    points: float
    buchholz: float
    sonneborn_berger: float
    played: Annotated[int, Meta(description="The matches that count, forfeits included and byes not.")]
    rating: Annotated[int, Meta(description="On joining. It gives the order of the seeds.")]
    status: Annotated[Presence, Meta(description="`active`, or why the player is paired no more.")]
    checked_in: bool
    match: Annotated[str | None, Meta(description="The match that they are playing now.")]


class BoardSeat(Struct, frozen=True):
    player: str
    name: str | None
    place: int | None
    points: float | None
    no_show: bool


class TournamentBoard(Struct, frozen=True):
    match: str
    status: Annotated[Literal["playing", "finished", "void"], Meta(description="`void` counts for nobody.")]
    seats: list[BoardSeat]
    correction: Annotated[str | None, Meta(description="The organiser's reason, if they set the result.")]


class TournamentRound(Struct, frozen=True):
    """A round. In an arena, it is the matches that were paired at one moment."""

    number: int
    matches: list[str]
    byes: list[str]
    boards: list[TournamentBoard]
    method: ev.Method
    repeats: Annotated[int, Meta(description="How many pairs of players in a Swiss round have met before.")]
    note: str | None


class TournamentView(TournamentSummary, frozen=True):
    """A tournament with its standings and rounds."""

    organiser_name: str | None
    standings: list[TournamentStanding]
    rounds: list[TournamentRound]
    you: Annotated[TournamentStanding | None, Meta(description="The viewer's own standing.")]
    cannot_join: Annotated[str | None, Meta(description="Why the viewer cannot join now, if they cannot.")]


class Report(NamedTuple):
    """What is slow to work out of one version, and the same for every viewer."""

    tournament: Tournament
    rows: dict[str, Row]
    """By player, in the order of rank."""
    repeats: list[int]
    matches: dict[str, list[str]]
    """Each player's, in order."""


class Excerpt(NamedTuple):
    """The part of a report that one request wants."""

    rows: list[Row]
    rounds: list[tuple[ev.Paired, list[Board], list[str]]]

    @property
    def players(self) -> set[str]:
        seated = (player for _, boards, _ in self.rounds for board in boards for player in board.players)
        return {*(row.player for row in self.rows), *seated}

    @property
    def size(self) -> int:
        return len(self.rows) + sum(len(boards) for _, boards, _ in self.rounds)


def summarise(tournament: Tournament) -> TournamentSummary:
    terms, timer, cancelled = tournament.terms, tournament.timer, tournament.cancellation
    running = tournament.status == "playing" and not tournament.paused_at
    return TournamentSummary(
        id=tournament.id,
        name=terms.name,
        game=terms.game,
        options=terms.options,
        format=terms.format,
        clock=terms.clock,
        rated=terms.rated,
        private=terms.private,
        open_to=terms.open_to,
        check_in=terms.check_in,
        double=terms.double,
        minutes=terms.minutes,
        first_move_seconds=terms.first_move_seconds,
        pause_seconds=terms.pause_seconds,
        organiser=tournament.setup.organiser,
        status=tournament.status,
        paused=tournament.paused_at is not None,
        checking_in=tournament.checking_in,
        players=len(tournament.entrants),
        max_players=MAX_PLAYERS[terms.format],
        round=len(tournament.rounds),
        total_rounds=tournament.total_rounds or terms.rounds,
        starts_at=timer if tournament.status == "waiting" else tournament.started_at,
        next_round_at=timer if running and len(tournament.rounds) < (tournament.total_rounds or 0) else None,
        ends_at=timer if running and tournament.is_arena else None,
        cancel_detail=f"{_CANCELLATIONS[cancelled.reason]} {cancelled.why}".strip() if cancelled else None,
        created_at=tournament.created_at,
        version=tournament.version,
        head=tournament.head,
    )


def report(tournament: Tournament) -> Report:
    met: set[frozenset[str]] = set()
    repeats = [0] * len(tournament.rounds)
    for board in tournament.boards.values() if tournament.terms.format == "swiss" else ():
        repeats[board.round - 1] += len(
            met.intersection(map(frozenset, itertools.combinations(board.players, 2)))
        )
        met.update(map(frozenset, itertools.combinations(board.present, 2)))
    matches: dict[str, list[str]] = {}
    for board in tournament.boards.values():
        for player in board.players:
            matches.setdefault(player, []).append(board.match)
    return Report(tournament, {row.player: row for row in standings(tournament)}, repeats, matches)


def excerpt(whole: Report, viewer: str | None, top: int | None, recent: int | None) -> Excerpt:
    """Keep the first `top` standings, and the boards and byes of those players and of the viewer.

    Of an arena, which has no set number of rounds, keep only the `recent` latest boards of each.
    """
    tournament, rows = whole.tournament, list(whole.rows.values())[:top]
    kept, latest = {viewer or "", *(row.player for row in rows)}, recent if tournament.is_arena else None
    wanted = {match for one in kept for match in whole.matches.get(one, [])[-(latest or 0) :]}
    rounds = [
        (
            paired,
            [tournament.boards[table.match] for table in paired.tables if table.match in wanted],
            [player for player in paired.byes if player in kept],
        )
        for paired in tournament.rounds
    ]
    return Excerpt(rows, [one for one in rounds if one[1] or not tournament.is_arena])


def view(
    whole: Report, part: Excerpt, viewer: Player | None, known: Mapping[str, Player], now: int
) -> TournamentView:
    """Return one viewer's view. Names are added from `known` only now, since they can be erased."""
    tournament, own = whole.tournament, whole.rows.get(viewer.id) if viewer else None
    refusal = entries.why_closed(tournament, viewer.id if viewer else None, now)
    refusal = refusal or entries.why_unwelcome(
        tournament, not viewer or viewer.guest, bool(viewer and viewer.bot)
    )
    rounds = [
        TournamentRound(
            paired.round,
            [board.match for board in boards],
            byes,
            [_board(board, board.match in tournament.open_boards, known) for board in boards],
            paired.method,
            repeats := whole.repeats[paired.round - 1],
            _note(paired.method, repeats),
        )
        for paired, boards, byes in part.rounds
    ]
    return TournamentView(
        **asdict(summarise(tournament)),
        organiser_name=_name(tournament.setup.organiser, known),
        standings=[_standing(tournament, row, known) for row in part.rows],
        rounds=rounds,
        you=_standing(tournament, own, {viewer.id: viewer}) if own and viewer else None,
        cannot_join=refusal.detail if refusal else None,
    )


def _standing(tournament: Tournament, row: Row, known: Mapping[str, Player]) -> TournamentStanding:
    entrant = tournament.entrants[row.player]
    return TournamentStanding(
        player=row.player,
        name=_name(row.player, known),
        bot=row.player in known and known[row.player].bot,
        rank=row.rank,
        points=round(row.points / POINT, 3),
        buchholz=round(row.buchholz / TIE_BREAK, 3),
        sonneborn_berger=round(row.sonneborn_berger / TIE_BREAK, 3),
        played=row.played,
        rating=entrant.rating,
        status=entrant.status,
        checked_in=entrant.checked_in,
        match=tournament.match_of(row.player),
    )


def _board(board: Board, is_open: bool, known: Mapping[str, Player]) -> TournamentBoard:
    scores = (round(points / POINT, 3) for points in points_at(board))
    seats = [
        BoardSeat(str(player), _name(str(player), known), place, points, seat in board.no_shows)
        for seat, (player, place, points) in enumerate(
            itertools.zip_longest(board.players, board.places, scores)
        )
    ]
    return TournamentBoard(
        board.match,
        "playing" if is_open else "finished" if board.places else "void",
        seats,
        board.correction.why if board.correction else None,
    )


def _note(method: ev.Method, repeats: int) -> str | None:
    again = {0: "", 1: "One pair of players meets again."}.get(
        repeats, f"{repeats} pairs of players meet again."
    )
    return f"{_METHODS.get(method, '')} {again}".strip() or None


def _name(player: str, known: Mapping[str, Player]) -> str | None:
    return known[player].name if player in known else None
