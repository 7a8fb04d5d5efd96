"""Runs a bot's Python file in a process of its own, so that one that hangs or crashes can be ended."""

import contextlib
import secrets
import sys
from collections.abc import Iterator

from wye.ai.advice import LEVELS
from wye.ai.outside import EngineError, EngineStopped, EngineTimeout, OutsideEngine
from wye.games import State

_MAX_IDLE = 4

_idle: list["BotProcess"] = []
"""Kept from game to game, as `wye bot` keeps its function, since loading a bot can take seconds."""


class BotProcess(OutsideEngine):
    def __init__(self, target: str) -> None:
        # -P keeps a file in the working folder from standing in for a module of Python's.
        super().__init__([sys.executable, "-P", "-m", "wye.client.bot_engine", target], name=target)
        self.match = ""

    def choose(self, state: State, seed: int, ply: int) -> str:
        """Return the bot's action. Raises `EngineError`."""
        self._running().send(f"match {self.match} {ply}")
        try:
            return self(state, LEVELS[-1], None, seed).action
        except EngineTimeout:
            raise EngineError(f"{self.name} did not choose within {self.patience:g} s") from None
        except EngineStopped:
            raise EngineError(f"the process of {self.name} ended while it was choosing") from None


@contextlib.contextmanager
def borrowed(target: str, patience: float) -> Iterator[BotProcess]:
    """Lend a process of a bot for one game."""
    if process := next((one for one in _idle if one.name == target), None):
        _idle.remove(process)
    process = process or BotProcess(target)
    process.patience, process.match = patience, secrets.token_hex(8)
    try:
        yield process
    finally:
        _idle.append(process)
        close_idle(keep=_MAX_IDLE)


def close_idle(keep: int = 0) -> None:
    while len(_idle) > keep:
        _idle.pop(0).close()
