"""Records that can be checked offline, the keys that sign them, and games from elsewhere."""

import msgspec
from flask import Response
from msgspec import Struct

from wye.matches.model.view import View
from wye.records.export import Record, pretty
from wye.records.imports import ImportService
from wye.records.keys import PublicKey
from wye.records.reading import MAX_BYTES
from wye.records.service import RecordService
from wye_api.history import MatchPage, Paged, PlayerFilters, search_of
from wye_api.matches import view_again
from wye_http.call import Call
from wye_http.endpoint import JSON
from wye_http.inputs import Query, one_of, text
from wye_http.routes import Routes

api = Routes(__name__)

TEXT, CSV = "text/plain", "text/csv"
JSON_LINES = "application/jsonl"


class RecordWanted(Query):
    format = one_of(("json", "text"), "`text` is for reading, and is not signed.", load_default="json")


class RecordsWanted(PlayerFilters):
    format = one_of(
        ("jsonl", "csv"), "`csv` gives only the results, for a spreadsheet.", load_default="jsonl"
    )


class LeftOut(Query):
    game = text("The game, if the file does not say.", load_default=None)
    options = text(
        "Options that the file does not give, like `players=3,long_days=true`.", 500, load_default=""
    )


class Keys(Struct):
    """Newest first. The first signs new records."""

    keys: list[PublicKey]


@api.route(
    "GET",
    "/v1/matches/{match_id}/record",
    auth="none",
    query=RecordWanted(),
    reply=Record,
    media=(JSON, TEXT),
)
def get_record(call: Call, records: RecordService, match_id: str) -> Response:
    """Download a signed record.

    Everybody gets the same one. `wye verify` checks it with no server.
    """
    if call.query["format"] == "text":
        return Response(records.text(match_id), mimetype=TEXT, headers=saved_as(f"{match_id}.txt"))
    return Response(pretty(records.record(match_id)), content_type=JSON, headers=saved_as(f"{match_id}.json"))


@api.route(
    "GET", "/v1/players/{player_id}/records", query=RecordsWanted(), reply=Record, media=(JSON_LINES, CSV)
)
def list_player_records(call: Call, records: RecordService, player_id: str) -> Response:
    """Download a player's records, newest first.

    One record on each line. Private matches go only to those who play in them.
    """
    records.charge_for_download(call.caller)
    search = search_of(call, player_id)
    if call.query["format"] == "csv":
        return Response(records.results(search), mimetype=CSV, headers=saved_as(f"{player_id}.csv"))
    lines = (msgspec.json.encode(record) + b"\n" for record in records.records(search))
    return Response(lines, content_type=JSON_LINES, headers=saved_as(f"{player_id}.jsonl"))


@api.route("GET", "/v1/keys", auth="none")
def list_keys(call: Call, records: RecordService) -> Keys:
    """List the keys that sign records."""
    return Keys(records.published_keys())


@api.route(
    "POST", "/v1/imports", status=201, body="file", max_bytes=MAX_BYTES, query=LeftOut(), again=view_again
)
def import_match(call: Call, imports: ImportService) -> View:
    """Import a game from a file.

    The body is the file itself: Boardspace SGF, YINSH notation, a list of actions, or a Wye export. It
    becomes a private match that is over and never rated. A 422 gives the line and the cause.
    """
    return imports.add(call.caller, call.raw, **call.query)


@api.route("GET", "/v1/imports", auth="required", query=Paged())
def list_imports(call: Call, imports: ImportService) -> MatchPage:
    """List your imports, newest first."""
    return MatchPage(*imports.page(call.caller.me.id, **call.query))


@api.route("DELETE", "/v1/imports/{match_id}")
def delete_import(call: Call, imports: ImportService, match_id: str) -> None:
    """Delete one of your imports."""
    imports.delete(call.caller.me.id, match_id)


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'inline; filename="wye-{name}"'}
