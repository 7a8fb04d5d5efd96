"""Builds a Flask app from a package of route functions."""

import logging
import random
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http import HTTPStatus
from types import ModuleType
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Flask, Response, request
from werkzeug.middleware.proxy_fix import ProxyFix

from wye import logs
from wye.store.backend import Backend
from wye_http import problems
from wye_http.call import Call
from wye_http.discovery import find_all
from wye_http.endpoint import JSON, Endpoint

Handler = Callable[..., object]
"""Takes a `Call` and the path's parts. Returns a `Response`, something to send as JSON, or None."""

_REQUEST_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

logger = logging.getLogger("wye.requests")


@dataclass(frozen=True)
class Route:
    endpoint: Endpoint
    handler: Handler


def serves(endpoint: Endpoint) -> Callable[[Handler], Route]:
    return lambda handler: Route(endpoint, handler)


def make_app(backend: Backend, routes: ModuleType, busiest: Route | None = None) -> Flask:
    app = Flask(routes.__name__, static_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    app.register_error_handler(Exception, problems.explain)
    for route in find_all(routes, Route):
        endpoint = route.endpoint
        app.add_url_rule(endpoint.rule, endpoint.name, _view(backend, route), methods=[endpoint.method])
    entry: WSGIApplication = _express(backend, busiest, app.wsgi_app) if busiest else app.wsgi_app
    if backend.settings.proxies:
        entry = ProxyFix(entry, x_for=backend.settings.proxies, x_proto=0)
    app.wsgi_app = entry  # type: ignore[assignment,method-assign]
    return app


def json_response(reply: object, status: int = 200) -> Response:
    return Response(_json(reply), status, content_type=JSON)


def _view(backend: Backend, route: Route) -> Callable[..., Response]:
    def view(**path: str) -> Response:
        reply, stamps = _answer(backend, route, request.environ, path)
        if isinstance(reply, bytes):
            return Response(reply, route.endpoint.status, stamps, content_type=JSON)
        return reply

    return view


def _express(backend: Backend, route: Route, others: WSGIApplication) -> WSGIApplication:
    """Serves one route as `_view` would, but past Flask's contexts, which cost half as much as a move."""
    method, status = route.endpoint.method, HTTPStatus(route.endpoint.status)
    fits = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[a-z0-9]+)", route.endpoint.path)).fullmatch
    status_line = f"{status.value} {status.phrase}"

    def enter(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != method or not (path := fits(environ["PATH_INFO"])):
            return others(environ, start_response)
        reply, stamps = _answer(backend, route, environ, path.groupdict())
        if not isinstance(reply, bytes):
            return reply(environ, start_response)
        start_response(status_line, [*stamps, ("Content-Type", JSON), ("Content-Length", str(len(reply)))])
        return [reply]

    return enter


def _answer(
    backend: Backend, route: Route, environ: WSGIEnvironment, path: dict[str, str]
) -> tuple[Response | bytes, list[tuple[str, str]]]:
    """A whole response, or the JSON of a success; and the headers that every reply has."""
    began, endpoint, given = time.perf_counter(), route.endpoint, environ.get("HTTP_X_REQUEST_ID", "")
    request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
    logging_as = logs.request_id.set(request_id)
    try:
        reply = _encoded(route.handler(Call(backend, endpoint, environ), **path))
    except Exception as error:
        reply = problems.explain(error)
    stamps = [
        ("X-Request-Id", request_id),
        ("Wye-Time", str(backend.pulse.estimate())),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-store"),
    ]
    status = endpoint.status
    if isinstance(reply, Response):
        status = reply.status_code
        for name, value in stamps:
            reply.headers.setdefault(name, value)
    seconds = time.perf_counter() - began
    backend.timings.observe("request", seconds, endpoint.name, str(status))
    if logger.isEnabledFor(logging.INFO):
        # The route and not the path, since a private match's id lets anybody watch it.
        told = {"route": endpoint.name, "status": status, "ms": round(seconds * 1000, 1)}
        logger.info("request", extra={"fields": told})
    logs.request_id.reset(logging_as)
    return reply, stamps


def _encoded(reply: object) -> Response | bytes:
    if isinstance(reply, Response):
        return reply
    return Response(status=204) if reply is None else _json(reply)


def _json(reply: object) -> bytes:
    return msgspec.json.encode(reply) + b"\n"
