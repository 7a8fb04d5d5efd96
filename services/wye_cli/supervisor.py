"""Runs child processes, starts again any that dies, and leaves none behind."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType

import click

from wye_cli import reaper

_TICK_SECONDS = 0.05
_STEADY_SECONDS = 10
_MAX_PAUSE = 5


class Stopping(BaseException):
    """The supervisor was asked to stop."""


@dataclass
class Child:
    name: str
    argv: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    inherits: Sequence[int] = ()
    stops_last: bool = False
    explain: Callable[[], str] | None = None
    """Says why it has stopped, and what to do."""
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    restart_at: float = 0
    early_deaths: int = 0


def wye(*arguments: str) -> list[str]:
    """Build the command line of a `wye` command in this Python, without the working folder on its path."""
    return [sys.executable, "-P", "-m", "wye_cli", *arguments]


class Supervisor:
    def __init__(self, patience: float = 4) -> None:
        """Make a supervisor whose children get `patience` seconds to finish their work when it stops."""
        self._patience = patience
        self.children: list[Child] = []
        self._asked_to_stop = False

    def __enter__(self) -> "Supervisor":
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        return self

    def __exit__(self, kind: type[BaseException] | None, _: object, __: TracebackType | None) -> bool:
        for last in (False, True):
            self._stop([child for child in self.children if child.stops_last == last])
        self._reaper.communicate()
        return kind is Stopping

    def stop_on_signals(self) -> None:
        for asked in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if asked != signal.SIGHUP or signal.getsignal(asked) != signal.SIG_IGN:  # As under nohup.
                signal.signal(asked, lambda *_: setattr(self, "_asked_to_stop", True))

    def start(self, child: Child) -> None:
        self.children.append(child)
        self._spawn(child)

    def watch(self, until: Callable[[], bool] = lambda: False, *, restart: bool = True) -> None:
        """Look after the children until a condition holds. Without `restart`, a death is an error."""
        while not until():
            if self._asked_to_stop:
                raise Stopping
            for child in self.children:
                if child.process and child.process.poll() is not None:
                    self._on_exit(child, child.process, restart)
                if child.process is None and time.monotonic() >= child.restart_at:
                    self._spawn(child)
            time.sleep(_TICK_SECONDS)

    def _spawn(self, child: Child) -> None:
        child.started_at = time.monotonic()
        child.process = subprocess.Popen(
            child.argv,
            env={**os.environ, **child.env},
            cwd=child.cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=child.inherits,
            # A group and not a session, since Linux lets niceness count only within a session.
            process_group=0,
        )
        self._tell_reaper(f"+{child.process.pid}")

    def _on_exit(self, child: Child, process: subprocess.Popen[bytes], restart: bool) -> None:
        self._kill_group(child)
        cause = f" {child.explain()}" if child.explain else ""
        if not restart:
            raise click.ClickException(
                f"The {child.name} stopped at once, with status {process.returncode}.{cause}"
            )
        with contextlib.suppress(OSError):  # The log may lie on the disk that is full.
            click.echo(
                f"The {child.name} stopped with status {process.returncode}. Starting it again.{cause}",
                err=True,
            )
        steady = time.monotonic() - child.started_at > _STEADY_SECONDS
        child.early_deaths = 0 if steady else child.early_deaths + 1
        child.restart_at = time.monotonic() + min(_MAX_PAUSE, 0.25 * child.early_deaths)

    def _stop(self, children: list[Child]) -> None:
        running = [child.process for child in children if child.process]
        for process in running:
            process.terminate()
        until = time.monotonic() + self._patience
        for process in running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(0, until - time.monotonic()))
        for child in children:
            self._kill_group(child)

    def _kill_group(self, child: Child) -> None:
        """Kill a child together with its own children."""
        if child.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.process.pid, signal.SIGKILL)
            child.process.wait()
            self._tell_reaper(f"-{child.process.pid}")
            child.process = None

    def _tell_reaper(self, line: str) -> None:
        assert self._reaper.stdin
        with contextlib.suppress(BrokenPipeError):
            self._reaper.stdin.write(f"{line}\n".encode())
