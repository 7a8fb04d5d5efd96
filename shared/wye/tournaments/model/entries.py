"""Decisions about who takes part."""

from wye.core.refusals import Conflict, Forbidden, NotFound
from wye.tournaments.model import events as ev
from wye.tournaments.model.terms import MAX_PLAYERS
from wye.tournaments.model.tournament import Tournament

MAX_JOINS, MAX_JOINS_EACH = 10_000, 50
"""These bound the log, which keeps each coming and going."""


def join(tournament: Tournament, entry: ev.Joined, now: int) -> list[ev.Event]:
    """Enter a player, or bring back one who withdrew."""
    if tournament.is_active(entry.player):
        return []
    if refusal := why_closed(tournament, entry.player, now) or why_unwelcome(
        tournament, entry.guest, entry.bot
    ):
        raise refusal
    if tournament.joins.get(entry.player, 0) >= MAX_JOINS_EACH:
        raise Conflict("too_many_joins", f"You have joined this tournament {MAX_JOINS_EACH} times already.")
    if sum(tournament.joins.values()) >= MAX_JOINS:
        raise Conflict("too_many_joins", f"Players have joined this tournament {MAX_JOINS:,} times in all.")
    return [entry]


def why_closed(tournament: Tournament, player: str | None, now: int) -> Conflict | Forbidden | None:
    """Return what keeps a player from joining now, whoever they are."""
    is_new, system = player not in tournament.entrants, tournament.terms.format
    if tournament.over:
        return Conflict("tournament_over", f"The tournament is {tournament.status}.")
    if player in tournament.removed:
        return Forbidden("removed", "The organiser has removed you from this tournament.")
    if tournament.status == "playing":
        if system == "round_robin" and is_new:
            return Conflict("entry_closed", "A round robin takes nobody new once it has started.")
        time_is_up = tournament.is_arena and not tournament.paused_at and now >= (tournament.timer or 0)
        if time_is_up or len(tournament.rounds) == tournament.total_rounds:
            return Conflict("entry_closed", "The tournament's last matches have been paired.")
    if is_new and len(tournament.entrants) >= MAX_PLAYERS[system]:
        return Conflict("tournament_full", f"This format takes at most {MAX_PLAYERS[system]:,} players.")
    return None


def why_unwelcome(tournament: Tournament, guest: bool, bot: bool) -> Forbidden | None:
    if tournament.terms.open_to == ("people" if bot else "bots"):
        return Forbidden("not_eligible", f"This tournament is for {tournament.terms.open_to} only.")
    if guest and tournament.terms.rated:
        return Forbidden("not_eligible", "A rated tournament takes no guests. Take a name first.")
    return None


def withdraw(tournament: Tournament, player: str, reason: ev.Departure) -> list[ev.Event]:
    """Pair a player no more. A match that they are in goes on, and counts."""
    if reason == "removed":
        return _remove(tournament, player)
    if reason == "left" and player not in tournament.joins:
        raise Forbidden("not_entered", "You have not joined this tournament.")
    return [ev.Withdrawn(player, reason)] if tournament.is_active(player) and not tournament.over else []


def check_in(tournament: Tournament, player: str) -> list[ev.Event]:
    if not tournament.is_active(player):
        raise Forbidden("not_entered", "You are not in this tournament. Join it first.")
    if tournament.entrants[player].checked_in:
        return []
    if not tournament.checking_in:
        raise Conflict("no_check_in", "Check-in is not open.")
    return [ev.CheckedIn(player)]


def _remove(tournament: Tournament, player: str) -> list[ev.Event]:
    if player in tournament.removed:
        return []
    if player not in tournament.entrants:
        raise NotFound("unknown_player", "That player is not in this tournament.")
    if tournament.status == "cancelled":
        raise Conflict("tournament_over", "The tournament is cancelled.")
    return [ev.Withdrawn(player, "removed")]
