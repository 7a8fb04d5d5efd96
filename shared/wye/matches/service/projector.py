"""Turns outbox entries into projections: replay, let other features follow, store and announce."""

import logging
from collections.abc import Sequence

from wye.core.services import Services
from wye.matches.hooks import MatchObserver
from wye.matches.log import CaughtUp, MatchLog
from wye.matches.model.masking import show
from wye.matches.service.ai_seats import AiSeats, AiTurn
from wye.matches.service.queries import MatchQueries
from wye.matches.store.announcements import MatchUpdate
from wye.matches.store.outbox import Outbox, OutboxEntry
from wye.matches.store.views import ViewStore
from wye.storage.store import Store
from wye.storage.timings import Timings

__all__ = ["OutboxEntry", "Projector"]

_EVENTS_IN_UPDATE = 64

logger = logging.getLogger(__name__)


class Projector:
    def __init__(
        self,
        store: Store,
        views: ViewStore,
        log: MatchLog,
        queries: MatchQueries,
        ai: AiSeats,
        timings: Timings,
        services: Services,
    ) -> None:
        self._store, self._outbox, self._views = store, Outbox(store), views
        self._log, self._queries, self._ai, self._timings, self._services = (
            log,
            queries,
            ai,
            timings,
            services,
        )

    def take(self, partitions: Sequence[int], block_ms: int | None = None) -> list[OutboxEntry]:
        """Take a batch of new entries, waiting up to `block_ms` for the first."""
        return self._outbox.take(partitions, block_ms)

    def take_overdue(self, partition: int, overdue_ms: int) -> list[OutboxEntry]:
        """Take back entries that a projector took that long ago and never finished."""
        return self._outbox.take_overdue(partition, overdue_ms)

    def project(self, entries: Sequence[OutboxEntry]) -> list[AiTurn]:
        """Project entries and then remove them. Returns the AI turns that the caller should send for."""
        changes = self._catch_up(list(dict.fromkeys(entry.match for entry in entries)))
        changed_ids = {entry.match for entry in entries if entry.changes_seats_or_status}
        if changed := [match for match, _ in changes if match.id in changed_ids]:
            for observer in self._services.all(MatchObserver):
                observer.before_change_is_announced(changed)
            for match in changed:
                self._queries.prepare_result(match)  # The command that ended it may not have got that far.
        self.publish(changes)
        self._outbox.finish(entries)
        now = self._store.estimate_now()
        for match, _ in changes:
            self._timings.observe("projection", (now - match.at) / 1000)
        return self._ai.claim_turns(match for match, _ in changes)

    def publish(self, changes: Sequence[CaughtUp]) -> None:
        """Store and announce the views of matches that share a node."""
        self._views.publish(
            [
                (
                    match,
                    MatchUpdate(self._queries.project(match), list(map(show, steps[-_EVENTS_IN_UPDATE:]))),
                )
                for match, steps in changes
            ]
        )

    def _catch_up(self, match_ids: list[str]) -> list[CaughtUp]:
        changes = []
        for result in self._log.catch_up_all(match_ids):
            if isinstance(result, Exception):
                logger.error("a match cannot be projected: %s", result)
            else:
                changes.append(result)
        return changes
