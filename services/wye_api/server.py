"""What this server offers, and how it is."""

from functools import cache
from typing import Annotated, Any

from flask import Response
from msgspec import Meta, Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

import wye_api
from wye import __version__, ai, games
from wye.ai import ladder
from wye.core.settings import Settings
from wye.lessons.service import LessonService
from wye.operations.health import HealthService, notes
from wye.operations.metrics import MetricsService
from wye.puzzles.service import PuzzleService
from wye_http import openapi, problems
from wye_http.call import Call
from wye_http.dispatch import compressed_response
from wye_http.reference import page
from wye_http.routes import Routes

api = Routes(__name__)


class AiLevel(Struct):
    level: int
    score: Annotated[
        float,
        Meta(description="Its measured score against the level below, or a player who only grabs points."),
    ]
    games: Annotated[int, Meta(description="Over how many games that was measured.")]
    rating: Annotated[
        int, Meta(description="An estimate from those scores, by which `ai_after` picks a level.")
    ]


class GameInfo(Struct):
    name: str
    title: str
    rules_version: int
    seat_counts: list[int]
    has_chance: bool
    options: Annotated[dict[str, Any], Meta(description="The JSON Schema of the game's options.")]
    presets: dict[str, dict[str, bool | int | str]]
    endings: dict[str, str]
    has_lesson: bool
    has_puzzles: bool
    ai_levels: Annotated[list[AiLevel], Meta(description="Empty if they have not been measured.")]


class GameList(Struct):
    games: list[GameInfo]


class ServerInfo(Struct):
    version: str
    time: int
    compiled: Annotated[dict[str, bool], Meta(description="Whether each game's AI runs as machine code.")]
    club_code_needed: Annotated[bool, Meta(description="Whether signing up takes a `club_code`.")]
    notes: Annotated[list[str], Meta(description="What the operator should know.")]
    club_name: str
    notice: Annotated[str, Meta(description="The club's words to all who come, as plain text.")]
    members_only: Annotated[
        bool,
        Meta(description="Whether all else needs a token. With no club code, joining takes an invitation."),
    ]
    chat: bool
    mail: Annotated[bool, Meta(description="Whether the server can send e-mail.")]


class Health(Struct):
    status: str


@api.route("GET", "/v1/games", auth="none", reply=GameList)
def list_games(call: Call, lessons: LessonService, puzzles: PuzzleService) -> Response:
    """List the games, with their options."""
    described = [
        _describe(games.get(name), lessons.teaches(name), puzzles.has_puzzles(name)) for name in games.names()
    ]
    return compressed_response(call, GameList(described))


@api.route("GET", "/v1/server", auth="public")
def get_server(call: Call, settings: Settings, health: HealthService) -> ServerInfo:
    """See this server's version and settings."""
    compiled = ai.compiled()
    club = settings.club_name, settings.notice, settings.members_only, settings.chat, bool(settings.smtp_url)
    return ServerInfo(
        __version__, health.estimate_now(), compiled, bool(settings.club_code), notes(compiled), *club
    )


@api.route("GET", "/healthz", auth="public", quick=True)
def get_health(call: Call) -> Health:
    """Check that this process answers."""
    return Health("ok")


@api.route("GET", "/readyz", auth="public", reply=Health, quick=True)
def get_readiness(call: Call, health: HealthService) -> Health | Response:
    """Check that a match can be played.

    A 503 says why not.
    """
    if troubles := health.troubles():
        return problems.problem(503, "not_ready", " ".join(troubles), {"Retry-After": "1"})
    return Health("ready")


@api.route("GET", "/metrics", auth="none", media=("text/plain",))
def get_metrics(call: Call, metrics: MetricsService) -> Response:
    """Read the Prometheus metrics."""
    return Response(metrics.render(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@api.route("GET", "/openapi.json", auth="none")
def get_openapi(call: Call) -> dict[str, Any]:
    """Read this description."""
    return document()


@api.route("GET", "/docs", auth="none", media=("text/html",))
def get_reference(call: Call) -> Response:
    """Read this description as a page."""
    html, policy = _reference_page()
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": policy})


@cache
def document() -> dict[str, Any]:
    return openapi.document(wye_api.endpoints())


@cache
def _reference_page() -> page.Page:
    return page.render(document())


def _describe(game: games.Game, has_lesson: bool, has_puzzles: bool) -> GameInfo:
    return GameInfo(
        name=game.name,
        title=game.title,
        rules_version=game.rules_version,
        seat_counts=list(game.seat_counts),
        has_chance=game.has_chance,
        options=game.options_schema(),
        presets={name: dict(options) for name, options in game.presets.items()},
        endings=dict(game.endings),
        has_lesson=has_lesson,
        has_puzzles=has_puzzles,
        ai_levels=[AiLevel(*rung) for rung in ladder.rungs(game.name)],
    )
