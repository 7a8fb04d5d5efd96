"""Carrying out any command to a tournament: fold the log, decide, and append at the version that was read."""

from collections.abc import Callable

from wye.core.refusals import Conflict
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.store.log import Decision, TournamentLog

Decide = Callable[[Tournament, int], Decision]
"""Is given the tournament and the time."""

_ATTEMPTS = 50


def execute(log: TournamentLog, tournament_id: str, decide: Decide) -> Tournament:
    for _ in range(_ATTEMPTS):
        tournament = log.load(tournament_id)
        now = max(log.now(), tournament.at)
        if not (events := decide(tournament, now)):
            return tournament
        if after := log.append(tournament, events, now):
            return after
    raise Conflict("busy", "Too many commands reached this tournament at once. Send yours again.")
