"""The web server that runs the services. A service's code is imported only in the process that serves it."""

import contextlib
import gc
import os
import resource
import socket
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from wye.core import logs
from wye.core.settings import Settings
from wye_cli.supervisor import wye

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

    from wye.core.services import Services
    from wye_http.connection import Connection

DRAIN_SECONDS = 10
_MAX_CONNECTIONS = 20_000
_BACKLOG = 4096
_LOAD_SECONDS = 2
_BOOT_ERROR = 3
"""The status with which a worker tells gunicorn not to start another."""
_OBJECTS_BETWEEN_COLLECTIONS = 5000
_connections: set["Connection"] = set()
_on_drain: list[Callable[[], None]] = []


def command_app() -> "WSGIApplication":
    return _watched(services := _services(), _commands(services))


def query_app() -> "WSGIApplication":
    return _watched(services := _services(), _queries(services))


def whole_app() -> "WSGIApplication":
    return _watched(services := _services(), by_method(_commands(services), _queries(services)))


def by_method(commands: "WSGIApplication", queries: "WSGIApplication") -> "WSGIApplication":
    """Put both services on one port, routed as nginx does in a deployment."""

    def route(environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        return (queries if environ["REQUEST_METHOD"] in ("GET", "HEAD") else commands)(
            environ, start_response
        )

    return route


def serve(descriptor: int, settings: Settings, load: Callable[[], "WSGIApplication"]) -> None:
    """Run an app on a listening socket. gunicorn looks after the processes, and each has a gevent loop."""
    from gevent import monkey

    monkey.patch_all()
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{descriptor}",
        "workers": settings.web_processes,
        "worker_class": _worker_class(),
        "worker_connections": _MAX_CONNECTIONS,
        "backlog": _BACKLOG,
        "graceful_timeout": DRAIN_SECONDS,
        "control_socket_disable": True,
        "loglevel": "warning",
        "logger_class": _json_logger(),
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> "WSGIApplication":
            return _refusing_until_loaded(load)

    _allow_many_files()
    Server().run()


def _refusing_until_loaded(load: Callable[[], "WSGIApplication"]) -> "WSGIApplication":
    """Load an app, and if that has to wait for the store, turn clients away meanwhile."""
    import gevent

    from wye_http import problems

    def load_for_good() -> "WSGIApplication":
        app = load()
        gc.freeze()  # Or each full collection walks all that was imported.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        return app

    loading = gevent.spawn(load_for_good)
    loading.link_exception(lambda _: os._exit(_BOOT_ERROR))
    loading.join(_LOAD_SECONDS)
    return loading.value or (lambda environ, start: (loading.value or problems.unavailable())(environ, start))


def _services() -> "Services":
    from wye import wiring
    from wye.core.clock import WallClock
    from wye.storage.pubsub import PubSub
    from wye_http.side_process import SideProcess

    settings = Settings.read()
    logs.configure(settings.log_level)
    side = SideProcess(wye("serve", "side"), settings, WallClock())
    side.services = wiring.connect_when_up(settings, side)
    _on_drain.append(side.services[PubSub].close_all)
    return side.services


def _watched(services: "Services", app: "WSGIApplication") -> "WSGIApplication":
    from wye.storage.connection import connect_store
    from wye_http.watchdog import Watchdog

    def hang_up() -> None:
        for connection in list(_connections):
            connection.hang_up()

    # A client of its own, or a long wait for the busy pool would pass for silence.
    client = cache(partial(connect_store, services[Settings].store_url))
    return Watchdog(app, lambda: client().exists("wye:any"), hang_up)


def _commands(services: "Services") -> "WSGIApplication":
    from wye.operations.health import HealthService
    from wye_command.app import create_app

    app = create_app(services)
    services[HealthService].keep_reporting_commands_alive()
    return app


def _queries(services: "Services") -> "WSGIApplication":
    from wye.operations.health import HealthService
    from wye_query.app import create_app

    app = create_app(services)
    services[HealthService].keep_reporting_queries_alive()
    return app


def _json_logger() -> type:
    from gunicorn.glogging import Logger

    class JsonLogger(Logger):  # type: ignore[misc]
        def setup(self, cfg: Any) -> None:
            super().setup(cfg)
            for handler in self.error_log.handlers:
                handler.setFormatter(logs.JsonLines())

    return JsonLogger


def _worker_class() -> type:
    import gevent
    from gunicorn.workers.ggevent import GeventWorker

    def drain() -> None:
        for connection in list(_connections):
            connection.close_when_idle()
        for end_streams in _on_drain:
            end_streams()

    class Worker(GeventWorker):  # type: ignore[misc]
        def handle(self, _: object, client: socket.socket, address: tuple[str, int]) -> None:
            from wye_http.connection import Connection

            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            _connections.add(connection := Connection(client, address[0], self.wsgi))
            try:
                connection.serve()
            finally:
                _connections.remove(connection)

        def handle_exit(self, number: int, frame: object) -> None:
            super().handle_exit(number, frame)
            gevent.get_hub().loop.run_callback_threadsafe(gevent.spawn, drain)

    return Worker


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MAX_CONNECTIONS + 1000
    with contextlib.suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
