"""Pairing at two seats as a matching of least cost, which exists for any field."""

import itertools
from collections.abc import Sequence

from wye.tournaments.model.standings import POINT
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.pairing.history import History, Round

Edge = tuple[int, int, int]
"""Two players by their index, and the cost of pairing them."""

# Each cost outweighs any sum of those after it.
_REPEAT, _EARLIER_MEETING, _UNEVEN_START, _SCORE_GAP, _SAME_WISH = 10**22, 10**18, 10**15, 10**8, 10**5
_STRONG_WISH = 3


def cheapest(count: int, edges: Sequence[Edge]) -> list[tuple[int, int]]:
    """Return as many pairs as the edges allow, at the least total cost, in the order of their indexes."""
    import rustworkx  # Only the worker that pairs needs it.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    ceiling = 1 + max((cost for _, _, cost in edges), default=0)
    graph.add_edges_from([(one, other, ceiling - cost) for one, other, cost in edges])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in pairs)


def swiss_round(tournament: Tournament, history: History) -> Round:
    """Pair with the fewest repeated meetings and byes, then with balanced first moves, then by score."""
    players = sorted(
        filter(tournament.is_active, tournament.seeds), key=history.points.__getitem__, reverse=True
    )
    points, count = [history.points[player] * 2 // POINT for player in players], len(players)
    met, wishes = list(map(history.met, players)), list(map(history.wish_to_start, players))
    half = [points.count(own) // 2 for own in points]

    def cost(one: int, other: int) -> int:
        meetings, same_wish = met[one][players[other]], wishes[one] * wishes[other] > 0
        return (
            bool(meetings) * _REPEAT
            + meetings * _EARLIER_MEETING
            + (same_wish and min(abs(wishes[one]), abs(wishes[other])) > _STRONG_WISH) * _UNEVEN_START
            + (points[one] - points[other]) ** 2 * _SCORE_GAP
            + same_wish * _SAME_WISH
            # Among those on one score, the top half meets the bottom half.
            + abs(other - one - (half[one] if points[one] == points[other] else 1))
        )

    def cost_of_bye(one: int) -> int:
        byes = history.byes[players[one]]
        return (
            byes * (_REPEAT + 2 * _EARLIER_MEETING)
            + (points[one] - points[-1]) ** 2 * _SCORE_GAP
            + count
            - one
        )

    edges = [(one, other, cost(one, other)) for one, other in itertools.combinations(range(count), 2)]
    edges += [(one, count, cost_of_bye(one)) for one in range(count)] if count % 2 else []
    pairs = cheapest(count + count % 2, edges)
    tables = [
        history.in_seats([players[one], players[other]], board)
        for board, (one, other) in enumerate(pairs)
        if other < count
    ]
    return tables, [players[one] for one, other in pairs if other == count]
