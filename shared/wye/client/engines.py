"""A program that speaks the engine protocol, as a bot's function."""

import queue
from collections.abc import Sequence
from typing import Self

from wye.ai.outside import EngineError, OutsideEngine
from wye.client.replies import View
from wye.client.turns import BotFault

CLOCK_SHARE = 1 / 30
"""The most of its remaining time that an engine is given for one action."""


class EngineBot:
    """Runs `copies` of the program, each of which answers one view at a time. Raises `EngineError`."""

    def __init__(self, command: str | Sequence[str], copies: int, level: int | None, seconds: float) -> None:
        self._level, self._seconds = level, seconds
        self._engines = [OutsideEngine(command) for _ in range(copies)]
        self._idle: queue.LifoQueue[OutsideEngine] = queue.LifoQueue()
        for engine in self._engines:
            self._idle.put(engine)
        self._engines[-1].start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for engine in self._engines:
            engine.close()

    def __call__(self, view: View) -> str:
        assert view.you is not None
        seconds = self._seconds
        if view.clocks:
            seconds = min(seconds, round(view.clocks.remaining[view.you] / 1000 * CLOCK_SHARE, 3))
        engine = self._idle.get()
        try:
            position = (view.game, view.options, view.you, view.board, view.legal_actions)
            return engine.ask(*position, level=self._level, seconds=seconds, rules=view.rules).action
        except EngineError as fault:
            raise BotFault(str(fault)) from None
        finally:
            self._idle.put(engine)
