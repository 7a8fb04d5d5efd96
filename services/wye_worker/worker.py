"""One Celery worker with one role, and the loops that run beside it."""

import logging
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from kombu.exceptions import OperationalError

from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye_worker import adviser, matcher, projector, sweeper, thinker
from wye_worker.queues import QUEUES, Send, make_celery, sender

TASKS: dict[str, Callable[..., None]] = {
    "project": projector.project,
    "settle": sweeper.settle,
    "seat": matcher.seat,
    "think": thinker.think,
    "exhibit": thinker.think,
    "hint": adviser.hint,
    "analyse": adviser.analyse,
}
_OUTAGES = (*STORE_FAULTS, OperationalError, OSError)
_SWEEP_SECONDS = 0.5
_ALIVE_SECONDS = 2
_PAIR_SECONDS = 0.2
_NICENESS = {"think": 12, "analyse": 19}
"""On a machine that does everything, people's moves come first, then the AI's, then analysis."""
# An analysis may get little of a busy CPU. If it is lost, `adviser.dispatch` sends it again.
_TASK_OPTIONS = {"analyse": {"acks_late": False, "time_limit": 900}}

logger = logging.getLogger(__name__)


def run(backend: Backend, role: str) -> None:
    # Celery's warning about root is for those who accept pickles, and Wye takes JSON alone.
    warnings.simplefilter("ignore", SecurityWarning)
    # This one comes with each lost connection, about a setting that is made already.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    app = make_celery(backend.settings)
    send = sender(app)
    for name in TASKS:
        app.task(name=name, **_TASK_OPTIONS.get(name, {}))(_task(backend, send, name))
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_ready.connect(lambda **_: _start_loops(backend, send, role), weak=False)
    searches = role in _NICENESS
    if searches:
        signals.worker_process_init.connect(lambda **_: os.nice(_NICENESS[role]), weak=False)
    app.Worker(
        hostname=f"{role}-{os.getpid()}@{socket.gethostname()}",
        queues=[role],
        pool="prefork" if searches else "solo",
        concurrency=backend.settings.ai_processes if role == "think" else 1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    ).start()


def _task(backend: Backend, send: Send, name: str) -> Callable[..., None]:
    def task(sent_at: float, *args: Any) -> None:
        backend.timings.observe("queue_wait", time.time() - sent_at, QUEUES[name])
        _attempt(name, partial(TASKS[name], backend, send, *args))

    return task


def _start_loops(backend: Backend, send: Send, role: str) -> None:
    _repeat("report", partial(backend.broker.report_alive, role), _ALIVE_SECONDS)
    for group in backend.store.groups if role == "project" else ():
        _repeat("relay", partial(projector.relay, backend, send, group), 0)
    if role == "tend":
        _repeat("sweep", partial(_sweep_all, backend, send), _SWEEP_SECONDS)
        _repeat("pair", partial(_take_turns, backend, partial(matcher.pair, backend, send)), _PAIR_SECONDS)
        _repeat("dispatch", partial(adviser.dispatch, backend, send), _PAIR_SECONDS)


def _take_turns(backend: Backend, job: Callable[[], None]) -> None:
    """Matchers that ran together would only get in each other's way."""
    if backend.broker.first_to("pair", int(_PAIR_SECONDS * 1000)):
        job()


def _sweep_all(backend: Backend, send: Send) -> None:
    _attempt("sweep", partial(matcher.sweep, backend, send, sweeper.OVERDUE_MS), logging.DEBUG)
    for partition in range(backend.store.partitions):
        # One node's outage must not hold up the partitions on the others.
        _attempt("sweep", partial(sweeper.sweep, backend, send, partition), logging.DEBUG)


def _repeat(name: str, job: Callable[[], object], seconds: float) -> None:
    def loop() -> None:
        while True:
            time.sleep(seconds if _attempt(name, job) else max(seconds, 0.25))

    threading.Thread(target=loop, name=name, daemon=True).start()


def _attempt(name: str, job: Callable[[], object], outage_level: int = logging.WARNING) -> bool:
    """What fails is still owed, so the sweeper will ask for it again."""
    try:
        job()
    except _OUTAGES as fault:
        logger.log(outage_level, "%s is put off: %s", name, fault)
    except Exception:
        logger.exception("%s failed", name)
    else:
        return True
    return False
