"""Finds the deadlines that have come and the AI moves that are late. Any number of workers may do so."""

import logging
from collections.abc import Iterable

from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.service.ai_seats import AiSeats
from wye.matches.service.executor import Executor
from wye.matches.store.heartbeat import Heartbeat
from wye.matches.store.schedule import Schedule
from wye.storage.broker import BEHIND_A_QUEUE_MS, Broker
from wye.storage.fair_queue import FairQueues
from wye.storage.store import Store

logger = logging.getLogger(__name__)


class Deadlines:
    def __init__(
        self, store: Store, log: MatchLog, executor: Executor, ai: AiSeats, broker: Broker, queues: FairQueues
    ) -> None:
        self._queues = queues
        self._store, self._schedule, self._heartbeat = store, Schedule(store), Heartbeat(store)
        self._log, self._executor, self._ai, self._broker = log, executor, ai, broker

    def claim_due(self, partition: int, again_after_ms: int) -> list[str]:
        """Return the matches that need `enforce`, except those that were returned a moment ago."""
        moment = self._heartbeat.last_beat(partition)
        due = self._schedule.due(partition, moment.now)
        due = [match_id for match_id in due if self._broker.try_lock(f"due:{match_id}", again_after_ms or 1)]
        if moment.outages:
            due += self._schedule.hit_by(partition, moment.outages[-1][1])
        return due

    def enforce(self, match_ids: Iterable[str]) -> None:
        """Give back the time that outages took, and let flags fall."""
        for match_id in match_ids:
            try:
                self._schedule.set(match_id, self._executor.pass_time(match_id))
            except UnknownMatch:
                self._schedule.set(match_id, None)
            except BrokenLog as error:
                logger.error("a match's deadline cannot be enforced: %s", error)

    def queue_late_ai_turns(self, partition: int, overdue_ms: int) -> None:
        """Queue again the AI turns that seem to have been lost."""
        late, matches = self._late_ai_moves(partition, overdue_ms), []
        for match_id, result in zip(late, self._log.catch_up_all(late), strict=True):
            if isinstance(result, Exception) or not result[0].ai_to_act:
                self.enforce([match_id])  # This corrects its entry in the schedule.
            else:
                matches.append(result[0])
        self._ai.queue_turns(matches)

    def _late_ai_moves(self, partition: int, overdue_ms: int) -> list[str]:
        now = self._store.estimate_now()
        late = self._schedule.pending_ai_moves(partition, now - overdue_ms)
        if not late or not self._queues.length("think"):
            return late
        # The queue is the likely cause of the delay, but one that never empties must not hide a lost task.
        late = self._schedule.pending_ai_moves(partition, now - BEHIND_A_QUEUE_MS)
        return late if late and self._broker.try_lock(f"late-ai:{partition}", BEHIND_A_QUEUE_MS) else []
