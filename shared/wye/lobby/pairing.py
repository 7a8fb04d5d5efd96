"""Who should play whom. The longest wait chooses first, and takes the nearest ratings."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from wye.ai.ladder import fitting_level
from wye.core.clock import SECOND
from wye.lobby.model import Ticket

# The allowed gap opens from NEAREST to CLOSE over a moment, in which a crowd offers somebody nearer.
NEAREST, CLOSE, MOMENT = 25, 200, SECOND // 2
WIDENING = 20
"""Points by which it then grows each second."""
ANYBODY_AFTER = 25 * SECOND


Pairs = Collection[frozenset[str]]


class Party(NamedTuple):
    tickets: list[Ticket]
    ai: list[int]
    """The level of each AI that fills a seat."""


def pair(tickets: Iterable[Ticket], now: int, apart: Pairs = ()) -> list[Party]:
    """Form parties with no player in two or twice in one, and none that holds a pair who are kept `apart`.

    It takes O(n log n) time, and a step more for each block.
    """
    queues: dict[object, list[Ticket]] = {}
    for ticket in sorted(tickets, key=lambda ticket: (ticket.created_at, ticket.id)):
        terms = ticket.terms
        queues.setdefault(
            (terms.game, frozenset(terms.options.items()), terms.clock, terms.rated), []
        ).append(ticket)
    taken: set[str] = set()
    parties = []
    # People are paired in every queue before the AI is called to any.
    for with_ai in (False, True):
        for queue in queues.values():
            willing = [ticket for ticket in queue if ticket.ai_after is not None] if with_ai else queue
            for choosers, pool in _compatible(willing):
                parties += _gather(choosers, pool, taken, now, with_ai, apart)
    return parties


def allowed_gap(waited: int) -> float:
    if waited < MOMENT:
        return NEAREST + (CLOSE - NEAREST) * waited / MOMENT
    return CLOSE + WIDENING * (waited - MOMENT) / SECOND if waited < ANYBODY_AFTER else float("inf")


def _compatible(queue: list[Ticket]) -> Iterator[tuple[list[Ticket], list[Ticket]]]:
    """Yield who chooses and from whom, such that any party so made respects every wish about bots."""
    people = [ticket for ticket in queue if not ticket.bot]
    yield people, people
    if len(people) < len(queue):
        welcome_bots = [ticket for ticket in queue if ticket.bots]
        yield [one for one in queue if one.bot and not one.bots], [one for one in people if one.bots]
        yield welcome_bots, welcome_bots


def _gather(
    choosers: list[Ticket], pool: list[Ticket], taken: set[str], now: int, with_ai: bool, apart: Pairs
) -> list[Party]:
    if not choosers:
        return []
    seats, index_by_rating, parties = choosers[0].terms.seats, _RatingIndex(pool, taken), []
    for chooser in choosers:
        waited = max(0, now - chooser.created_at)
        if chooser.player in taken or (with_ai and waited < (chooser.ai_after or 0) * SECOND):
            continue
        party = index_by_rating.around(chooser, seats, allowed_gap(waited), apart)
        if with_ai or len(party) == seats:
            taken.update(ticket.player for ticket in party)
            rating = sum(ticket.rating for ticket in party) / len(party)
            levels = [fitting_level(chooser.terms.game, rating)] * (seats - len(party)) if with_ai else []
            parties.append(Party(party, levels))
    return parties


class _RatingIndex:
    """One ticket for each player, sorted by rating, with shortcuts past the players who are taken."""

    def __init__(self, tickets: Sequence[Ticket], taken: set[str]) -> None:
        oldest = {ticket.player: ticket for ticket in reversed(tickets)}
        self._tickets = sorted(oldest.values(), key=lambda ticket: (ticket.rating, ticket.created_at))
        self._ratings = [ticket.rating for ticket in self._tickets]
        self._taken = taken
        self._skips: dict[int, dict[int, int]] = {-1: {}, 1: {}}

    def around(self, chooser: Ticket, seats: int, gap: float, apart: Pairs) -> list[Ticket]:
        """Return the chooser, and up to a table of the nearest others whose ratings lie within the gap."""
        party, start = [chooser], bisect_left(self._ratings, chooser.rating)
        ends = {-1: start - 1, 1: start}
        while len(party) < seats:
            ends = {way: self._free(index, way) for way, index in ends.items()}
            ways = [way for way in (1, -1) if 0 <= ends[way] < len(self._tickets)]
            if not ways:
                break
            way = min(ways, key=lambda way: abs(self._ratings[ends[way]] - chooser.rating))
            nearest = self._tickets[ends[way]]
            ends[way] += way
            if apart and any(frozenset((nearest.player, one.player)) in apart for one in party):
                continue
            if nearest.player != chooser.player and all(
                abs(nearest.rating - one.rating) <= gap for one in party
            ):
                party.append(nearest)
            elif nearest.player != chooser.player:
                ends[way] = -1  # Those beyond it are further off still.
        return party

    def _free(self, index: int, way: int) -> int:
        skips, passed = self._skips[way], []
        while 0 <= index < len(self._tickets) and self._tickets[index].player in self._taken:
            passed.append(index)
            index = skips.get(index, index + way)
        skips.update(dict.fromkeys(passed, index))
        return index
