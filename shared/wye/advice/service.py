"""Asking for hints and analyses, working them out, and reading them."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

import msgspec
from sqlalchemy import Connection

from wye import ai
from wye.advice.model import Hint, Job, Kind, Review, Status, require_hint_allowed, require_over, with_plies
from wye.advice.store import AdviceStore
from wye.ai.analysis import Analysis, analyse
from wye.core.clock import SECOND
from wye.core.services import SavedKey
from wye.matches.hooks import MatchObserver
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model.match import Match, Step, standing_plays
from wye.matches.model.view import View
from wye.matches.service import ai_seats
from wye.matches.service.queries import MatchQueries
from wye.players.model import Caller
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.fair_queue import FairQueues
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import MATCH_KEY, Store

HINTS = RateLimit("hints", each="600/hour", address="3000/hour")
ANALYSES = RateLimit("analyses", each="60/hour", address="300/hour")
_MAX_ATTEMPTS = 3
_LOST_AT_ONCE = 32
_ROLES: dict[Kind, str] = {"hint": "think", "analysis": "analyse"}
_AGAIN_MS: dict[Kind, int] = {"hint": 5000, "analysis": 60_000}
_POLL_SECONDS = 0.1


class AdviceService(MatchObserver):
    archives = f"{MATCH_KEY}analysis:.*"
    hint_seconds = ai_seats.MAX_SECONDS
    analysis_seconds = 12.0
    """The CPU time for one whole match."""

    def __init__(
        self,
        store: Store,
        archive: Archive,
        broker: Broker,
        queues: FairQueues,
        limiter: RateLimiter,
        log: MatchLog,
        queries: MatchQueries,
    ) -> None:
        self.jobs, self._clock = AdviceStore(store, archive), store.clock
        self._broker, self._limiter, self._log, self._queries = broker, limiter, log, queries
        self._queues = queues
        queues.handle("hint", self._work_out_hint)
        queues.handle("analysis", self._work_out_analysis)

    def ask_hint(self, caller: Caller, match_id: str) -> Hint:
        self._ask(caller, self._hint_job(caller, match_id), HINTS)
        return self.hint(caller, match_id)

    def hint(self, caller: Caller, match_id: str, wait_seconds: float = 0) -> Hint:
        """Return the hint for the caller's turn, waiting a while if it is being worked out."""
        job, until = self._hint_job(caller, match_id), self._clock.monotonic() + wait_seconds
        while (read := self._read(job))[0] == "pending" and self._clock.monotonic() < until:
            self._clock.sleep(_POLL_SECONDS)
        status, answer = read
        return Hint(status, job.ply, **(msgspec.json.decode(answer) if answer else {}))

    def ask_analysis(self, caller: Caller, match_id: str) -> Review:
        require_over(self._log.load(match_id))
        self._ask(caller, Job("analysis", match_id), ANALYSES)
        return self.analysis(match_id)

    def analysis(self, match_id: str) -> Review:
        self._queries.projection(match_id)  # Refuses an unknown match.
        status, answer = self._read(Job("analysis", match_id))
        return Review(status, msgspec.json.decode(answer, type=Analysis) if answer else None)

    def queue_lost_jobs(self) -> None:
        """Queue again what has been asked for and not answered, since the broker may have lost it."""
        for kind in _ROLES:
            for job in self.jobs.asked(kind, _LOST_AT_ONCE):
                self._queue(job, "nobody")

    def after_leaving_store(self, views: Sequence[View]) -> None:
        self.jobs.follow_to_archive([view.id for view in views])

    def erase_matches(self, connection: Connection, match_ids: Sequence[str]) -> None:
        self.jobs.delete(connection, match_ids)

    def rebuild_match(self, match: Match) -> None:
        self.jobs.follow_to_archive([match.id])

    def archived_keys(self) -> Iterator[SavedKey]:
        return (SavedKey(key, "string", [answer]) for key, answer in self.jobs.in_archive())

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        self.jobs.put_in_archive({key.rpartition(":")[2]: answer for key, _, (answer,) in keys})

    def _hint_job(self, caller: Caller, match_id: str) -> Job:
        require_hint_allowed(match := self._log.load(match_id), caller.me.id)
        return Job("hint", match_id, match.ply)

    def _ask(self, caller: Caller, job: Job, limit: RateLimit) -> None:
        if self._read(job)[0] == "none":
            self._limiter.hit(limit, caller.id, caller.address)
            self.jobs.ask(job)
            with contextlib.suppress(*STORE_FAULTS):  # A sweep will find it.
                self._queue(job, caller.me.id)

    def _queue(self, job: Job, player_id: str) -> None:
        if self._broker.try_lock(_name(job), _AGAIN_MS[job.kind]):
            cost_ms = ai_seats.usual_cost_ms(ai.LEVELS[-1])
            cost_ms = cost_ms if job.kind == "hint" else round(self.analysis_seconds * SECOND)
            self._queues.add(_ROLES[job.kind], *job, owner=f"{player_id}:advice", cost_ms=cost_ms)

    def _work_out_hint(self, match_id: str, ply: int) -> None:
        self._work_out(Job("hint", match_id, ply), lambda steps: self._hint_for(steps[-1].after, ply))

    def _work_out_analysis(self, match_id: str, _: int) -> None:
        self._work_out(Job("analysis", match_id), self._analysis_of)

    def _read(self, job: Job) -> tuple[Status, bytes | None]:
        # A job is dropped after its answer is stored, so the job must be looked for first.
        asked, answer = self.jobs.is_asked(job), self.jobs.answer(job)
        return "done" if answer else "pending" if asked else "none", answer

    def _work_out(self, job: Job, work: Callable[[list[Step]], object]) -> None:
        answer = None
        if self._read(job)[0] == "pending":
            # The log is read first, so that an outage is not taken for work that kills its process.
            with contextlib.suppress(*UNAVAILABLE):
                steps = self._log.history(job.match)
                with self._broker.attempt(_name(job)) as number:
                    answer = work(steps) if number <= _MAX_ATTEMPTS else None
        self.jobs.finish(job, None if answer is None else msgspec.json.encode(answer))

    def _hint_for(self, match: Match, ply: int) -> object:
        if match.ply != ply or match.ending:
            return None
        # Not seeded from the secret, so that a hint depends only on what its player can see.
        advice = ai.advise(match.state, ai.LEVELS[-1], self.hint_seconds, seed=ply)
        return {"action": advice.action, "text": match.state.describe(advice.action), "value": advice.value}

    def _analysis_of(self, steps: list[Step]) -> Analysis:
        match, plays = steps[-1].after, standing_plays(step.event for step in steps)
        actions, start = [play.action for play in plays], steps[0].after.state
        analysis = analyse(match.game, match.setup.options, actions, self.analysis_seconds, start=start)
        return with_plies(analysis, [*(play.ply for play in plays), match.ply])


def _name(job: Job) -> str:
    return f"{job.kind}:{job.match}:{job.ply}"
