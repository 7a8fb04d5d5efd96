"""The side process, which does a web process's heavy work at a lower priority.

Each job gets a socket pair, of which one end is passed to the side process, and a thread there. The job is
worked out one item at a time, and each item takes one of its payer's turns.
"""

import contextlib
import io
import logging
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, TypeVar, TypeVarTuple

from wye.core import logs
from wye.core.clock import WallClock
from wye.core.offload import Offload, OffloadFailed, payer
from wye.core.refusals import Refusal
from wye.core.services import Services
from wye.core.settings import Settings
from wye.matches.log import BrokenLog
from wye.storage.connection import STORE_FAULTS
from wye_http.shares import Pacer, Turns

_Result = TypeVar("_Result")
_Args = TypeVarTuple("_Args")

SHARE, BURST_SECONDS = 0.25, 2
"""Of one core, for one payer."""
_AT_ONCE_FOR_AN_ADDRESS, _AT_ONCE = 4, 16
_PATIENCE_SECONDS = 30
_NICENESS = 10
_SWITCH_SECONDS = 0.001
_PIECE_BYTES = 64 * 1024

logger = logging.getLogger(__name__)


class SideProcess(Offload):
    services: Services
    """Set once they are built, since they need this first."""

    def __init__(self, argv: Sequence[str], settings: Settings, clock: WallClock) -> None:
        """Start `argv`, which must call `serve`. It is started again if it dies."""
        self._argv, self._clock, self._paces = argv, clock, settings.rate_limits
        self._pacer = Pacer(clock, SHARE * settings.rate_limit_scale, BURST_SECONDS)
        self._own, self._by_address, self._all = (
            Turns(at_once, _PATIENCE_SECONDS) for at_once in (1, _AT_ONCE_FOR_AN_ADDRESS, _AT_ONCE)
        )
        self._start()

    def run(self, function: Callable[[*_Args], _Result], *args: *_Args) -> _Result:
        with contextlib.closing(self.iterate(_once, function, args)) as results:
            result: _Result = next(results)
        return result

    def iterate(
        self, function: Callable[[*_Args], Iterable[_Result]], *args: *_Args
    ) -> Generator[_Result, None, None]:
        who, message = payer.get(), self._pickled((logs.request_id.get(), function, args))
        with contextlib.ExitStack() as cleanup:
            line = None
            while True:
                with self._own.take(who.name):
                    if self._paces and (delay := self._pacer.delay(who.name)):
                        self._clock.sleep(delay)
                    with self._by_address.take(who.address), self._all.take(None), _failing_as_one():
                        line = line or cleanup.enter_context(self._connect())
                        _send(line, message)
                        kind, value, seconds = pickle.loads(_receive(line))
                    self._pacer.charge(who.name, seconds)
                if kind == "error":
                    raise _rebuilt(*value)
                if kind == "end":
                    return
                message = b""
                yield value

    def _start(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(self._argv, stdin=theirs.fileno())

    def _connect(self) -> socket.socket:
        if self._process.poll() is not None:
            logger.error("the side process stopped with status %s", self._process.returncode)
            self._control.close()
            self._start()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
        ours.settimeout(_PATIENCE_SECONDS)
        return ours

    def _pickled(self, job: object) -> bytes:
        def by_class(thing: object) -> type | None:
            is_service = thing is self.services or any(one is thing for one in self.services.all(type(thing)))
            return type(thing) if is_service else None

        pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.persistent_id = by_class  # type: ignore[method-assign]
        pickler.dump(job)
        return file.getvalue()


def serve(connect: Callable[[], Services]) -> None:
    """Do the jobs that come through standard input, until the web process is gone."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # The web process may have requests to finish.
    os.nice(_NICENESS)
    sys.setswitchinterval(_SWITCH_SECONDS)  # So that a short job soon gets past a long one.
    control, services = socket.socket(fileno=0), connect()
    control.setblocking(True)
    while lines := socket.recv_fds(control, 1, 1)[1]:
        threading.Thread(target=_work, args=[services, socket.socket(fileno=lines[0])], daemon=True).start()


def _work(services: Services, line: socket.socket) -> None:
    def items(job: bytes) -> Iterator[object]:
        unpickler = pickle.Unpickler(io.BytesIO(job))
        unpickler.persistent_load = lambda kind: services if kind is Services else services[kind]  # type: ignore[method-assign]
        request_id, function, args = unpickler.load()
        logs.request_id.set(request_id)
        yield from function(*args)

    with line, contextlib.suppress(OSError):  # The web process hangs up once it has all that it wants.
        line.setblocking(True)
        results, charged = items(_receive(line)), 0.0
        while True:
            try:
                reply: tuple[str, object] = "item", next(results)
            except StopIteration:
                reply = "end", None
            except Exception as error:
                reply = "error", _dismantled(error)
            spent, charged = time.thread_time() - charged, time.thread_time()
            _send(line, pickle.dumps((*reply, spent), pickle.HIGHEST_PROTOCOL))
            _receive(line)


def _once(function: Callable[..., Any], args: Sequence[object]) -> Iterator[Any]:
    yield function(*args)


def _dismantled(error: Exception) -> tuple[type[Exception], tuple[str], dict[str, object]]:
    """Return an error's parts. Pickle would call its class, whose arguments are not those that it keeps."""
    if not isinstance(error, (Refusal, BrokenLog, *STORE_FAULTS)):
        logger.error("heavy work failed", exc_info=error)
        return RuntimeError, ("the side process has logged the cause",), {}
    fields = {name: value if isinstance(value, int) else str(value) for name, value in vars(error).items()}
    return type(error), (str(error),), dict(fields)


def _rebuilt(kind: type[Exception], args: tuple[str], fields: dict[str, object]) -> Exception:
    error = kind.__new__(kind, *args)
    vars(error).update(fields)
    return error


@contextlib.contextmanager
def _failing_as_one() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OffloadFailed(f"the side process did not answer: {error!r}") from error


def _send(line: socket.socket, message: bytes) -> None:
    line.sendall(len(message).to_bytes(4) + message)


def _receive(line: socket.socket) -> bytes:
    received = bytearray()
    while len(received) < 4 + int.from_bytes(received[:4]):
        if not (piece := line.recv(_PIECE_BYTES)):
            raise ConnectionResetError
        received += piece
    return bytes(memoryview(received)[4:])
