"""Working out who plays whom. Each function gives the same answer for the same tournament."""

from wye.tournaments.model import progress
from wye.tournaments.model.progress import Proposal
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.pairing import arena, dutch, matching, tables
from wye.tournaments.pairing.history import History


def propose(tournament: Tournament, now: int, *, try_dutch: bool = True) -> Proposal:
    """Pair the next round, or those who are free in an arena."""
    if tournament.terms.format == "round_robin":
        return progress.round_robin(tournament)
    if tournament.is_arena:
        return Proposal("arena", tournament.version, arena.pair(tournament, now))
    history = History(tournament)
    if tournament.table_size > 2:
        return Proposal("tables", tournament.version, *tables.swiss_round(tournament, history))
    if try_dutch and dutch.is_installed() and (found := dutch.pair(tournament)):
        return Proposal("dutch", tournament.version, *found)
    pairs, byes = matching.swiss_round(tournament, history)
    return Proposal("fallback" if dutch.is_installed() else "matching", tournament.version, pairs, byes)
