"""The query service as a WSGI app."""

from flask import Flask

from wye.store.backend import Backend
from wye_http.app import make_app
from wye_query import routes


def create_app(backend: Backend) -> Flask:
    return make_app(backend, routes)
