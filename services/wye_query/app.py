"""The query service as a WSGI app."""

from flask import Flask

import wye_api
from wye.core.services import Services
from wye_http.app import make_app


def create_app(services: Services) -> Flask:
    return make_app(services, (routes.queries for routes in wye_api.features()), wye_api.endpoints())
