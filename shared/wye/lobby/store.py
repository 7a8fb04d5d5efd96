"""The lobby's ledger, and who is present. Every ticket is in one slot, so one event can use several up."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from wye.core.clock import SECOND
from wye.core.ids import is_id, new_id
from wye.core.tables import Tables
from wye.lobby import model as lobby
from wye.lobby.model import CLOSED, HELD, UNSEATED, WAITING, Paired, Ticket, TicketState
from wye.lobby.pairing import Party
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.ledger import Layout, Ledger
from wye.storage.store import Store

KEPT_MS = lobby.MAX_WAIT + 3600 * SECOND
"""How long a ticket and its events stay after it was made."""
PRESENCE_MS = 60 * SECOND
_LAYOUT: Layout[lobby.Event] = Layout(lobby.Event, lobby.evolve, (WAITING, HELD, CLOSED, UNSEATED))


class TicketUpdate(msgspec.Struct, frozen=True, array_like=True, tag="ticket"):
    """Tells a player's streams that a ticket was made, paired or closed."""

    ticket: str


class TicketStore:
    def __init__(self, store: Store) -> None:
        self._store, self.ledger = store, Ledger(store, "lobby", _LAYOUT)

    def add(self, tickets: Sequence[Ticket]) -> bool:
        """Store one player's tickets, all or none. Returns False if they are there already."""
        cells = [(table, ticket.id) for ticket in tickets for table in (WAITING, CLOSED)]
        return bool(
            self.ledger.transact(
                lambda tables: (event for ticket in tickets for event in lobby.queue(tables, ticket)),
                [*cells, (HELD, tickets[0].player)],
            )
        )

    def accept(self, offer_id: str, ticket: Ticket) -> None:
        self.ledger.transact(lambda tables: lobby.accept(tables, offer_id, ticket, new_id()))

    def close(self, ticket_id: str, status: Literal["cancelled", "expired"]) -> bool:
        """Close a ticket. Returns False if it is no longer waiting."""
        return bool(self.ledger.transact(lambda tables: lobby.close(tables, ticket_id, status)))

    def state(self, ticket_id: str) -> TicketState | None:
        if not is_id(ticket_id):
            return None
        tables = self.ledger.read()
        waiting = tables.get(WAITING, ticket_id, Ticket)
        return TicketState(waiting) if waiting else tables.get(CLOSED, ticket_id, TicketState)

    def held_by(self, player: str) -> list[Ticket]:
        tables = self.ledger.read()
        return [
            ticket for one in lobby.held_by(tables, player) if (ticket := tables.get(WAITING, one, Ticket))
        ]

    def waiting(self) -> list[Ticket]:
        return self.ledger.values(WAITING, Ticket)

    def pair(self, parties: Sequence[Party], now: int) -> list[Paired]:
        """Store and return the pairings of those parties whose tickets are all still waiting."""

        def decide(tables: Tables) -> Iterator[lobby.Event]:
            for party in parties:
                yield from lobby.pair(tables, new_id(), party.tickets, party.ai, now)

        tickets = [ticket for party in parties for ticket in party.tickets]
        cells = [cell for ticket in tickets for cell in ((WAITING, ticket.id), (HELD, ticket.player))]
        return [event for event in self.ledger.transact(decide, cells) if isinstance(event, Paired)]

    def unseated(self, match_ids: Sequence[str] | None = None) -> list[Paired]:
        """Return the pairings whose match may not exist yet: all of them, or those among `match_ids`."""
        if match_ids is None:
            return self.ledger.values(UNSEATED, Paired)
        cells = [(UNSEATED, match_id) for match_id in match_ids]
        tables = self.ledger.read(cells)
        return [paired for cell in cells if (paired := tables.get(*cell, Paired))]

    def mark_seated(self, match_ids: Sequence[str]) -> None:
        cells = [(UNSEATED, match_id) for match_id in match_ids]
        self.ledger.transact(
            lambda tables: [lobby.Seated(cell[1]) for cell in cells if tables.get(*cell, Paired)], cells
        )

    def trim(self, now: int) -> None:
        """Drop a batch of the oldest events, and the closed tickets that they began."""
        old, tables, last = self.ledger.events(until=str(max(1, now - KEPT_MS))), self.ledger.read(), None
        tickets = []
        for entry, event in old:
            if isinstance(event, Paired) and tables.get(UNSEATED, event.match, Paired) is not None:
                break
            if isinstance(event, lobby.Queued):
                if tables.get(WAITING, event.ticket.id, Ticket):
                    break
                tickets.append(event.ticket.id)
            last = entry
        if tickets:
            self.ledger.transact(lambda _: [lobby.Forgotten(tuple(tickets))])
        if last:
            time, number = last.split("-")
            self._store.client.xtrim(self.ledger.stream, minid=f"{time}-{int(number) + 1}", approximate=False)


class Presence:
    """Who has lately looked at their tickets. It is kept on the broker, which may forget it at any time."""

    def __init__(self, broker: Broker) -> None:
        self._client = broker.client

    def mark(self, player: str) -> None:
        with contextlib.suppress(*STORE_FAULTS):
            self._client.set(f"wye:present:{player}", 1, px=PRESENCE_MS)

    def mark_start(self, now: int) -> None:
        """Note since when the broker has been keeping track, unless that is known."""
        self._client.set("wye:present", now, nx=True)

    def absent(self, players: Sequence[str], now: int) -> set[str]:
        """Return those who have not been seen for a while, or nobody if the broker cannot know yet."""
        since, *seen = self._client.mget("wye:present", *(f"wye:present:{player}" for player in players))
        if now - int(since or now) < PRESENCE_MS:
            return set()
        return {player for player, present in zip(players, seen, strict=True) if not present}
