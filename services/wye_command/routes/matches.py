from collections.abc import Sequence
from functools import partial
from typing import Any

from wye.domain import events as ev
from wye.domain import play, table
from wye.domain.refusals import Conflict, Invalid
from wye.domain.view import View
from wye.store import allowances
from wye.store.matches import Decide, new_id
from wye_http.api import matches as api
from wye_http.app import serves
from wye_http.call import Call

_USUAL_LEVEL = 3


@serves(api.CREATE)
def create(call: Call) -> View:
    body = call.body
    terms = table.agree_terms(body["game"], body["options"], body["clock"], body["rated"], len(body["seats"]))
    seats = [_seat(call, seat) for seat in body["seats"]]
    _spend_on(call, seats)
    match_id = call.request_id() or new_id()

    def decide(secret: str) -> list[ev.Event]:
        shuffle, private = body["shuffle"], body["private"]
        return table.create(
            match_id, secret, terms, seats, creator=call.me.id, shuffle=shuffle, private=private
        )

    return call.view_after(call.backend.matches.create(match_id, decide))


@serves(api.JOIN)
def join(call: Call, match_id: str) -> View:
    return _command(call, match_id, lambda match: table.join(match, call.me.id, call.me.guest))


@serves(api.ACT)
def act(call: Call, match_id: str) -> View:
    call.request_id()  # The ply makes a retry safe, but a key that is reused is still refused.
    ply, action, nonce = call.body["ply"], call.body["action"].strip().lower(), call.body["nonce"]
    return call.view_after(call.backend.matches.act(match_id, call.me.id, ply, action, nonce))


@serves(api.RESIGN)
def resign(call: Call, match_id: str) -> View:
    return _command(call, match_id, lambda match: play.resign(match, call.me.id))


@serves(api.LEAVE)
def leave(call: Call, match_id: str) -> View:
    return _command(call, match_id, lambda match: table.leave(match, call.me.id))


@serves(api.OFFER_DRAW)
def offer_draw(call: Call, match_id: str) -> View:
    return _command(call, match_id, lambda match: play.offer_draw(match, call.me.id))


@serves(api.DECLINE_DRAW)
def decline_draw(call: Call, match_id: str) -> View:
    return _command(call, match_id, lambda match: play.decline_draw(match, call.me.id))


@serves(api.REMATCH)
def rematch(call: Call, match_id: str) -> View:
    matches, old, me = call.backend.matches, call.backend.log.load(match_id), call.me
    _spend_on(call, old.seats)
    for next_id in table.rematch_ids(match_id):
        new = matches.create(next_id, partial(table.rematch, old, next_id, player=me.id, guest=me.guest))
        if new.status == "aborted":
            continue
        if new.seat_of(me.id) is None:
            new = matches.command(next_id, lambda match: table.join(match, me.id, me.guest))
        return call.view_after(new)
    raise Conflict("rematch_declined", "This rematch has been called off too often. Create a new match.")


def _spend_on(call: Call, seats: Sequence[ev.Seat]) -> None:
    call.spend(allowances.CREATIONS)
    call.spend(allowances.AI_SEATS, sum(seat.kind == "ai" for seat in seats))


def _command(call: Call, match_id: str, decide: Decide) -> View:
    return call.view_after(call.backend.matches.command(match_id, decide, call.request_id()))


def _seat(call: Call, asked: dict[str, Any]) -> ev.Seat:
    match asked["kind"]:
        case "me":
            return ev.Seat("player", call.me.id, call.me.guest)
        case "ai":
            return ev.Seat("ai", level=asked.get("level", _USUAL_LEVEL))
        case "invite" if not call.backend.players.find([asked["player"]]):
            raise Invalid("unknown_player", f"There is no player with the id {asked['player']} to invite.")
    return ev.Seat(asked["kind"], asked.get("player"))
