"""The decisions that nobody asks for: what time brings about, pairings, and results."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wye.core.clock import DAY, SECOND
from wye.core.ids import id_from
from wye.core.refusals import Conflict
from wye.matches.model import events as match_events
from wye.matches.model import result, seating
from wye.matches.model.match import Match
from wye.matches.model.timing import Outage
from wye.tournaments.model import berger, organising
from wye.tournaments.model import events as ev
from wye.tournaments.model.terms import MAX_MATCHES, fewest_players, match_terms, table_sizes
from wye.tournaments.model.tournament import Board, Tournament, check_in_lead

IDLE = 30 * DAY
"""A tournament that waits this long for its organiser, to start it or to resume it, is cancelled."""
WAVE = SECOND
"""The least time between an arena's pairings, so that those who finish together can be mixed."""


class Proposal(NamedTuple):
    """A pairing that has been worked out from the tournament at the version `as_of`."""

    method: ev.Method
    as_of: int
    tables: Sequence[Sequence[str]]
    byes: Sequence[str] = ()


class StalePairing(Conflict):
    def __init__(self, cause: str) -> None:
        super().__init__("stale_pairing", cause)


def credit(tournament: Tournament, outages: Iterable[Outage]) -> list[ev.Event]:
    """Put the timer back by the first outage that took some of its time."""
    if tournament.timer is None or tournament.paused_at:
        return []
    for start, end in outages:
        start = max(start, tournament.credited_until)
        if start < end and start <= tournament.timer:
            return [ev.Credited(end - start, end)]
    return []


def due_events(tournament: Tournament, now: int) -> list[ev.Event]:
    """Decide the next thing that time has brought about by `now`, other than a pairing."""
    timer, terms = tournament.timer, tournament.terms
    if (expiry := _expiry(tournament)) is not None:
        return [ev.Cancelled("expired")] if now >= expiry else []
    if timer is None:
        return []
    if tournament.status == "playing":
        return [ev.Finished()] if _is_played_out(tournament, now) else []
    if terms.check_in and not tournament.checking_in:
        return [ev.CheckInOpened()] if now >= timer - check_in_lead(terms) else []
    if now < timer:
        return []
    too_few = organising.count_starters(tournament) < fewest_players(terms)
    return [ev.Cancelled("too_few")] if too_few else organising.start(tournament)


def wake_at(tournament: Tournament, now: int) -> int | None:
    """Return when time alone may next change the tournament."""
    timer = tournament.timer
    if (expiry := _expiry(tournament)) is not None or timer is None:
        return expiry
    if tournament.status == "waiting":
        return timer - (0 if tournament.checking_in else check_in_lead(tournament.terms))
    if not tournament.is_arena:
        return timer
    if now >= timer:
        return None
    free = sorted(tournament.entrants[player].free_at for player in _idle(tournament))
    return min(timer, max(free[1], now + WAVE)) if len(free) > 1 else timer


def wants_pairing(tournament: Tournament, now: int) -> bool:
    if tournament.status != "playing" or tournament.paused_at or tournament.timer is None:
        return False
    if tournament.is_arena:
        has_room = len(tournament.boards) < MAX_MATCHES
        return has_room and tournament.paired_at + WAVE <= now < tournament.timer
    return now >= tournament.timer and not _is_played_out(tournament, now)


def free_players(tournament: Tournament, now: int) -> list[str]:
    """Return those whom an arena can pair now."""
    return [player for player in _idle(tournament) if tournament.entrants[player].free_at <= now]


def round_robin(tournament: Tournament) -> Proposal:
    """Return the next round by the Berger tables. Whoever was to meet a withdrawn player has a bye."""
    seeds, active = tournament.seeds, set(tournament.active)
    pairs = berger.pairs(len(seeds), len(tournament.rounds) + 1, tournament.terms.double)
    tables = [[seeds[one] for one in pair if one < len(seeds) and seeds[one] in active] for pair in pairs]
    byes = [table[0] for table in tables if len(table) == 1]
    return Proposal("berger", tournament.version, [table for table in tables if len(table) == 2], byes)


