"""The web servers that run the services. A service's code is imported only in the process that serves it."""

import contextlib
import gc
import resource
import signal
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from wye.core import logs
from wye.core.settings import Settings

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

    from wye.core.services import Services
    from wye.players.service import Offload

DRAIN_SECONDS = 10
_MAX_CONNECTIONS = 20_000
_BACKLOG = 4096
_COMMAND_THREADS = 4
"""Enough to share fsyncs, and to keep a password or an import from holding up moves. More only contend."""

_on_drain: list[Callable[[], None]] = []


def command_app() -> "WSGIApplication":
    app = _commands(_services())

    def answer_whole(environ: "WSGIEnvironment", start_response: "StartResponse") -> list[bytes]:
        # granian sends a list in one go, and streams anything else from thread to thread.
        body: Any = app(environ, start_response)
        if isinstance(body, list):
            return body
        with contextlib.closing(body):
            return list(body)

    return answer_whole


def query_app() -> "WSGIApplication":
    return _queries(_services_under_gevent())


def whole_app() -> "WSGIApplication":
    services = _services_under_gevent()
    return by_method(_commands(services), _queries(services))


def by_method(commands: "WSGIApplication", queries: "WSGIApplication") -> "WSGIApplication":
    """Put both services on one port, routed as nginx does in a deployment."""

    def route(environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        return (queries if environ["REQUEST_METHOD"] in ("GET", "HEAD") else commands)(
            environ, start_response
        )

    return route


def serve_commands(host: str, port: int, settings: Settings) -> None:
    """Run the command API on granian, which is the fastest for short requests."""
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        f"{__name__}:command_app",
        host,
        port,
        factory=True,
        interface=Interfaces.WSGI,
        workers=settings.web_processes,
        blocking_threads=_COMMAND_THREADS,
        backlog=_BACKLOG,
        backpressure=_BACKLOG,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=DRAIN_SECONDS,
        log_dictconfig={"loggers": {"_granian": {"level": "WARNING", "propagate": True}}},
        log_level=LogLevels.warning,
    ).serve()


def serve_streams(bind: str, settings: Settings, load: Callable[[], "WSGIApplication"]) -> None:
    """Run an app on gunicorn with gevent, which holds many open streams in one process."""
    from gevent import monkey

    monkey.patch_all()
    from gunicorn import util
    from gunicorn.app.base import BaseApplication

    util.write_error = _write_problem
    options = {
        "bind": bind,
        "workers": settings.web_processes,
        "worker_class": "gevent",
        "worker_connections": _MAX_CONNECTIONS,
        "backlog": _BACKLOG,
        "keepalive": 75,
        "graceful_timeout": DRAIN_SECONDS,
        "control_socket_disable": True,
        "loglevel": "warning",
        "logger_class": _json_logger(),
        "post_worker_init": _end_streams_on_sigterm,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> "WSGIApplication":
            return load()

    _allow_many_files()
    Server().run()


def _services(offload: "Offload | None" = None) -> "Services":
    from wye import wiring

    settings = Settings.read()
    logs.configure(settings.log_level)
    return wiring.connect_when_up(settings, offload)


def _services_under_gevent() -> "Services":
    import gevent

    from wye.storage.pubsub import PubSub

    # A password is hashed on a real thread, so that the open streams are not held up.
    services = _services(lambda work: gevent.get_hub().threadpool.apply(work))
    _on_drain.append(services[PubSub].close_all)
    return services


def _commands(services: "Services") -> "WSGIApplication":
    from wye.operations.health import HealthService
    from wye_command.app import create_app

    app = create_app(services)
    services[HealthService].keep_reporting_commands_alive()
    gc.freeze()  # Or each full collection walks all that was imported.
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


def _write_problem(client: Any, status: int, reason: str, words: str) -> None:
    """Send a problem document in place of the HTML with which gunicorn refuses an unreadable request."""
    from gunicorn.util import write_nonblock

    from wye_http.problems import PROBLEM, problem

    code = {414: "too_large", 431: "too_large", 500: "internal_error"}.get(status, "bad_request")
    body = problem(status, code, words or reason).get_data()
    head = f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\nContent-Type: {PROBLEM}\r\n"
    write_nonblock(client, f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)


def _end_streams_on_sigterm(worker: Any) -> None:
    import gevent

    def drain(number: int, frame: Any) -> None:
        worker.handle_exit(number, frame)
        for end_streams in _on_drain:
            gevent.get_hub().loop.run_callback_threadsafe(gevent.spawn, end_streams)

    signal.signal(signal.SIGTERM, drain)


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MAX_CONNECTIONS + 1000
    with contextlib.suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
