"""Plays the AI seats, one action a task."""

import logging
import random

from wye import ai
from wye.domain import chance, play
from wye.domain import events as ev
from wye.domain.match import Match
from wye.store.backend import Backend
from wye_worker.queues import Send

MOST_SECONDS = 3.0
"""Of CPU for one action. Only an uncompiled kernel or a very slow machine gets near it."""
_SHARE_OF_CLOCK = 20
_MOST_ATTEMPTS = 2
_ASK_AGAIN_MS = 4000

logger = logging.getLogger(__name__)


def wake(backend: Backend, send: Send, match: Match) -> None:
    if backend.broker.first_to(f"think:{match.id}:{match.ply}", _ASK_AGAIN_MS):
        # Where the AI only plays itself, nobody is kept waiting.
        send("think" if match.players else "exhibit", match.id, match.ply)


def think(backend: Backend, send: Send, match_id: str, ply: int) -> None:
    match = backend.log.load(match_id)
    if match.ply != ply or not match.ai_to_act:
        return
    action = _choose(backend, match, match.ai_to_act)

    def decide(now: Match) -> list[ev.Event]:
        # Compared by position and not by ply, which a failover can give to another position.
        unchanged = now.ply == ply and now.ai_to_act and _seen(now) == _seen(match)
        return play.take_action(now, action) if unchanged else []

    after = backend.matches.intervene(match_id, decide)
    if after.ai_to_act:
        wake(backend, send, after)


def _choose(backend: Backend, match: Match, level: int) -> str:
    seed = chance.ai_seed(match.secret, match.id, match.ply)
    with backend.broker.attempt(f"think:{match.id}:{match.ply}") as number:
        try:
            if number <= _MOST_ATTEMPTS:
                return ai.choose(match.state, level, _seconds(match), seed)
        except Exception:
            logger.exception("the AI failed")
    # Earlier attempts killed their process, and the match must go on.
    return random.Random(seed).choice(match.state.legal_actions())


def _seconds(match: Match) -> float:
    if match.setup.clock is None or match.to_act is None or match.forfeit_of(match.to_act):
        return MOST_SECONDS
    return min(MOST_SECONDS, max(0.02, match.clocks.remaining[match.to_act] / 1000 / _SHARE_OF_CLOCK))


def _seen(match: Match) -> object:
    return match.state.view(match.to_act)
