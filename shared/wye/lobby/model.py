"""Tickets: requests to be paired. A ticket is used once, and its pairing cancels its player's others."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from wye.core.clock import DAY
from wye.core.ids import id_from
from wye.core.refusals import Conflict
from wye.core.tables import Tables
from wye.matches.model import events as ev
from wye.matches.model.seating import Terms
from wye.players.model import Player

WAITING, HELD, CLOSED, UNSEATED = "waiting", "held", "closed", "unseated"
MAX_TICKETS = 20
MAX_OTHER_CLOCKS = 7
MAX_WAIT = DAY

Status = Literal["waiting", "matched", "cancelled", "expired"]


class Ticket(Struct, frozen=True, array_like=True):
    id: str
    player: str
    terms: Terms
    rating: int
    created_at: int
    guest: bool = False
    bot: bool = False
    bots: bool = True
    """Whether bot accounts are welcome at the table."""
    ai_after: int | None = None
    """Seconds after which the AI may take the empty seats."""

    @property
    def needs_presence(self) -> bool:
        """Whether its player must stay. With days for each turn, they need not be there for the start."""
        return not (self.terms.clock and self.terms.clock.days)


class TicketState(Struct, frozen=True, array_like=True):
    ticket: Ticket
    status: Status = "waiting"
    match: str | None = None


class Queued(Struct, frozen=True, array_like=True, tag=0):
    ticket: Ticket


class Closed(Struct, frozen=True, array_like=True, tag=1):
    ticket: str
    status: Literal["cancelled", "expired"]


class Paired(Struct, frozen=True, array_like=True, tag=2):
    match: str
    terms: Terms
    seats: tuple[ev.Seat, ...]
    used: tuple[str, ...]
    cancelled: tuple[str, ...]
    at: int


class Seated(Struct, frozen=True, array_like=True, tag=3):
    """The match that a pairing named now exists."""

    match: str


class Forgotten(Struct, frozen=True, array_like=True, tag=4):
    tickets: tuple[str, ...]


Event = Queued | Closed | Paired | Seated | Forgotten


def queue(tables: Tables, ticket: Ticket) -> list[Event]:
    if tables.get(WAITING, ticket.id, Ticket) or tables.get(CLOSED, ticket.id, TicketState):
        return []
    if len(held_by(tables, ticket.player)) >= MAX_TICKETS:
        raise Conflict(
            "too_many_tickets", f"You wait in {MAX_TICKETS} queues already. Cancel a ticket first."
        )
    return [Queued(ticket)]


def close(tables: Tables, ticket_id: str, status: Literal["cancelled", "expired"]) -> list[Event]:
    return [Closed(ticket_id, status)] if tables.get(WAITING, ticket_id, Ticket) else []


def pair(
    tables: Tables, match_id: str, tickets: Sequence[Ticket], ai: Sequence[int], now: int
) -> list[Event]:
    """Pair tickets, unless one has been used or cancelled meanwhile. `ai` holds the AI seats' levels."""
    if not all(tables.get(WAITING, ticket.id, Ticket) for ticket in tickets):
        return []
    used = tuple(ticket.id for ticket in tickets)
    others = tuple(one for ticket in tickets for one in held_by(tables, ticket.player) if one not in used)
    seats = [ev.Seat("player", ticket.player, ticket.guest) for ticket in tickets]
    seats += [ev.Seat("ai", level=level) for level in ai]
    return [Paired(match_id, tickets[0].terms, tuple(seats), used, others, now)]


def accept(tables: Tables, offer_id: str, ticket: Ticket, match_id: str) -> Iterator[Event]:
    """Queue a ticket and pair it with an offer for two, or refuse if that has been used meanwhile."""
    if not (offer := tables.get(WAITING, offer_id, Ticket)):
        raise offer_gone()
    yield from queue(tables, ticket)
    yield from pair(tables, match_id, [offer, ticket], [], ticket.created_at)


def offer_gone() -> Conflict:
    return Conflict("offer_gone", "That offer has been taken or withdrawn.")


def why_not(offer: Ticket, player: Player) -> str | None:
    """Say why a player cannot take an offer, if they cannot."""
    if offer.player == player.id:
        return "This offer is your own."
    if offer.terms.rated and player.guest:
        return "This offer is rated, so it is for players with names. Take one, or sign in."
    return "This offer is not for bots." if player.bot and not offer.bots else None


def sibling_id(ticket_id: str, number: int) -> str:
    """Return the id of a search's ticket for another of its clocks."""
    return id_from(f"clock {ticket_id} {number}".encode()) if number else ticket_id


def held_by(tables: Tables, player: str) -> list[str]:
    return tables.get(HELD, player, list[str]) or []


def evolve(tables: Tables, event: Event) -> None:
    match event:
        case Queued(ticket):
            tables.put(WAITING, ticket.id, ticket)
            tables.put(HELD, ticket.player, [*held_by(tables, ticket.player), ticket.id])
        case Closed():
            _close(tables, event.ticket, event.status)
        case Paired():
            tables.put(UNSEATED, event.match, event)
            for ticket_id in event.used:
                _close(tables, ticket_id, "matched", event.match)
            for ticket_id in event.cancelled:
                _close(tables, ticket_id, "cancelled")
        case Seated():
            tables.put(UNSEATED, event.match, None)
        case Forgotten():
            for ticket_id in event.tickets:
                tables.put(CLOSED, ticket_id, None)


def _close(tables: Tables, ticket_id: str, status: Status, match_id: str | None = None) -> None:
    # The log is trimmed, so a replay can meet the end of a ticket whose beginning is gone.
    if ticket := tables.get(WAITING, ticket_id, Ticket):
        tables.put(WAITING, ticket_id, None)
        tables.put(
            HELD, ticket.player, [one for one in held_by(tables, ticket.player) if one != ticket_id] or None
        )
        tables.put(CLOSED, ticket_id, TicketState(ticket, status, match_id))
