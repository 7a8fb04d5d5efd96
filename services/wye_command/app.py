"""The command API as a WSGI app."""

import threading

from flask import Flask

from wye.store.backend import Backend
from wye_command import routes
from wye_http.api.server import HEALTH
from wye_http.app import json_response, make_app


def create_app(backend: Backend) -> Flask:
    app = make_app(backend, routes)
    app.add_url_rule(HEALTH.rule, HEALTH.name, lambda: json_response({"status": "ok"}))
    return app


def start_heartbeat(backend: Backend) -> None:
    """Say, for as long as this process lives, that commands are being taken and so clocks may run."""
    threading.Thread(target=backend.pulse.beat_for_ever, daemon=True).start()
