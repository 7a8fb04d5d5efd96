"""A program that speaks the engine protocol, as a bot's function."""

import math
import queue
from collections.abc import Sequence
from typing import Self

from wye.ai.outside import EngineError, OutsideEngine
from wye.client.replies import View
from wye.client.turns import BotFault

CLOCK_SHARE = 1 / 30
"""The most of its remaining time that an engine is given for one action."""
_LEAST_TIMEOUT = 1
"""Seconds. To start an engine again after less would cost more time than it saves."""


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
        seconds, timeout = self._seconds, math.inf
        if (clocks := view.clocks) and clocks.deadline:
            # The deadline of a first move comes long before the clock runs out.
            left = (clocks.deadline - clocks.at) / 1000
            seconds = min(seconds, round(min(clocks.remaining[view.you] / 1000 * CLOCK_SHARE, left / 4), 3))
            timeout = max(left / 2, _LEAST_TIMEOUT)
        engine = self._idle.get()
        try:
            position = (view.game, view.options, view.you, view.board, view.legal_actions)
            advice = engine.ask(
                *position, level=self._level, seconds=seconds, rules=view.rules, timeout=timeout
            )
            return advice.action
        except EngineError as fault:
            raise BotFault(str(fault)) from None
        finally:
            self._idle.put(engine)
