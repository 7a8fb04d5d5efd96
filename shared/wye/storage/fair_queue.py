"""Queues in which the owners of jobs take turns, by weighted fair queueing.

They lie on the broker and may be lost, so the store must say what is to be done. A Celery task only wakes a
worker, which then takes whichever job is first.
"""

from collections.abc import Callable

from wye.core.clock import WallClock
from wye.storage.broker import Broker
from wye.storage.connection import Script

Handler = Callable[[str, int], None]
"""Does a job, given its id and a number: for a match, its ply."""

_ENQUEUE = Script(__file__, "enqueue")
_KEPT_SECONDS = 3600
_MAX_WAKE_UPS = 64


class FairQueues:
    """One queue for each role of worker that has one."""

    def __init__(self, broker: Broker, clock: WallClock) -> None:
        self._broker, self._client, self._clock = broker, broker.client, clock
        self._handlers: dict[str, Handler] = {}

    def handle(self, kind: str, handler: Handler) -> None:
        self._handlers[kind] = handler

    def add(self, role: str, kind: str, match_id: str, ply: int, *, owner: str, cost_ms: int) -> None:
        """Queue a job. Each owner gets an equal share of the workers, by the cost that their jobs state."""
        keys = [_key(role, name) for name in ("jobs", "progress", f"owner:{owner}")]
        _ENQUEUE.run(self._client, keys, [f"{kind}:{match_id}:{ply}", cost_ms, _KEPT_SECONDS])

    def run_next(self, role: str) -> None:
        """Take the first job, if there is one, and do it."""
        for job, due in self._client.zpopmin(_key(role, "jobs")):
            progress, note = _key(role, "progress"), {"due": int(due), "at": self._clock.now()}
            pipeline = self._client.pipeline(transaction=False)
            pipeline.hset(progress, mapping=note).expire(progress, _KEPT_SECONDS).execute()
            kind, match_id, ply = job.decode().split(":")
            self._handlers[kind](match_id, int(ply))

    def length(self, role: str) -> int:
        return int(self._client.zcard(_key(role, "jobs")))

    def wake_ups_needed(self, role: str) -> int:
        """Return how many more tasks Celery's queue should hold, for the jobs that wait."""
        waiting = min(self.length(role), _MAX_WAKE_UPS)
        return waiting and max(0, waiting - self._broker.queue_length(role))

    def seconds_idle(self, role: str) -> float:
        """Return how long ago a worker last took a job."""
        return max(0, self._clock.now() - int(self._client.hget(_key(role, "progress"), "at") or 0)) / 1000


def _key(role: str, name: str) -> str:
    return f"wye:fair:{role}:{name}"
