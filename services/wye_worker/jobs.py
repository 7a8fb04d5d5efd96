"""The decorators that declare a worker's jobs: tasks, which Celery delivers, and loops, which repeat.

A job is a function of one service and a `Send`. A task is only a wake-up call, and the store says what is to
be done, so one that is lost, late or doubled changes no outcome.
"""

import inspect
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

import celery
import msgspec
from kombu.exceptions import OperationalError

from wye import wiring
from wye.core.services import Services
from wye.core.settings import Settings
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store
from wye.storage.timings import Timings

_Args = ParamSpec("_Args")
_Service = TypeVar("_Service")

OVERDUE_MS = 2000
"""Work that has waited this long is taken to be lost, and is sent again."""
SWEEP_SECONDS = 0.5
_OUTAGES = (*STORE_FAULTS, OperationalError, OSError)

logger = logging.getLogger(__name__)


class Send(Protocol):
    def __call__(self, task: "Task[_Args]", /, *args: _Args.args, **kwargs: _Args.kwargs) -> None: ...


@dataclass(frozen=True)
class Task(Generic[_Args]):
    function: Callable[Concatenate[Any, Send, _Args], None]
    queue: str

    @property
    def name(self) -> str:
        return self.function.__name__

    def run(self, services: Services, send: Send, arguments: Sequence[object]) -> None:
        """Run the task on arguments that came as JSON, converted to the types that it declares."""
        service, _, *kinds = _parameter_types(self.function)
        function: Callable[..., None] = self.function
        function(services[service], send, *map(msgspec.convert, arguments, kinds))


@dataclass(frozen=True)
class Loop:
    function: Callable[..., None]
    role: str
    seconds: float
    each: Callable[[Services], Iterable[object]] | None
    blocks: bool

    def steps(self, services: Services, send: Send) -> list[Callable[..., None]]:
        """Return the calls that make up one round."""
        step = partial(self.function, services[_parameter_types(self.function)[0]], send)
        return [partial(step, item) for item in self.each(services)] if self.each else [step]


def task(
    queue: str, **options: Any
) -> Callable[[Callable[Concatenate[_Service, Send, _Args], None]], Task[_Args]]:
    """Declare a Celery task for the workers of one role. `options` are Celery's."""

    def declare(function: Callable[Concatenate[_Service, Send, _Args], None]) -> Task[_Args]:
        declared: Task[_Args] = Task(function, queue)

        def receive(sent_at: float, *arguments: object) -> None:
            def run() -> None:
                services = services_of(os.getpid())
                services[Timings].observe("queue_wait", time.time() - sent_at, queue)
                declared.run(services, sender(celery.current_app), arguments)

            attempt(declared.name, run)

        celery.shared_task(name=declared.name, **options)(receive)
        return declared

    return declare


def loop(
    role: str,
    seconds: float,
    *,
    each: Callable[[Services], Iterable[object]] | None = None,
    blocks: bool = False,
) -> Callable[[Callable[..., None]], Loop]:
    """Declare a function that the workers of one role call again and again, with a pause of `seconds`.

    With `each`, it is called for each item. If it `blocks` while it waits, each item gets its own thread.
    """
    return lambda function: Loop(function, role, seconds, each, blocks)


def partitions(services: Services) -> range:
    return range(services[Store].partitions)


def partition_groups(services: Services) -> list[list[int]]:
    """Return the partitions in groups that one Redis command can read together."""
    return services[Store].groups


def sender(app: celery.Celery) -> Send:
    def send(task: Task[_Args], /, *args: _Args.args, **kwargs: _Args.kwargs) -> None:
        assert not kwargs, "a task's arguments are sent by position"
        arguments = (time.time(), *msgspec.to_builtins(args))
        app.send_task(task.name, arguments, queue=task.queue, ignore_result=True)

    return send


@cache
def services_of(pid: int) -> Services:
    """Connect this process. Each child of a worker, forked or spawned, has connections of its own."""
    return wiring.connect_when_up(Settings.read())


def attempt(name: str, job: Callable[[], object], outage_level: int = logging.WARNING) -> bool:
    """Run a job, and log its failure. Its work stays in the store, so a sweep will send it again."""
    try:
        job()
    except _OUTAGES as fault:
        logger.log(outage_level, "%s is put off: %s", name, fault)
    except Exception:
        logger.exception("%s failed", name)
    else:
        return True
    return False


@cache
def _parameter_types(function: Callable[..., None]) -> list[Any]:
    return [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
