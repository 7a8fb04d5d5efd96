"""Plays the AI's seats, one action at a time."""

import logging
import random
from collections.abc import Iterable
from typing import NamedTuple

from wye import ai
from wye.matches.log import MatchLog
from wye.matches.model import chance, play
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.service.executor import Executor
from wye.storage.broker import Broker

MAX_SECONDS = 3.0
"""The CPU time for one action. Only an uncompiled kernel or a very slow machine gets near it."""
_SHARE_OF_CLOCK = 20
_MAX_ATTEMPTS = 2
_ASK_AGAIN_MS = 4000

logger = logging.getLogger(__name__)


class AiTurn(NamedTuple):
    match: str
    ply: int
    is_exhibition: bool
    """Whether the AI only plays itself, so that nobody is kept waiting."""


class AiSeats:
    def __init__(self, log: MatchLog, executor: Executor, broker: Broker) -> None:
        self._log, self._executor, self._broker = log, executor, broker

    def claim_turns(self, matches: Iterable[Match]) -> list[AiTurn]:
        """Return the AI's turns in these matches, except those that somebody has just sent for."""
        return [
            AiTurn(match.id, match.ply, not match.players)
            for match in matches
            if match.ai_to_act and self._broker.try_lock(f"think:{match.id}:{match.ply}", _ASK_AGAIN_MS)
        ]

    def play(self, match_id: str, ply: int) -> list[AiTurn]:
        """Play the AI's action at a ply, unless the match has moved on. Returns an AI turn that follows."""
        match = self._log.load(match_id)
        if match.ply != ply or not match.ai_to_act:
            return []
        action = self._choose(match, match.ai_to_act)

        def decide(now: Match) -> list[ev.Event]:
            # The position is compared too, since a failover can give the same ply to another one.
            unchanged = now.ply == ply and now.ai_to_act and _seen(now) == _seen(match)
            return play.take_action(now, action) if unchanged else []

        return self.claim_turns([self._executor.intervene(match_id, decide)])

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


def _seconds(match: Match) -> float:
    if match.setup.clock is None or match.to_act is None or match.forfeit_of(match.to_act):
        return MAX_SECONDS
    return min(MAX_SECONDS, max(0.02, match.clocks.remaining[match.to_act] / 1000 / _SHARE_OF_CLOCK))


def _seen(match: Match) -> object:
    return match.state.view(match.to_act)
