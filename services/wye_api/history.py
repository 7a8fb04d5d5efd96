"""Lists of matches."""

import gzip

from flask import Response
from msgspec import Struct

from wye.history.model import CURSOR_PATTERN, PUBLIC_STATUSES
from wye.history.service import HistoryService
from wye.matches.model.view import View
from wye_http.call import Call
from wye_http.dispatch import json_response
from wye_http.inputs import Cursor, Query, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)


class Paged(Query):
    cursor = pattern(CURSOR_PATTERN, "The `next` of the page before.", load_default=None)
    limit = integer(1, 100, "The most matches to give.", strict=False, load_default=20)


class PublicMatches(Paged):
    status = one_of(PUBLIC_STATUSES, "`waiting` lists the open tables.")
    game = text("Only this game.")


class PlayerMatches(Paged):
    status = one_of(("active",), "Only those that are waiting or in play, with your invitations.")


class MatchPage(Struct):
    matches: list[View]
    next: Cursor


@api.route("GET", "/v1/matches", query=PublicMatches(), reply=MatchPage)
def list_matches(call: Call, history: HistoryService) -> Response:
    """List public matches."""
    response = json_response(MatchPage(*history.public_matches(call.caller.id, **call.query)))
    # Every open lobby asks again and again, and the boards in a list are much alike.
    response.vary.add("Accept-Encoding")
    if call.request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response


@api.route("GET", "/v1/players/{player_id}/matches", query=PlayerMatches())
def list_player_matches(call: Call, history: HistoryService, player_id: str) -> MatchPage:
    """List a player's matches, newest first.

    Private matches are shown only to those who play in them.
    """
    cursor, limit, active = call.query["cursor"], call.query["limit"], "status" in call.query
    return MatchPage(*history.player_matches(player_id, call.caller.id, cursor, limit, active=active))
