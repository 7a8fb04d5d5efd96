"""Asks again for whatever the log says is owed and overdue. Any number of sweepers may run."""

import logging

from wye.domain.refusals import NotFound
from wye.store.backend import Backend
from wye.store.log import BrokenLog
from wye_worker import thinker
from wye_worker.queues import Send

OVERDUE_MS = 2000
BEHIND_A_QUEUE_MS = 15_000
_BATCH = 50

logger = logging.getLogger(__name__)


def sweep(backend: Backend, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    if notices := backend.outbox.overdue(partition, overdue_ms):
        send("project", notices)
    moment = backend.pulse.last_beat(partition)
    due = backend.schedule.due(partition, moment.now)
    due = [match_id for match_id in due if backend.broker.first_to(f"settle:{match_id}", overdue_ms or 1)]
    if moment.outages:
        due += backend.schedule.hit_by(partition, moment.outages[-1][1])
    for start in range(0, len(due), _BATCH):
        send("settle", due[start : start + _BATCH])
    owed = _forgotten(backend, partition, overdue_ms)
    for match_id, result in zip(owed, backend.log.catch_up_all(owed), strict=True):
        if isinstance(result, Exception) or not result[0].ai_to_act:
            settle(backend, send, [match_id])
        else:
            thinker.wake(backend, send, result[0])


def _forgotten(backend: Backend, partition: int, overdue_ms: int) -> list[str]:
    """Matches whose AI should be woken again."""
    now = backend.pulse.estimate()
    owed = backend.schedule.owed(partition, now - overdue_ms)
    if not owed or not backend.broker.queued("think"):
        return owed
    # A move is now most likely late because of the queue. But one that never empties must not hide a loss.
    owed = backend.schedule.owed(partition, now - BEHIND_A_QUEUE_MS)
    return owed if owed and backend.broker.first_to(f"owed:{partition}", BEHIND_A_QUEUE_MS) else []


def settle(backend: Backend, send: Send, match_ids: list[str]) -> None:
    """Give back lost time and let flags fall."""
    for match_id in match_ids:
        try:
            backend.log.reschedule(match_id, backend.matches.settle(match_id))
        except NotFound:
            backend.log.reschedule(match_id, None)
        except BrokenLog as error:
            logger.error("a match cannot be settled: %s", error)
