"""Drives another program that speaks the engine protocol."""

import contextlib
import json
import math
import queue
import shlex
import subprocess
import threading
import time
from collections.abc import Sequence
from typing import Self

from wye import games
from wye.ai.advice import Advice
from wye.ai.protocol import MAX_LINE
from wye.games import Board, Options, State

PATIENCE = 30.0
"""Wall seconds that a program may take over an answer, beyond the thinking time that it was given."""
QUIT_SECONDS = 1.0
UNREAD_LINES = 1000


class EngineError(RuntimeError):
    """An outside program did not start, stopped, ran out of time or gave a bad answer."""


class EngineStopped(EngineError):
    pass


class EngineTimeout(EngineError):
    pass


class OutsideEngine:
    """A program that is shown one seat's view and answers with an action. It is also a `Search`.

    The program starts at the first question, and afresh at the first one after a fault.
    Use it in a `with` block, from one thread at a time.
    """

    def __init__(self, command: str | Sequence[str], patience: float = PATIENCE, name: str = "") -> None:
        self.command = shlex.split(command) if isinstance(command, str) else list(command)
        if not self.command:
            raise ValueError("the engine's command is empty")
        self.patience, self.name = patience, name or self.command[0]
        self._program: _Program | None = None
        self._game: list[str] = []
        self._accepts_rules = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __call__(self, state: State, level: int, seconds: float | None, seed: int) -> Advice:
        seat = state.to_act
        assert isinstance(seat, int)
        board, legal = state.view(seat), state.legal_actions()
        rules = games.get(state.game, state.rules_version).rules_version
        return self.ask(
            state.game,
            state.options,
            seat,
            board,
            legal,
            level=level,
            seconds=seconds,
            seed=seed,
            rules=rules,
        )

    def ask(
        self,
        game: str,
        options: Options,
        seat: int,
        board: Board,
        legal_actions: Sequence[str],
        *,
        level: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        rules: int = 1,
        timeout: float = math.inf,
    ) -> Advice:
        """One of `legal_actions`, from the fields of a match view.

        Raises `EngineError`, as it does after `timeout` seconds, or `patience` beyond `seconds`.
        """
        limits = {"seat": seat, "level": level, "seconds": seconds, "seed": seed}
        go = " ".join(["go", *(f"{word} {value}" for word, value in limits.items() if value is not None)])
        try:
            program = self._running()
            lines = [f"game {game} {json.dumps(dict(options))}"]
            if self._accepts_rules:  # Any other engine may answer the line with an error.
                lines.append(f"rules {rules}")
            if lines != self._game:
                program.send(*lines)
                self._game = lines
            program.send(f"position view {json.dumps(board)}", " ".join(["legal", *legal_actions]), go)
            action, info = program.wait_for("bestaction", min(timeout, self.patience + (seconds or 0)))
            if action not in legal_actions:
                raise EngineError(f"{self.name} chose {action!r:.40}, which is not a legal action")
        except BaseException:
            self.close()  # or a late answer would be taken for the next question's
            raise
        with contextlib.suppress(ValueError):
            if 0 <= (value := float(info.get("value", 0.5))) <= 1:
                return Advice(action, value, int(info.get("nodes", 0)))
        return Advice(action, 0.5, 0)

    def start(self) -> None:
        """Start the program now, to learn early whether it works. Raises `EngineError`."""
        self._running()

    def _running(self) -> "_Program":
        if self._program is None:
            self._program, self._game = _Program(self.command, self.name), []
            try:
                self._program.send("wye")
                _, greeting = self._program.wait_for("wyeok", max(self.patience, PATIENCE))
                self._accepts_rules = "rules" in greeting.get("accepts", "").split()
            except BaseException:
                self.close()
                raise
        return self._program

    def close(self) -> None:
        if self._program:
            self._program.end()
            self._program = None


class _Program:
    """A child process. Threads do its reading and writing, so that a stuck one cannot block the caller."""

    def __init__(self, command: list[str], name: str) -> None:
        self.name = name
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
            )
        except OSError as fault:
            raise EngineError(f"cannot start {self.name}: {fault.strerror}") from fault
        self.unsent: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.unread: queue.Queue[str] = queue.Queue(UNREAD_LINES)
        self.ended = False
        for job in (self._read, self._write):
            threading.Thread(target=job, daemon=True).start()

    def send(self, *lines: str) -> None:
        self.unsent.put("".join(line + "\n" for line in lines))

    def wait_for(self, wanted: str, seconds: float) -> tuple[str, dict[str, str]]:
        """The word after `wanted`, and what the `info` and `id` lines before it said."""
        deadline = time.monotonic() + seconds
        info: dict[str, str] = {}
        while (left := deadline - time.monotonic()) > 0:
            try:
                line = self.unread.get(timeout=left)
            except queue.Empty:
                break
            if not line:
                raise EngineStopped(f"{self.name} stopped before it said {wanted}")
            word, *rest = line.lstrip("\ufeff").lower().split() or [""]
            if word == wanted:
                return (rest[0] if rest else ""), info
            if word == "error":
                raise EngineError(f"{self.name} reports: {' '.join(line.split()[1:]):.300}")
            if word == "info":
                info.update(zip(rest[::2], rest[1::2], strict=False))
            if word == "id" and rest:
                info[rest[0]] = " ".join(rest[1:])
        raise EngineTimeout(
            f"{self.name} did not say {wanted} within {seconds:g} s; does it flush its output?"
        )

    def end(self) -> None:
        self.send("quit")
        self.unsent.put("")
        try:
            self.process.wait(QUIT_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.ended = True
        with contextlib.suppress(queue.Empty):
            while True:
                self.unread.get_nowait()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as output:
            while not self.ended and (line := output.readline(MAX_LINE)):
                self.unread.put(line)
        self.unread.put("")

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as commands:
            while text := self.unsent.get():
                commands.write(text)
                commands.flush()