def pair(tournament: Tournament, proposal: Proposal, now: int) -> list[ev.Event]:
    """Accept a pairing if it fits the tournament as it is now. Raises `StalePairing` if it does not."""
    if not wants_pairing(tournament, now):
        raise StalePairing("no pairing is due")
    if not tournament.paired_version <= proposal.as_of <= tournament.version:
        raise StalePairing("it was worked out before the pairing that it follows")
    named = [*(player for table in proposal.tables for player in table), *proposal.byes]
    if len(set(named)) < len(named):
        raise StalePairing("a player is in it twice")
    tables = _checked_wave(tournament, proposal, now) if tournament.is_arena else proposal.tables
    if not tournament.is_arena:
        _check_round(tournament, proposal, set(named))
    elif not tables:
        return []
    number = len(tournament.rounds) + 1
    # The same table gets the same id again, so that a log which is put back from a backup finds its matches.
    seated = (
        ev.Table(id_from(f"tournament {tournament.id} {number} {' '.join(table)}".encode()), tuple(table))
        for table in tables
    )
    return [ev.Paired(number, proposal.method, proposal.as_of, tuple(seated), tuple(proposal.byes))]


def create_match(tournament: Tournament, board: Board, secret: str) -> list[match_events.Event]:
    """Decide the first events of a board's match, which starts at once with its players seated."""
    terms = tournament.terms
    return seating.create(
        board.match,
        secret,
        match_terms(terms, len(board.players)),
        [match_events.Seat("player", one, tournament.entrants[one].guest) for one in board.players],
        private=terms.private,
        fixture=match_events.Fixture(tournament.id, terms.first_move_seconds),
    )


def result_of(match: Match) -> ev.Scored | None:
    if match.ending is None:
        return None
    if match.void or match.status == "aborted":
        return ev.Scored(match.id, match.head, ())
    no_shows = sorted(one.seat for one in match.forfeits if one.reason == "no_show" and not match.awarded)
    return ev.Scored(match.id, match.head, tuple(result.places(match)), tuple(no_shows))


def score(tournament: Tournament, scored: ev.Scored | None) -> list[ev.Event]:
    """Count a match's result, unless it has been counted. A void or an award can follow another result."""
    if not scored or tournament.status == "cancelled" or not (board := tournament.boards.get(scored.match)):
        return []
    return [scored] if board.result is None or board.result.places not in ((), scored.places) else []


def _expiry(tournament: Tournament) -> int | None:
    if tournament.status == "waiting" and tournament.timer is None:
        return tournament.created_at + IDLE
    return tournament.paused_at and tournament.paused_at + IDLE


def _is_played_out(tournament: Tournament, now: int) -> bool:
    if tournament.open_boards or tournament.timer is None:
        return False
    if tournament.is_arena:
        return now >= tournament.timer or len(tournament.boards) >= MAX_MATCHES
    too_few = len(tournament.active) < fewest_players(tournament.terms)
    return len(tournament.rounds) == tournament.total_rounds or (too_few and now >= tournament.timer)


def _idle(tournament: Tournament) -> list[str]:
    return [player for player in tournament.active if not tournament.match_of(player)]


def _checked_wave(tournament: Tournament, proposal: Proposal, now: int) -> list[Sequence[str]]:
    """Return an arena's tables whose players are all still free."""
    sizes = {2} if tournament.table_size == 2 else range(fewest_players(tournament.terms), 5)
    if proposal.method != "arena" or proposal.byes or any(len(one) not in sizes for one in proposal.tables):
        raise StalePairing("it is not an arena's pairing")
    free = set(free_players(tournament, now))
    return [table for table in proposal.tables if free.issuperset(table)][
        : MAX_MATCHES - len(tournament.boards)
    ]


def _check_round(tournament: Tournament, proposal: Proposal, named: set[str]) -> None:
    if tournament.terms.format == "round_robin":
        right = round_robin(tournament)
        given = (proposal.method, list(map(list, proposal.tables)), list(proposal.byes))
        if given != (right.method, right.tables, right.byes):
            raise StalePairing("it is not the round that the Berger tables give")
        return
    active = set(tournament.active)
    if not {one for one in active if tournament.entrants[one].entered <= proposal.as_of} <= named <= active:
        raise StalePairing("its players are not those who are in the tournament")
    sizes = table_sizes(tournament.terms, len(named))
    methods = ("dutch", "fallback", "matching") if tournament.table_size == 2 else ("tables",)
    if not sizes or sorted(map(len, proposal.tables)) != sorted(sizes) or proposal.method not in methods:
        raise StalePairing("its tables are not those of a Swiss round")
