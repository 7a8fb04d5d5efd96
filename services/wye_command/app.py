"""The command API as a WSGI app."""

from flask import Flask

import wye_api
from wye.core.services import Services
from wye_http.app import make_app
from wye_http.dispatch import json_response


def create_app(services: Services) -> Flask:
    endpoints = wye_api.endpoints()
    action = next(endpoint for endpoint in endpoints if endpoint.name == "act")
    app = make_app(services, (routes.commands for routes in wye_api.features()), endpoints, fast=action)
    app.add_url_rule("/healthz", "get_health", lambda: json_response({"status": "ok"}))
    return app
