"""The command API as a WSGI app."""

from flask import Flask

from wye.store.backend import Backend
from wye_command import routes
from wye_command.routes import matches
from wye_http.api.server import HEALTH
from wye_http.app import json_response, make_app


def create_app(backend: Backend) -> Flask:
    app = make_app(backend, routes, busiest=matches.act)
    app.add_url_rule(HEALTH.rule, HEALTH.name, lambda: json_response({"status": "ok"}))
    return app
