"""The organiser's decisions. Each is appended, and nothing is edited."""

from collections.abc import Sequence

from wye.core.refusals import Conflict, Forbidden, Invalid, NotFound
from wye.matches.model.result import ranked
from wye.tournaments.model import berger
from wye.tournaments.model import events as ev
from wye.tournaments.model.terms import MAX_WHY, check_start, fewest_players, one_line
from wye.tournaments.model.tournament import Tournament

MAX_INTERVENTIONS = 2000
"""Pauses and corrections in one tournament."""


def create(tournament_id: str, organiser: str, terms: ev.Terms, now: int) -> ev.Created:
    check_start(terms, now)
    return ev.Created(ev.FORMAT, tournament_id, organiser, terms)


def require_organiser(tournament: Tournament, player: str) -> None:
    if player != tournament.setup.organiser:
        raise Forbidden("not_organiser", "Only the tournament's organiser can do that.")


def open_check_in(tournament: Tournament) -> list[ev.Event]:
    if not tournament.terms.check_in or tournament.status != "waiting":
        raise Conflict(
            "no_check_in", "Check-in is for before the start of a tournament that was made with it."
        )
    return [] if tournament.checking_in else [ev.CheckInOpened()]


def start(tournament: Tournament) -> list[ev.Event]:
    if tournament.status == "playing":
        return []
    _require_not_over(tournament)
    terms, needed = tournament.terms, fewest_players(tournament.terms)
    if (players := count_starters(tournament)) < needed:
        who = "players who have checked in" if terms.check_in else "players"
        raise Conflict("too_few_players", f"The tournament needs {needed} {who}, and has {players}.")
    if terms.format == "round_robin":
        return [ev.Started(berger.count_rounds(players, terms.double))]
    # One round more than it takes to leave a single player unbeaten, if there are that many opponents.
    usual = min(players - 1, (players - 1).bit_length() + 1)
    return [ev.Started(None if tournament.is_arena else terms.rounds or usual)]


def count_starters(tournament: Tournament) -> int:
    return sum(one.checked_in or not tournament.terms.check_in for one in tournament.entrants.values())


def pause(tournament: Tournament) -> list[ev.Event]:
    """Hold back pairings, an arena's time and the finish. Matches that are in play go on."""
    _require_not_over(tournament)
    if tournament.status == "waiting":
        raise Conflict("not_started", "The tournament has not started, so there is nothing to pause.")
    if tournament.paused_at:
        return []
    _require_room(tournament)
    return [ev.Paused()]


def resume(tournament: Tournament) -> list[ev.Event]:
    return [ev.Resumed()] if tournament.paused_at else []


def correct(tournament: Tournament, match_id: str, places: Sequence[int], why: str) -> list[ev.Event]:
    """Set the places at a board, whatever its match gave or will give. It can be done after the finish."""
    if tournament.status == "cancelled":
        _require_not_over(tournament)
    if not (board := tournament.boards.get(match_id)):
        raise NotFound("unknown_match", "This tournament has no match with that id.")
    seats = len(board.players)
    if places and (len(places) != seats or min(places) < 1 or max(places) > seats):
        raise Invalid(
            "bad_request", f"places: Give each of the {seats} seats a place from 1 to {seats}, or none."
        )
    correction = ev.Corrected(match_id, ranked(places), one_line("why", why, MAX_WHY))
    if correction == board.correction:
        return []
    _require_room(tournament)
    return [correction]


def cancel(tournament: Tournament, why: str) -> list[ev.Event]:
    if tournament.status == "cancelled":
        return []
    _require_not_over(tournament)
    return [ev.Cancelled("organiser", why.strip() and one_line("why", why, MAX_WHY))]


def _require_not_over(tournament: Tournament) -> None:
    if tournament.over:
        raise Conflict("tournament_over", f"The tournament is {tournament.status}.")


def _require_room(tournament: Tournament) -> None:
    if tournament.interventions >= MAX_INTERVENTIONS:
        raise Conflict(
            "too_many_changes", f"A tournament takes at most {MAX_INTERVENTIONS:,} pauses and corrections."
        )
