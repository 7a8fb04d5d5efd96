"""Builds a Flask app from a package of route functions."""

import logging
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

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


def make_app(backend: Backend, routes: ModuleType) -> Flask:
    app = Flask(routes.__name__, static_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    app.register_error_handler(Exception, problems.explain)
    for route in find_all(routes, Route):
        endpoint = route.endpoint
        app.add_url_rule(endpoint.rule, endpoint.name, _view(backend, route), methods=[endpoint.method])
    if backend.settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=backend.settings.proxies, x_proto=0)  # type: ignore[method-assign]
    return app


def json_response(reply: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(reply) + b"\n", status, content_type=JSON)


def _view(backend: Backend, route: Route) -> Callable[..., Response]:
    endpoint = route.endpoint

    def view(**path: Any) -> Response:
        began, sent = time.perf_counter(), request._get_current_object()  # type: ignore[attr-defined]
        given = sent.environ.get("HTTP_X_REQUEST_ID", "")
        request_id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(8)
        logging_as = logs.request_id.set(request_id)
        try:
            response = _respond(endpoint, route.handler(Call(backend, endpoint, sent), **path))
        except Exception as error:
            response = problems.explain(error)
        _stamp(response, request_id, backend.pulse.estimate())
        seconds = time.perf_counter() - began
        backend.timings.observe("request", seconds, endpoint.name, str(response.status_code))
        # The route and not the path, since a private match's id lets anybody watch it.
        told = {"route": endpoint.name, "status": response.status_code, "ms": round(seconds * 1000, 1)}
        logger.info("request", extra={"fields": told})
        logs.request_id.reset(logging_as)
        return response

    return view


def _respond(endpoint: Endpoint, reply: object) -> Response:
    if isinstance(reply, Response):
        return reply
    return Response(status=204) if reply is None else json_response(reply, endpoint.status)


def _stamp(response: Response, request_id: str, now: int) -> None:
    headers = response.headers
    headers.add("X-Request-Id", request_id)
    headers.add("Wye-Time", str(now))
    headers.add("X-Content-Type-Options", "nosniff")
    headers.setdefault("Cache-Control", "no-store")
