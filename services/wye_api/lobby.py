"""Finding opponents, and hearing of all that concerns you."""

from typing import Annotated, Literal

from flask import Response
from marshmallow import fields, validate
from msgspec import Meta, Struct
from msgspec.structs import asdict

from wye.core import ids
from wye.lobby import model as lobby
from wye.lobby.hall import Hall
from wye.lobby.service import LobbyService
from wye.lobby.stream import ChatUpdate, Overview, PlayerStreams
from wye.matches.model.events import Clock
from wye.matches.model.view import View
from wye.matches.service.stream import Progress
from wye_api.matches import Event, Terms, TimeControl, encoded
from wye_api.players import Named
from wye_http import sse
from wye_http.call import Call
from wye_http.dispatch import compressed_response
from wye_http.endpoint import EVENT_STREAM
from wye_http.inputs import Query, flag, integer, pattern
from wye_http.routes import Routes

api = Routes(__name__)

MAX_WATCHED = 50


class NewTicket(Terms):
    bots = flag("Whether bot accounts may sit at your table.", default=True)
    ai_after = integer(
        0, 3600, "Seconds after which an AI of your level takes the empty seats.", load_default=None
    )
    other_clocks = fields.List(
        fields.Nested(TimeControl, allow_none=True),
        validate=validate.Length(max=lobby.MAX_OTHER_CLOCKS),
        load_default=list,
        metadata={"description": "Clocks that would suit you too. Each gets a ticket of its own."},
    )


class Watching(Query):
    watch = pattern(
        f"({ids.PATTERN}(,{ids.PATTERN}){{0,{MAX_WATCHED - 1}}})?",
        "Ids of other matches to hear of, with commas between.",
        load_default="",
    )
    chat = fields.Boolean(
        load_default=False, metadata={"description": "Hear of the chat at your tables too."}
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
    def of(cls, state: lobby.TicketState) -> "Ticket":
        ticket, terms = state.ticket, state.ticket.terms
        wishes = (terms.game, terms.options, terms.clock, terms.rated, ticket.bots, ticket.ai_after)
        return cls(ticket.id, state.status, state.match, *wishes, ticket.created_at)


class Search(Ticket, omit_defaults=True):
    others: Annotated[list[str], Meta(description="The ids of the tickets for any other clocks.")] = []


class Offer(Struct):
    """Somebody's waiting ticket."""

    id: str
    player: Annotated[Named | None, Meta(description="Null if they do not show their name in the lobby.")]
    bot: bool
    rating: Annotated[int | None, Meta(description="Null for a guest, and where the name is hidden.")]
    game: str
    options: dict[str, bool | int | str]
    clock: Clock | None
    rated: bool
    created_at: int


class Lobby(Struct):
    online: Annotated[list[Named], Meta(description="Up to 100 accounts, people first.")]
    others_online: Annotated[int, Meta(description="Guests, those who hide, and any past the limit.")]
    offers: Annotated[list[Offer], Meta(description="Up to 50, and 4 of each player, without your own.")]


class TicketList(Struct):
    tickets: list[Ticket]


class Snapshot(Struct, tag="snapshot"):
    """Your waiting and running matches, three invitations of each sender, what you watch, and tickets."""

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


class ChatChanged(Struct, tag="chat"):
    """The players' chat at one of your matches has changed, so read it again."""

    match: str


def _ticket_again(call: Call, tickets: LobbyService, outcome: str) -> Ticket:
    return Ticket.of(tickets.state(call.caller.me.id, outcome))


def _search_again(call: Call, tickets: LobbyService, outcome: str) -> Search:
    return Search(**asdict(_ticket_again(call, tickets, outcome)), others=tickets.siblings(outcome))


@api.route("GET", "/v1/lobby", reply=Lobby)
def get_lobby(call: Call, hall: Hall) -> Response:
    """See who is online, and who waits for an opponent."""
    named, unnamed, waiting = hall.company(call.caller.id)
    offers = []
    for ticket, player in waiting:
        who, rating = (
            Named.of(player) if player else None,
            ticket.rating if player and not ticket.guest else None,
        )
        offers.append(
            Offer(ticket.id, who, ticket.bot, rating, **asdict(ticket.terms), created_at=ticket.created_at)
        )
    return compressed_response(call, Lobby(list(map(Named.of, named)), unnamed, offers))


@api.route("POST", "/v1/offers/{offer_id}/accept", again=_ticket_again)
def accept_offer(call: Call, tickets: LobbyService, offer_id: str) -> Ticket:
    """Accept an offer.

    The reply is your own ticket, which names the match. With three or four seats, it waits for the rest.
    """
    return Ticket.of(tickets.accept(call.caller, offer_id))


@api.route("POST", "/v1/tickets", body=NewTicket(), status=201, again=_search_again)
def create_ticket(call: Call, tickets: LobbyService) -> Search:
    """Ask to be paired.

    A ticket expires after a minute in which you neither read it nor had /v1/me/stream open. One with days for
    each turn waits a day without you. Your first pairing cancels your other tickets.
    """
    return _search_again(call, tickets, tickets.queue(call.caller, **call.body).ticket.id)


@api.route("DELETE", "/v1/tickets/{ticket_id}", again=_ticket_again)
def cancel_ticket(call: Call, tickets: LobbyService, ticket_id: str) -> Ticket:
    """Cancel a ticket.

    If a pairing came first, the reply says `matched`.
    """
    return Ticket.of(tickets.cancel(call.caller.me.id, ticket_id))


@api.route("GET", "/v1/tickets", auth="required")
def list_tickets(call: Call, tickets: LobbyService) -> TicketList:
    """List your waiting tickets."""
    tickets.mark_present(call.caller.me.id)
    return TicketList(list(map(Ticket.of, tickets.waiting_tickets(call.caller.me.id))))


@api.route("GET", "/v1/tickets/{ticket_id}", auth="required")
def get_ticket(call: Call, tickets: LobbyService, ticket_id: str) -> Ticket:
    """See a ticket."""
    tickets.mark_present(call.caller.me.id)
    return Ticket.of(tickets.state(call.caller.me.id, ticket_id))


@api.route(
    "GET",
    "/v1/me/stream",
    query=Watching(),
    reply=Snapshot | MatchChanged | TicketChanged | ChatChanged,
    media=(EVENT_STREAM,),
    quick=True,
)
def follow_me(call: Call, streams: PlayerStreams) -> Response:
    """Follow all that concerns you.

    Server-sent events. A snapshot comes first, and again if something may have been missed. With no token, it
    follows only the matches in `watch`.
    """
    viewer, watched = call.caller.id, [match_id for match_id in call.query["watch"].split(",") if match_id]

    def to_frame(message: Overview | Progress | lobby.TicketState | ChatUpdate) -> bytes:
        if isinstance(message, ChatUpdate):
            return sse.frame(ChatChanged(message.match))
        if isinstance(message, Overview):
            return sse.frame(Snapshot(encoded(message.matches), list(map(Ticket.of, message.tickets))))
        if isinstance(message, Progress):
            if (asks := message.view.asks_of(viewer)) not in message.frames:
                message.frames[asks] = sse.frame(MatchChanged(message.view, encoded(message.events), asks))
            return message.frames[asks]
        return sse.frame(TicketChanged(Ticket.of(message)))

    return sse.respond(call, streams.follow(viewer, watched, call.query["chat"]), to_frame)
