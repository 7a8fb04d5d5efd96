"""What this server offers, and how it is."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from wye_http.endpoint import Endpoint


class GameInfo(Struct):
    name: str
    title: str
    rules_version: int
    seat_counts: list[int]
    has_chance: bool
    options: Annotated[dict[str, Any], Meta(description="The JSON Schema of the game's options.")]
    presets: dict[str, dict[str, bool | int | str]]
    endings: dict[str, str]


class GameList(Struct):
    games: list[GameInfo]


class ServerInfo(Struct):
    version: str
    time: int
    compiled: Annotated[dict[str, bool], Meta(description="Whether each game's AI runs as machine code.")]
    club_code_needed: Annotated[bool, Meta(description="Whether signing up takes a `club_code`.")]
    notes: Annotated[list[str], Meta(description="What the operator should know.")]


class Health(Struct):
    status: str


def _about(name: str, path: str, summary: str, reply: object, **more: Any) -> Endpoint:
    return Endpoint(name, "GET", path, summary, reply, auth="none", **more)


GAMES = _about("list_games", "/v1/games", "List the games, with their options", GameList)
SERVER = _about("get_server", "/v1/server", "See this server's version and settings", ServerInfo)
HEALTH = _about("get_health", "/healthz", "Check that this process answers", Health)
READY = _about(
    "get_readiness", "/readyz", "Check that a match can be played", Health, description="A 503 says why not."
)
METRICS = _about("get_metrics", "/metrics", "Read the Prometheus metrics", None, media=("text/plain",))
OPENAPI = _about("get_openapi", "/openapi.json", "Read this description", dict[str, Any])
