"""Gives hints, and analyses matches on a queue of their own."""

import msgspec

from wye import ai
from wye.ai.analysis import analyse as analyse_match
from wye.domain import events as ev
from wye.store.advice import Job
from wye.store.backend import Backend
from wye_worker.queues import Send
from wye_worker.thinker import MOST_SECONDS

ANALYSIS_SECONDS = 12.0
"""Of CPU for one match."""
_MOST_ATTEMPTS = 3
_HINTS_AT_ONCE, _ANALYSES_AT_ONCE = 100, 32
_HINT_AGAIN_MS, _ANALYSIS_AGAIN_MS = 5000, 60_000


def dispatch(backend: Backend, send: Send) -> None:
    """A question stays in the store until it is answered, so one whose task was lost is sent again."""
    for job in backend.advice.asked("hint", _HINTS_AT_ONCE):
        if backend.broker.first_to(f"hint:{job.member}", _HINT_AGAIN_MS):
            send("hint", job.match, job.ply)
    for job in backend.advice.asked("analysis", _ANALYSES_AT_ONCE):
        if not backend.broker.queued("analyse") and backend.broker.first_to(job.member, _ANALYSIS_AGAIN_MS):
            send("analyse", job.match)


def hint(backend: Backend, send: Send, match_id: str, ply: int) -> None:
    job, found = Job("hint", match_id, ply), None
    if _is_wanted(backend, job) and (match := backend.log.load(match_id)).ply == ply and match.ending is None:
        # Not seeded from the secret, so that a hint depends only on what its player can see.
        advice = ai.advise(match.state, ai.LEVELS[-1], MOST_SECONDS, seed=ply)
        words = match.state.describe(advice.action)
        found = msgspec.json.encode({"action": advice.action, "text": words, "value": advice.value})
    backend.advice.answer(job, found)


def analyse(backend: Backend, send: Send, match_id: str) -> None:
    job, found = Job("analysis", match_id), None
    if _is_wanted(backend, job):
        steps = backend.log.history(match_id)
        actions = [
            step.event.action for step in steps if isinstance(step.event, ev.Acted | ev.Rolled | ev.Dealt)
        ]
        match = steps[-1].after
        found = msgspec.json.encode(analyse_match(match.game, match.setup.options, actions, ANALYSIS_SECONDS))
    backend.advice.answer(job, found)


def _is_wanted(backend: Backend, job: Job) -> bool:
    if not backend.advice.is_asked(job) or backend.advice.found(job):
        return False
    return backend.broker.count_attempt(f"{job.kind}:{job.member}") <= _MOST_ATTEMPTS
