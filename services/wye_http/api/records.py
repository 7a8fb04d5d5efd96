"""Records that can be checked offline, the keys that sign them, and games from elsewhere."""

from msgspec import Struct

from wye.domain.view import View
from wye.records.export import Record
from wye.records.keys import PublicKey
from wye.records.reading import MOST_BYTES
from wye_http.endpoint import JSON, Endpoint
from wye_http.inputs import Query, one_of, text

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


RECORD = Endpoint(
    "get_record",
    "GET",
    "/v1/matches/{match_id}/record",
    "Download a signed record",
    Record,
    media=(JSON, TEXT),
    auth="none",
    query=RecordWanted(),
    description="Everybody gets the same one. `wye verify` checks it with no server.",
)
RECORDS = Endpoint(
    "list_player_records",
    "GET",
    "/v1/players/{player_id}/records",
    "Download a player's records, newest first",
    Record,
    media=(JSON_LINES,),
    description="One record on each line. Private matches go only to those who play in them.",
)
KEYS = Endpoint("list_keys", "GET", "/v1/keys", "List the keys that sign records", Keys, auth="none")
IMPORT = Endpoint(
    "import_match",
    "POST",
    "/v1/imports",
    "Import a game from a file",
    View,
    status=201,
    auth="required",
    body="file",
    most_bytes=MOST_BYTES,
    query=LeftOut(),
    description="The body is the file itself: Boardspace SGF, YINSH notation, a list of actions, or a Wye "
    "export. It becomes a private match that is over and never rated. A 422 gives the line and the cause.",
)
