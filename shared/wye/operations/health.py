"""Whether a match can be played, judged by what is getting done and not only by who is alive."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable

from wye.matches.store.feed import Feed
from wye.matches.store.heartbeat import BEAT_MS, Heartbeat
from wye.matches.store.outbox import Outbox
from wye.matches.store.schedule import Schedule
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.fair_queue import FairQueues
from wye.storage.store import META, BecameUnfit, Store

_MAX_WAIT_SECONDS = 30
_MAX_SILENCE_SECONDS = 5
_NEEDED_FOR_PLAY = ("project", "tend", "think")

logger = logging.getLogger(__name__)


class HealthService:
    def __init__(self, store: Store, broker: Broker, queues: FairQueues) -> None:
        self._queues = queues
        self._store, self._broker, self.heartbeat = store, broker, Heartbeat(store)
        self._outbox, self._schedule, self._feed = Outbox(store), Schedule(store), Feed(store)

    def troubles(self) -> list[str]:
        """Say in a sentence each what keeps a match from being played."""
        found = []
        try:
            self._store.require_fit(META)
        except BecameUnfit as fault:
            found.append(str(fault))
        if self.heartbeat_age() > _MAX_SILENCE_SECONDS:
            found.append("Clocks are stopped: the command service, a projector or part of the store is down.")
        try:
            found += [
                f"No `{role}` worker is running."
                for role in _NEEDED_FOR_PLAY
                if not self._broker.is_alive(role)
            ]
        except STORE_FAULTS:
            found.append("The broker cannot be reached.")
        if (lag := self.projection_lag()) > _MAX_WAIT_SECONDS:
            found.append(f"A command has waited {lag:.0f} s to be projected.")
        if (wait := self.ai_lag()) > _MAX_WAIT_SECONDS:
            found.append(f"The AI has been to act for {wait:.0f} s, and has not moved.")
        return found

    def estimate_now(self) -> int:
        return self._store.estimate_now()

    def has_beaten_since(self, then: int) -> bool:
        return self.heartbeat.last_beat(0).now > then

    def heartbeat_age(self) -> float:
        return self._seconds_since(self.heartbeat.last_beat(0).now)

    def projection_lag(self) -> float:
        return self._seconds_since(self._outbox.oldest())

    def ai_lag(self) -> float:
        """Return how long the AI has owed a move without taking any job. One player's backlog is no lag."""
        wait = self._seconds_since(self._schedule.oldest_pending_ai_move())
        with contextlib.suppress(*STORE_FAULTS):
            wait = wait and min(wait, self._queues.seconds_idle("think"))
        return wait

    def queue_length(self, role: str) -> int:
        return max(self._broker.queue_length(role), self._queues.length(role))

    def feed_lag(self) -> float:
        return self._seconds_since(self._feed.oldest())

    def count_set_aside(self) -> int:
        return self._feed.count_set_aside()

    def report_worker_alive(self, role: str) -> None:
        self._broker.report_alive(role)

    def keep_reporting_commands_alive(self) -> None:
        _keep_calling(self.heartbeat.beat)

    def keep_reporting_queries_alive(self) -> None:
        _keep_calling(self.heartbeat.mark_query_alive)

    def _seconds_since(self, then: int | None) -> float:
        return 0 if then is None else max(0, self._store.now() - then) / 1000


def notes(compiled: dict[str, bool]) -> list[str]:
    """Say what the operator should know about this installation."""
    if all(compiled.values()):
        return []
    return [
        "The AI runs uncompiled, so it is slow and its upper levels are weak. "
        "Install a C compiler and Python's headers, then install Wye again."
    ]


def _keep_calling(sign_of_life: Callable[[], None]) -> None:
    """Call a function several times a second in a thread, for as long as this process lives."""

    def repeat() -> None:
        while True:
            try:
                sign_of_life()
            except STORE_FAULTS as fault:
                logger.debug("no heartbeat: %s", fault)
            except Exception:
                logger.exception("the heartbeat failed")
            time.sleep(BEAT_MS / 1000)

    threading.Thread(target=repeat, name="heartbeat", daemon=True).start()
