import gzip
import time
from typing import Any

from flask import Response

from wye import games
from wye.domain.history import show
from wye.domain.refusals import Invalid
from wye.domain.view import Projection, View, project_past
from wye.store import lists, news
from wye_http import inputs
from wye_http.api import matches as api
from wye_http.app import json_response, serves
from wye_http.call import Call
from wye_query import sse
from wye_query.match_stream import MatchStream

_WAIT_SECONDS = 2


@serves(api.VIEW)
def view(call: Call, match_id: str) -> View:
    projection = _at_least(call, match_id, call.query["min_version"])
    ply, now = call.query.get("ply"), projection.public.ply
    if ply is not None and ply > now:
        raise Invalid("unknown_ply", f"The match has reached ply {now}, not {ply}.")
    if ply is not None and ply < now:
        projection = project_past(call.backend.log.history(match_id), ply)
    return call.views([projection])[0]


@serves(api.EVENTS)
def events(call: Call, match_id: str) -> api.EventPage:
    steps = call.backend.log.history(match_id)
    match, after = steps[-1].after, call.query["after"]
    until = after + call.query["limit"]
    seat, over = match.seat_of(call.viewer), match.ending is not None
    shown = [show(step).to(seat, over) for step in steps[after:until]]
    return api.EventPage(shown, until if until < match.version else None)


@serves(api.STREAM)
def stream(call: Call, match_id: str) -> Response:
    resume: dict[str, Any] = {"after": call.request.headers.get("Last-Event-ID") or call.query["after"]}
    after = inputs.check(api.After(), resume)["after"]
    now = call.backend.views.get(match_id).public
    if now.over and after == now.version:
        return Response(status=204)  # Tells a browser's EventSource to stop reconnecting.
    return sse.respond(call, MatchStream(call.backend, match_id, call.viewer, after).frames())


@serves(api.LIST)
def public(call: Call) -> Response:
    statuses = [call.query["status"]] if "status" in call.query else lists.PUBLIC_STATUSES
    names = [call.query["game"]] if "game" in call.query else games.names()
    if not set(names) <= set(games.names()):
        raise Invalid("unknown_game", f"game: Must be one of {', '.join(games.names())}.")
    found, cursor = _page(call, [lists.public_key(status, name) for status in statuses for name in names])
    page = api.MatchPage(call.views([one for one in found if one.public.status in statuses]), cursor)
    # Every open lobby asks again and again, and the boards in a list are much alike.
    response = json_response(page)
    response.vary.add("Accept-Encoding")
    if call.request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response


@serves(api.OF_PLAYER)
def of_player(call: Call, player_id: str) -> api.MatchPage:
    call.backend.players.get(player_id)
    active = "status" in call.query
    found, cursor = _page(call, [lists.player_key(player_id, active=active)])
    found = [one for one in found if not one.public.private or call.viewer in one.players]
    return api.MatchPage(call.views([one for one in found if not (active and one.public.over)]), cursor)


def _page(call: Call, keys: list[str]) -> tuple[list[Projection], str | None]:
    match_ids, cursor = call.backend.lists.page(keys, call.query["cursor"], call.query["limit"])
    return call.backend.views.get_all(match_ids), cursor


def _at_least(call: Call, match_id: str, version: int) -> Projection:
    projection = call.backend.views.get(match_id)
    if projection.public.version >= version or projection.public.over:
        return projection
    until = time.monotonic() + _WAIT_SECONDS
    with sse.listening(call.backend, [news.match_channel(match_id)]) as inbox:
        while (projection := call.backend.views.get(match_id)).public.version < version:
            if (left := until - time.monotonic()) <= 0:
                break
            inbox.get(left)
    return projection
