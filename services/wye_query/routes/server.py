from functools import cache
from typing import Any

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from wye import __version__, ai, games
from wye_http import openapi, problems
from wye_http.api import server as api
from wye_http.app import serves
from wye_http.call import Call
from wye_query import health, metrics

_document = cache(openapi.document)


@serves(api.GAMES)
def list_games(call: Call) -> api.GameList:
    return api.GameList([_describe(games.get(name)) for name in games.names()])


@serves(api.SERVER)
def about(call: Call) -> api.ServerInfo:
    compiled, closed = ai.compiled(), bool(call.backend.settings.club_code)
    return api.ServerInfo(
        __version__, call.backend.pulse.estimate(), compiled, closed, health.notes(compiled)
    )


@serves(api.HEALTH)
def alive(call: Call) -> api.Health:
    return api.Health("ok")


@serves(api.READY)
def ready(call: Call) -> api.Health | Response:
    if troubles := health.troubles(call.backend):
        return problems.problem(503, "not_ready", " ".join(troubles), {"Retry-After": "1"})
    return api.Health("ready")


@serves(api.METRICS)
def read_metrics(call: Call) -> Response:
    return Response(metrics.render(call.backend), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@serves(api.OPENAPI)
def describe_api(call: Call) -> dict[str, Any]:
    return _document()


def _describe(game: games.Game) -> api.GameInfo:
    return api.GameInfo(
        name=game.name,
        title=game.title,
        rules_version=game.rules_version,
        seat_counts=list(game.seat_counts),
        has_chance=game.has_chance,
        options=game.options_schema(),
        presets={name: dict(options) for name, options in game.presets.items()},
        endings=dict(game.endings),
    )
