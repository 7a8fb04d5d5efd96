"""Plays the AI's seats, one action at a time."""

import logging
import random
from collections.abc import Iterable

from wye import ai
from wye.matches.log import MatchLog
from wye.matches.model import chance, lifecycle, play
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.service.executor import Executor
from wye.storage.broker import Broker
from wye.storage.fair_queue import FairQueues

MAX_SECONDS = 3.0
"""The CPU time for one action. Only an uncompiled kernel or a very slow machine gets near it."""
_SHARE_OF_CLOCK = 20
_MAX_ATTEMPTS = 2
_ASK_AGAIN_MS = 4000
_CLOCK_WEIGHT = 4
"""A player's matches with a running clock get this many times the share of those without."""
_EXHIBITION_MS = 30_000
"""What an exhibition's action is taken to cost, so that it goes after all that keeps a person waiting."""

logger = logging.getLogger(__name__)


class AiSeats:
    def __init__(self, log: MatchLog, executor: Executor, broker: Broker, queues: FairQueues) -> None:
        self._log, self._executor, self._broker, self._queues = log, executor, broker, queues
        queues.handle("move", self.play)

    def queue_turns(self, matches: Iterable[Match]) -> int:
        """Queue the AI's turns in these matches, except those just queued. Returns how many it queued."""
        queued = 0
        for match in matches:
            if match.ai_to_act and self._broker.try_lock(f"think:{match.id}:{match.ply}", _ASK_AGAIN_MS):
                owner, cost_ms = _share(match, match.ai_to_act)
                self._queues.add("think", "move", match.id, match.ply, owner=owner, cost_ms=cost_ms)
                queued += 1
        return queued

    def play(self, match_id: str, ply: int) -> None:
        """Play the AI's action at a ply unless the match has moved on, and queue an AI turn that follows."""
        match = self._log.load(match_id)
        if match.ply != ply or not match.ai_to_act:
            return
        action = self._choose(match, match.ai_to_act)

        def decide(now: Match) -> list[ev.Event]:
            # The position is compared too, since a failover can give the same ply to another one.
            unchanged = now.ply == ply and now.ai_to_act and _seen(now) == _seen(match)
            return play.take_action(now, action) if unchanged else []

        self.queue_turns([self._executor.intervene(match_id, decide)])

    def _choose(self, match: Match, level: int) -> str:
        seed = chance.ai_seed(match.secret, match.id, match.ply)
        with self._broker.attempt(f"think:{match.id}:{match.ply}") as number:
            try:
                if number <= _MAX_ATTEMPTS:
                    return ai.choose(match.state, level, _seconds(match), seed)
            except Exception:
                logger.exception("the AI failed")
        # The search raised, or killed its process in earlier attempts, and the match must go on.
        return random.Random(seed).choice(match.state.legal_actions())


def usual_cost_ms(level: int) -> int:
    """Estimate the CPU time of one action: a second at the top level, and half as much at each one below."""
    return 1000 >> (ai.LEVELS[-1] - level)


def _share(match: Match, level: int) -> tuple[str, int]:
    """Return whose share of the AI a turn is taken from, and its cost."""
    if match.is_exhibition:
        return f"{match.setup.creator}:exhibitions", _EXHIBITION_MS
    if lifecycle.has_live_clock(match):
        return f"{match.players[0]}:clocks", max(1, usual_cost_ms(level) // _CLOCK_WEIGHT)
    return match.players[0], usual_cost_ms(level)


def _seconds(match: Match) -> float:
    if match.setup.clock is None or match.to_act is None or match.forfeit_of(match.to_act):
        return MAX_SECONDS
    return min(MAX_SECONDS, max(0.02, match.clocks.remaining[match.to_act] / 1000 / _SHARE_OF_CLOCK))


def _seen(match: Match) -> object:
    return match.state.view(match.to_act)
