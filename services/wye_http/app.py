"""Builds a Flask app from one half of every feature's routes."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response, request
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import Map, Rule

from wye.core.services import Services
from wye.core.settings import Settings
from wye.storage.store import Store
from wye_http import problems
from wye_http.dispatch import answer
from wye_http.endpoint import JSON, Endpoint
from wye_http.shares import LoopShares


def make_app(
    services: Services,
    blueprints: Iterable[Blueprint],
    endpoints: Sequence[Endpoint],
    fast: Endpoint | None = None,
) -> Flask:
    """Mount blueprints. `endpoints` are those of both services, and `fast` skips Flask's contexts."""
    app = Flask(__name__, static_folder=None)
    app.extensions["wye"] = services
    services.add(LoopShares(services[Store].clock, services[Settings]))
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    app.register_error_handler(Exception, problems.explain)
    for status in (404, 405):
        app.register_error_handler(status, partial(_misdirected, endpoints))
    for blueprint in blueprints:
        app.register_blueprint(blueprint)
    entry: WSGIApplication = action_fast_path(services, fast, app.wsgi_app) if fast else app.wsgi_app
    if proxies := services[Settings].proxies:
        entry = ProxyFix(entry, x_for=proxies, x_proto=0)
    app.wsgi_app = entry  # type: ignore[assignment,method-assign]
    return app


def action_fast_path(services: Services, endpoint: Endpoint, others: WSGIApplication) -> WSGIApplication:
    """Serve one route as Flask would, but without its contexts, which cost half as much as a move."""
    method, status = endpoint.method, HTTPStatus(endpoint.status)
    fits = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[a-z0-9]+)", endpoint.path)).fullmatch
    status_line = f"{status.value} {status.phrase}"

    def enter(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != method or not (path := fits(environ["PATH_INFO"])):
            return others(environ, start_response)
        reply, headers = answer(services, endpoint, environ, path.groupdict())
        if not isinstance(reply, bytes):
            return reply(environ, start_response)
        start_response(status_line, [*headers, ("Content-Type", JSON), ("Content-Length", str(len(reply)))])
        return [reply]

    return enter


def _misdirected(endpoints: Sequence[Endpoint], _: Exception) -> Response:
    """Choose between 404 and 405 by the routes of both services, since each serves only half."""
    table = Map([Rule(endpoint.rule, methods=[endpoint.method]) for endpoint in endpoints])
    allowed = ", ".join(sorted(table.bind("").allowed_methods(request.path)))
    if not allowed:
        return problems.problem(404, "unknown_route", "There is no such route. /openapi.json lists them all.")
    detail = f"This route takes {allowed}. Queries go to the query service, and the rest to the command API."
    return problems.problem(405, "wrong_method", detail, {"Allow": allowed})
