"""Pairing those who are free in an arena: near their rank, and not with their last opponent."""

import itertools
from collections.abc import Mapping

from wye.core.clock import SECOND
from wye.tournaments.model import progress
from wye.tournaments.model.terms import fewest_players, table_sizes
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.pairing import matching, tables
from wye.tournaments.pairing.history import History

PATIENCE = 60 * SECOND
"""After this wait, a table of three or four is seated even with players who have just met."""
_NEIGHBOURS = 6
"""How many of the free players below them each can be paired with."""
_BLOCK = 200
"""How many are matched at once, since the time grows faster than their number."""
_MIN_REACH, _WIDENING = 10, 5 * SECOND
"""An opponent is within ten ranks or a tenth of the field, and that much more for each five seconds' wait."""
_EARLIER_MEETING, _SAME_WISH, _SECOND_WAITED = 8, 2, 100
_AT_A_TABLE_BEFORE = 100


def pair(tournament: Tournament, now: int) -> list[list[str]]:
    """Return tables for as many of the free players as can be paired well. The rest wait."""
    waited = {one: now - tournament.entrants[one].free_at for one in progress.free_players(tournament, now)}
    if len(waited) < fewest_players(tournament.terms):
        return []
    history, last = History(tournament), _last_opponents(tournament, waited)
    pair_free = _in_pairs if tournament.table_size == 2 else _at_tables
    return pair_free(tournament, history, waited, last)


def _last_opponents(tournament: Tournament, waited: Mapping[str, int]) -> dict[str, set[str]]:
    last: dict[str, set[str]] = {player: set() for player in waited}
    for player in waited:
        match = tournament.entrants[player].match
        for other in tournament.boards[match].players if match else ():
            if other != player and other in last:
                last[player].add(other)
                last[other].add(player)
    return last


def _in_pairs(
    tournament: Tournament, history: History, waited: Mapping[str, int], last: Mapping[str, set[str]]
) -> list[list[str]]:
    rank = {player: place for place, player in enumerate(history.ranked)}
    free, reach = sorted(waited, key=rank.__getitem__), max(_MIN_REACH, len(rank) // 10)
    met, wishes = {one: history.met(one) for one in free}, {one: history.wish_to_start(one) for one in free}

    def may_meet(one: str, other: str) -> bool:
        near = abs(rank[one] - rank[other]) <= reach * (1 + max(waited[one], waited[other]) // _WIDENING)
        return near and (other not in last[one] or len(rank) == 2)

    def cost(one: str, other: str) -> int:
        # Where somebody must be left over, it is whoever has waited least.
        return (
            (rank[one] - rank[other]) ** 2
            + _EARLIER_MEETING * met[one][other]
            + _SAME_WISH * (wishes[one] * wishes[other] > 0)
            - _SECOND_WAITED * (waited[one] + waited[other]) // SECOND
        )

    found: list[list[str]] = []
    block: list[str] = []
    for start in range(0, len(free), _BLOCK):
        block += free[start : start + _BLOCK]
        edges = [
            (index, later, cost(one, block[later]))
            for index, one in enumerate(block)
            for later in range(index + 1, min(len(block), index + 1 + _NEIGHBOURS))
            if may_meet(one, block[later])
        ]
        pairs = matching.cheapest(len(block), edges)
        found += [history.in_seats([block[one], block[other]], one // 2) for one, other in pairs]
        paired = set(itertools.chain(*pairs))
        block = [one for index, one in enumerate(block) if index not in paired]
    return found


def _at_tables(
    tournament: Tournament, history: History, waited: Mapping[str, int], last: Mapping[str, set[str]]
) -> list[list[str]]:
    if len(waited) == 2 < len(history.ranked):
        return []
    places = sum(table_sizes(tournament.terms, len(waited)))
    chosen = set(sorted(waited, key=waited.__getitem__, reverse=True)[:places])
    free = [player for player in history.ranked if player in chosen]
    clashes = {
        one: {other: _AT_A_TABLE_BEFORE * times for other, times in history.met(one).items()}
        | dict.fromkeys(last[one], tables.REPEAT)
        for one in free
    }
    nobody_else = len(waited) == len(history.ranked)
    return [
        table
        for table in tables.seat(tournament, history, free, clashes)
        if nobody_else
        or all(last[one].isdisjoint(table) for one in table)
        or max(waited[one] for one in table) >= PATIENCE
    ]
