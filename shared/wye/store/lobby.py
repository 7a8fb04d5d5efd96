"""The lobby: every ticket in one slot, so that one event can use several up."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import msgspec

from wye.domain import lobby, table
from wye.domain.book import Book
from wye.domain.clock import SECOND
from wye.domain.ids import is_id
from wye.domain.lobby import CLOSED, HELD, UNSEATED, WAITING, Fate, Paired, Ticket
from wye.domain.pairing import Party
from wye.domain.refusals import NotFound
from wye.store import news
from wye.store.ledger import Layout, Ledger
from wye.store.matches import Matches, new_id
from wye.store.store import Store

KEPT = lobby.LONGEST_WAIT + 3600 * SECOND
"""How long a ticket and its events stay after it was made."""
_LAYOUT: Layout[lobby.Event] = Layout(lobby.Event, lobby.evolve, (WAITING, HELD, CLOSED, UNSEATED))


class Lobby:
    def __init__(self, store: Store, matches: Matches) -> None:
        self._store, self._matches = store, matches
        self.ledger = Ledger(store, "lobby", _LAYOUT)

    def queue(self, ticket: Ticket) -> None:
        cells = [(WAITING, ticket.id), (CLOSED, ticket.id), (HELD, ticket.player)]
        if self.ledger.transact(lambda book: lobby.queue(book, ticket), cells):
            self._announce(ticket.player, ticket.id)

    def close(self, tickets: Sequence[Ticket], status: Literal["cancelled", "expired"]) -> None:
        for ticket in tickets:
            if self.ledger.transact(lambda book, one=ticket.id: lobby.close(book, one, status)):  # type: ignore[misc]
                self._announce(ticket.player, ticket.id)

    def fate(self, ticket_id: str, player: str, *, seat: bool = False) -> Fate:
        """A ticket is `matched` only once its match exists. With `seat`, that is seen to now."""
        unknown = NotFound("unknown_ticket", "You have no ticket with that id. Tickets are kept for a day.")
        if not is_id(ticket_id):
            raise unknown
        book = self.ledger.book()
        waiting = book.get(WAITING, ticket_id, Ticket)
        fate = Fate(waiting) if waiting else book.get(CLOSED, ticket_id, Fate)
        if not fate or fate.ticket.player != player:
            raise unknown
        if fate.match and book.get(UNSEATED, fate.match, Paired):
            if not seat:
                return Fate(fate.ticket)
            self.seat([fate.match])
        return fate

    def held_by(self, player: str) -> list[Ticket]:
        book = self.ledger.book()
        return [ticket for one in lobby.held_by(book, player) if (ticket := book.get(WAITING, one, Ticket))]

    def cancel_where(self, player: str, wanted: Callable[[Ticket], bool] = lambda _: True) -> None:
        self.close(list(filter(wanted, self.held_by(player))), "cancelled")

    def waiting(self) -> list[Ticket]:
        return self.ledger.values(WAITING, Ticket)

    def unseated(self) -> list[Paired]:
        return self.ledger.values(UNSEATED, Paired)

    def pair(self, parties: Sequence[Party], now: int) -> list[Paired]:
        """Those pairings whose tickets were all still waiting."""

        def decide(book: Book) -> Iterator[lobby.Event]:
            for party in parties:
                yield from lobby.pair(book, new_id(), party.tickets, party.ai, now)

        tickets = [ticket for party in parties for ticket in party.tickets]
        cells = [cell for ticket in tickets for cell in ((WAITING, ticket.id), (HELD, ticket.player))]
        return [event for event in self.ledger.transact(decide, cells) if isinstance(event, Paired)]

    def seat(self, match_ids: Sequence[str]) -> None:
        """Create the matches that pairings named. Safe to repeat."""
        cells = [(UNSEATED, match_id) for match_id in match_ids]
        book = self.ledger.book(cells)
        pairings = [paired for cell in cells if (paired := book.get(*cell, Paired))]
        for paired in pairings:
            self._create(paired)
        self.ledger.transact(
            lambda book: [lobby.Seated(cell[1]) for cell in cells if book.get(*cell, Paired)], cells
        )
        for paired in pairings:
            for seat, ticket_id in zip(paired.seats, paired.used, strict=False):
                self._announce(str(seat.player), ticket_id)

    def forget(self, now: int) -> None:
        """Drop a batch of the oldest events, and the closed tickets that they began."""
        old, book, last = self.ledger.events(until=str(max(1, now - KEPT))), self.ledger.book(), None
        tickets = []
        for entry, event in old:
            if isinstance(event, Paired) and book.get(UNSEATED, event.match, Paired) is not None:
                break
            if isinstance(event, lobby.Queued):
                if book.get(WAITING, event.ticket.id, Ticket):
                    break
                tickets.append(event.ticket.id)
            last = entry
        if tickets:
            self.ledger.transact(lambda _: [lobby.Forgotten(tuple(tickets))])
        if last:
            time, number = last.split("-")
            self._store.client.xtrim(self.ledger.stream, minid=f"{time}-{int(number) + 1}", approximate=False)

    def _create(self, paired: Paired) -> None:
        self._matches.create(
            paired.match,
            lambda secret: table.create(paired.match, secret, paired.terms, paired.seats, shuffle=True),
        )

    def _announce(self, player: str, ticket_id: str) -> None:
        message = msgspec.msgpack.encode(news.TicketNews(ticket_id))
        with self._store.reaching(self.ledger.stream) as node:
            node.publish(news.player_channel(player), message)
