"""Lists of matches, searches and totals."""

from flask import Response
from marshmallow import fields
from msgspec import Struct

from wye.core import ids
from wye.history.model.lists import CURSOR_PATTERN, PUBLIC_STATUSES
from wye.history.model.search import RESULTS, Search, Totals
from wye.history.service import HistoryService
from wye.matches.model.view import View
from wye_http.call import Call
from wye_http.dispatch import compressed_response
from wye_http.inputs import Cursor, Query, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)

_MAX_TIME = 10**13 - 1


class Paged(Query):
    cursor = pattern(CURSOR_PATTERN, "The `next` of the page before.", load_default=None)
    limit = integer(1, 100, "The most matches to give.", strict=False, load_default=20)


class Filters(Query):
    game = text("Only this game.")
    rated = fields.Boolean(metadata={"description": "Only rated matches, or only unrated ones."})
    since = integer(0, _MAX_TIME, "Only those created at this time or later, in milliseconds.", strict=False)
    until = integer(0, _MAX_TIME, "Only those created before this time, in milliseconds.", strict=False)


class Against(Query):
    opponent = pattern(ids.PATTERN, "Only matches with the player who has this id.")


class PlayerFilters(Filters, Against):
    result = one_of(RESULTS, "Only finished matches with this result for the player.")


class PublicMatches(Paged, Filters):
    status = one_of(PUBLIC_STATUSES, "`waiting` lists the open tables.")
    per_creator = integer(
        1, 100, "Of tables and running matches, the most that one creator has on a page.", strict=False
    )


class PlayerMatches(Paged, PlayerFilters):
    status = one_of(("active",), "Only those that are waiting or in play, with your invitations.")


class Stats(Struct):
    games: dict[str, Totals]


class MatchPage(Struct):
    matches: list[View]
    next: Cursor


@api.route("GET", "/v1/matches", query=PublicMatches(), reply=MatchPage)
def list_matches(call: Call, history: HistoryService) -> Response:
    """List or search public matches, newest first."""
    # Every open lobby asks again and again, and the boards in a list are much alike.
    return compressed_response(call, _find(call, history, None))


@api.route("GET", "/v1/players/{player_id}/matches", query=PlayerMatches())
def list_player_matches(call: Call, history: HistoryService, player_id: str) -> MatchPage:
    """List or search a player's matches, newest first.

    Private matches are shown only to those who play in them.
    """
    return _find(call, history, player_id)


@api.route("GET", "/v1/players/{player_id}/stats", query=Against())
def get_stats(call: Call, history: HistoryService, player_id: str) -> Stats:
    """Count a player's wins, draws and losses in each game.

    Private matches are counted only for those who play in them.
    """
    return Stats(history.totals(search_of(call, player_id)))


def search_of(call: Call, player_id: str | None) -> Search:
    """Return the search that a request's query string asks for."""
    filters = {name: value for name, value in call.query.items() if name in Search.__struct_fields__}
    return Search(player=player_id, viewer=call.caller.id, **filters)


def _find(call: Call, history: HistoryService, player_id: str | None) -> MatchPage:
    query = call.query
    return MatchPage(
        *history.find(
            search_of(call, player_id),
            query.get("status"),
            query["cursor"],
            query["limit"],
            query.get("per_creator"),
        )
    )
