"""Finding opponents, and hearing of all that concerns you."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from wye.domain import ids, lobby
from wye.domain.events import Clock
from wye.domain.view import View
from wye_http.api.matches import Event, Terms
from wye_http.endpoint import EVENT_STREAM, Endpoint
from wye_http.inputs import Query, flag, shaped, whole

MOST_WATCHED = 50


class NewTicket(Terms):
    bots = flag("Whether bot accounts may sit at your table.", default=True)
    ai_after = whole(
        0, 3600, "Seconds after which an AI of your level takes the empty seats.", load_default=None
    )


class Watching(Query):
    watch = shaped(
        f"({ids.PATTERN}(,{ids.PATTERN}){{0,{MOST_WATCHED - 1}}})?",
        "Ids of other matches to hear of, with commas between.",
        load_default="",
    )


class Ticket(Struct):
    """A request to be paired."""

    id: str
    status: lobby.Status
    match: str | None
    game: str
    options: dict[str, bool | int | str]
    clock: Clock | None
    rated: Annotated[bool, Meta(description="False for a guest, whatever was asked.")]
    bots: bool
    ai_after: int | None
    created_at: int

    @classmethod
    def of(cls, fate: lobby.Fate) -> "Ticket":
        ticket, terms = fate.ticket, fate.ticket.terms
        wishes = (terms.game, terms.options, terms.clock, terms.rated, ticket.bots, ticket.ai_after)
        return cls(ticket.id, fate.status, fate.match, *wishes, ticket.created_at)


class TicketList(Struct):
    tickets: list[Ticket]


class Snapshot(Struct, tag="snapshot"):
    """Your waiting and running matches, your invitations and tickets, and the matches that you watch."""

    matches: list[View]
    tickets: list[Ticket]


class MatchChanged(Struct, tag="match"):
    """A match has changed. If `events` does not follow on from the version you have, fetch those between."""

    match: View
    events: list[Event]
    asks: Annotated[
        Literal["turn", "invitation"] | None,
        Meta(description="What the match now wants of you, if anything."),
    ]


class TicketChanged(Struct, tag="ticket"):
    ticket: Ticket


QUEUE = Endpoint(
    "create_ticket",
    "POST",
    "/v1/tickets",
    "Ask to be paired",
    Ticket,
    body=NewTicket(),
    auth="required",
    status=201,
    description="A ticket expires after a minute in which you neither read it nor had /v1/me/stream open. "
    "One with days for each turn waits a day without you. Your first pairing cancels your other tickets.",
)
TICKETS = Endpoint(
    "list_tickets", "GET", "/v1/tickets", "List your waiting tickets", TicketList, auth="required"
)
TICKET = Endpoint("get_ticket", "GET", "/v1/tickets/{ticket_id}", "See a ticket", Ticket, auth="required")
CANCEL = Endpoint(
    "cancel_ticket",
    "DELETE",
    "/v1/tickets/{ticket_id}",
    "Cancel a ticket",
    Ticket,
    auth="required",
    description="If a pairing came first, the reply says `matched`.",
)
MY_STREAM = Endpoint(
    "follow_me",
    "GET",
    "/v1/me/stream",
    "Follow all that concerns you",
    Snapshot | MatchChanged | TicketChanged,
    media=(EVENT_STREAM,),
    query=Watching(),
    description="Server-sent events. A snapshot comes first, and again if something may have been missed. "
    "With no token, it follows only the matches in `watch`.",
)
