"""Records that can be checked offline, the keys that sign them, and games from elsewhere."""

import msgspec
from flask import Response
from msgspec import Struct

from wye.matches.model.view import View
from wye.records.export import Record, pretty
from wye.records.keys import PublicKey
from wye.records.reading import MAX_BYTES
from wye.records.service import RecordService
from wye_api.matches import view_again
from wye_http.call import Call
from wye_http.endpoint import JSON
from wye_http.inputs import Query, one_of, text
from wye_http.routes import Routes

api = Routes(__name__)

TEXT = "text/plain"
JSON_LINES = "application/jsonl"


class RecordWanted(Query):
    format = one_of(("json", "text"), "`text` is for reading, and is not signed.", load_default="json")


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
        return Response(records.text(match_id), mimetype=TEXT, headers=_saved_as(f"{match_id}.txt"))
    return Response(
        pretty(records.record(match_id)), content_type=JSON, headers=_saved_as(f"{match_id}.json")
    )


@api.route("GET", "/v1/players/{player_id}/records", reply=Record, media=(JSON_LINES,))
def list_player_records(call: Call, records: RecordService, player_id: str) -> Response:
    """Download a player's records, newest first.

    One record on each line. Private matches go only to those who play in them.
    """
    lines = (msgspec.json.encode(record) + b"\n" for record in records.records_of(call.caller, player_id))
    return Response(lines, content_type=JSON_LINES, headers=_saved_as(f"{player_id}.jsonl"))


@api.route("GET", "/v1/keys", auth="none")
def list_keys(call: Call, records: RecordService) -> Keys:
    """List the keys that sign records."""
    return Keys(records.published_keys())


@api.route(
    "POST", "/v1/imports", status=201, body="file", max_bytes=MAX_BYTES, query=LeftOut(), again=view_again
)
def import_match(call: Call, records: RecordService) -> View:
    """Import a game from a file.

    The body is the file itself: Boardspace SGF, YINSH notation, a list of actions, or a Wye export. It
    becomes a private match that is over and never rated. A 422 gives the line and the cause.
    """
    return records.import_match(call.caller, call.raw, **call.query)


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'inline; filename="wye-{name}"'}
