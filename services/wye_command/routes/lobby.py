from wye.domain import rating, table
from wye.domain.lobby import Ticket
from wye.store import allowances
from wye.store.matches import new_id
from wye_http.api import lobby as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.QUEUE)
def queue(call: Call) -> api.Ticket:
    backend, body, me = call.backend, call.body, call.me
    # A guest in a rated queue would leave the others with an unrated match that they did not ask for.
    terms = table.agree_terms(body["game"], body["options"], body["clock"], body["rated"] and not me.guest)
    call.spend(allowances.CREATIONS)
    call.spend(allowances.AI_SEATS, 0 if body["ai_after"] is None else terms.seats - 1)
    strength = backend.ratings.standing(rating.pool_of(terms.game, terms.options), me.id).rating
    ticket_id, wishes = call.request_id() or new_id(), (me.guest, me.bot, body["bots"], body["ai_after"])
    backend.lobby.queue(Ticket(ticket_id, me.id, terms, strength, backend.store.now(), *wishes))
    return api.Ticket.of(backend.lobby.fate(ticket_id, me.id))


@serves(api.CANCEL)
def cancel(call: Call, ticket_id: str) -> api.Ticket:
    lobby = call.backend.lobby
    lobby.close([lobby.fate(ticket_id, call.me.id).ticket], "cancelled")
    return api.Ticket.of(lobby.fate(ticket_id, call.me.id, seat=True))
