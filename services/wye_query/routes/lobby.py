from flask import Response

from wye.domain.lobby import Fate
from wye_http.api import lobby as api
from wye_http.app import serves
from wye_http.call import Call
from wye_query import sse
from wye_query.player_stream import PlayerStream


@serves(api.TICKETS)
def tickets(call: Call) -> api.TicketList:
    call.backend.broker.report_present(call.me.id)
    return api.TicketList([api.Ticket.of(Fate(ticket)) for ticket in call.backend.lobby.held_by(call.me.id)])


@serves(api.TICKET)
def ticket(call: Call, ticket_id: str) -> api.Ticket:
    call.backend.broker.report_present(call.me.id)
    return api.Ticket.of(call.backend.lobby.fate(ticket_id, call.me.id))


@serves(api.MY_STREAM)
def stream(call: Call) -> Response:
    watched = [match_id for match_id in call.query["watch"].split(",") if match_id]
    return sse.respond(call, PlayerStream(call.backend, call.viewer, watched).frames())
