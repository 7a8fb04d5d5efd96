"""Tickets: requests to be paired. A ticket is used once, and its pairing cancels its player's others."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from wye.domain import events as ev
from wye.domain.book import Book
from wye.domain.clock import DAY
from wye.domain.refusals import Conflict
from wye.domain.table import Terms

WAITING, HELD, CLOSED, UNSEATED = "waiting", "held", "closed", "unseated"
MOST_TICKETS = 20
LONGEST_WAIT = DAY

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
        """With days for each turn, a player need not be there when the match begins."""
        return not (self.terms.clock and self.terms.clock.days)


class Fate(Struct, frozen=True, array_like=True):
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


def queue(book: Book, ticket: Ticket) -> list[Event]:
    if book.get(WAITING, ticket.id, Ticket) or book.get(CLOSED, ticket.id, Fate):
        return []
    if len(held_by(book, ticket.player)) >= MOST_TICKETS:
        raise Conflict(
            "too_many_tickets", f"You wait in {MOST_TICKETS} queues already. Cancel a ticket first."
        )
    return [Queued(ticket)]


def close(book: Book, ticket_id: str, status: Literal["cancelled", "expired"]) -> list[Event]:
    return [Closed(ticket_id, status)] if book.get(WAITING, ticket_id, Ticket) else []


def pair(book: Book, match_id: str, tickets: Sequence[Ticket], ai: Sequence[int], now: int) -> list[Event]:
    """Nothing, if a ticket has been used or cancelled meanwhile. `ai` holds the AI seats' levels."""
    if not all(book.get(WAITING, ticket.id, Ticket) for ticket in tickets):
        return []
    used = tuple(ticket.id for ticket in tickets)
    others = tuple(one for ticket in tickets for one in held_by(book, ticket.player) if one not in used)
    seats = [ev.Seat("player", ticket.player, ticket.guest) for ticket in tickets]
    seats += [ev.Seat("ai", level=level) for level in ai]
    return [Paired(match_id, tickets[0].terms, tuple(seats), used, others, now)]


def held_by(book: Book, player: str) -> list[str]:
    return book.get(HELD, player, list[str]) or []


def evolve(book: Book, event: Event) -> None:
    match event:
        case Queued(ticket):
            book.put(WAITING, ticket.id, ticket)
            book.put(HELD, ticket.player, [*held_by(book, ticket.player), ticket.id])
        case Closed():
            _close(book, event.ticket, event.status)
        case Paired():
            book.put(UNSEATED, event.match, event)
            for ticket_id in event.used:
                _close(book, ticket_id, "matched", event.match)
            for ticket_id in event.cancelled:
                _close(book, ticket_id, "cancelled")
        case Seated():
            book.put(UNSEATED, event.match, None)
        case Forgotten():
            for ticket_id in event.tickets:
                book.put(CLOSED, ticket_id, None)


def _close(book: Book, ticket_id: str, status: Status, match_id: str | None = None) -> None:
    # The log is trimmed, so a replay can meet the end of a ticket whose beginning is gone.
    if ticket := book.get(WAITING, ticket_id, Ticket):
        book.put(WAITING, ticket_id, None)
        book.put(
            HELD, ticket.player, [one for one in held_by(book, ticket.player) if one != ticket_id] or None
        )
        book.put(CLOSED, ticket_id, Fate(ticket, status, match_id))
