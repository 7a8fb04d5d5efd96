"""Runs one Celery worker with one role, and that role's loops beside it."""

import gc
import logging
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial

import celery
from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning

from wye.core import logs
from wye.core.discovery import find_all
from wye.core.services import Services
from wye.core.settings import Settings
from wye.operations.health import HealthService
from wye_worker import jobs, tasks
from wye_worker.app import make_celery

_ALIVE_SECONDS = 2
_PAUSE_AFTER_FAILURE_SECONDS = 0.25
_NICENESS = {"organise": 10, "think": 12, "analyse": 19}
"""Where one machine does all, people's moves come first, then pairings, the AI's moves and analysis."""
_ORGANISERS = 2
"""So that one large pairing holds up no other tournament."""
_BACKGROUND_NICENESS = 5


def run(role: str) -> None:
    services = jobs.services_of(os.getpid())
    # Celery's warning about root is for those who accept pickles, and Wye takes JSON alone.
    warnings.simplefilter("ignore", SecurityWarning)
    # This one comes with each lost connection, about a setting that is made already.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    if role in ("archive", "alert"):
        os.nice(_BACKGROUND_NICENESS)
    app = make_celery(services[Settings])
    app.set_default()
    gc.freeze()  # Or each full collection walks all that was imported.
    # A spawned child starts afresh, and gets only the app's settings and the modules that they name.
    app.conf.update(wye_niceness=_NICENESS.get(role, 0), imports=[__name__])
    signals.worker_ready.connect(lambda **_: _start_loops(services, jobs.sender(app), role), weak=False)
    app.Worker(
        hostname=f"{role}-{os.getpid()}@{socket.gethostname()}",
        queues=[role],
        pool="prefork" if role in _NICENESS else "solo",
        concurrency={"think": services[Settings].ai_processes, "organise": _ORGANISERS}.get(role, 1),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    ).start()


def _configure_logging(**_: object) -> None:
    logs.configure(Settings.read().log_level)


def _lower_priority(**_: object) -> None:
    os.nice(celery.current_app.conf.wye_niceness)


signals.setup_logging.connect(_configure_logging)
signals.worker_process_init.connect(_lower_priority)


def _start_loops(services: Services, send: jobs.Send, role: str) -> None:
    _repeat("report", [partial(services[HealthService].report_worker_alive, role)], _ALIVE_SECONDS)
    for loop in find_all(tasks, jobs.Loop):
        if loop.role == role:
            steps = loop.steps(services, send)
            for some in [[step] for step in steps] if loop.blocks else [steps]:
                _repeat(loop.function.__name__, some, loop.seconds)


def _repeat(name: str, steps: Sequence[Callable[[], object]], seconds: float) -> None:
    def repeat() -> None:
        level = logging.WARNING
        while True:
            # Each step is tried by itself, so that one node's outage does not hold up the others' partitions.
            failed = [step for step in steps if not jobs.attempt(name, step, level)]
            level = logging.DEBUG if failed else logging.WARNING  # An outage is logged once.
            time.sleep(max(seconds, _PAUSE_AFTER_FAILURE_SECONDS) if failed else seconds)

    threading.Thread(target=repeat, name=name, daemon=True).start()
