"""Gives hints, and analyses matches on a queue of their own."""

import contextlib
from collections.abc import Callable

import msgspec

from wye import ai
from wye.ai.analysis import analyse as analyse_match
from wye.domain import events as ev
from wye.domain.match import Match, Step
from wye.domain.refusals import NotFound
from wye.store.advice import Job
from wye.store.backend import Backend
from wye.store.log import BrokenLog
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
    _answer(backend, Job("hint", match_id, ply), lambda steps: _hint(steps[-1].after, ply))


def analyse(backend: Backend, send: Send, match_id: str) -> None:
    _answer(backend, Job("analysis", match_id), _analysis)


def _answer(backend: Backend, job: Job, work: Callable[[list[Step]], object]) -> None:
    found = None
    if backend.advice.is_asked(job) and not backend.advice.found(job):
        # Read first, so that an outage is not taken for work that kills its process.
        with contextlib.suppress(NotFound, BrokenLog):
            steps = backend.log.history(job.match)
            with backend.broker.attempt(f"{job.kind}:{job.member}") as number:
                found = work(steps) if number <= _MOST_ATTEMPTS else None
    backend.advice.answer(job, None if found is None else msgspec.json.encode(found))


def _hint(match: Match, ply: int) -> object:
    if match.ply != ply or match.ending:
        return None
    # Not seeded from the secret, so that a hint depends only on what its player can see.
    advice = ai.advise(match.state, ai.LEVELS[-1], MOST_SECONDS, seed=ply)
    return {"action": advice.action, "text": match.state.describe(advice.action), "value": advice.value}


def _analysis(steps: list[Step]) -> object:
    actions = [step.event.action for step in steps if isinstance(step.event, ev.Acted | ev.Rolled | ev.Dealt)]
    match = steps[-1].after
    return analyse_match(match.game, match.setup.options, actions, ANALYSIS_SECONDS)
