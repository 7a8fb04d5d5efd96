"""Turns stored commands into projections: replay, let other features follow, store and announce."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from wye.core.batches import batches
from wye.core.services import Services
from wye.matches.hooks import MatchObserver
from wye.matches.log import CaughtUp, MatchLog
from wye.matches.model.match import Match
from wye.matches.model.view import Projection
from wye.matches.service.ai_seats import AiSeats
from wye.matches.service.queries import MatchQueries
from wye.matches.store import announcements
from wye.matches.store.outbox import Outbox, OutboxEntry
from wye.matches.store.views import ViewStore
from wye.storage.pubsub import PubSub
from wye.storage.store import Store
from wye.storage.timings import Timings

__all__ = ["OutboxEntry", "Projector"]

_STALE_OF_A_PARTITION, _STALE_AT_ONCE = 256, 8
"""The store serves moves between one batch and the next, so a batch is small."""

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Projector:
    store: Store
    outbox: Outbox
    views: ViewStore
    pubsub: PubSub
    log: MatchLog
    queries: MatchQueries
    ai: AiSeats
    timings: Timings
    services: Services

    def take(self, partitions: Sequence[int], block_ms: int | None = None) -> list[OutboxEntry]:
        """Take a batch of new entries, waiting up to `block_ms` for the first."""
        return self.outbox.take(partitions, block_ms)

    def take_overdue(self, partition: int, overdue_ms: int) -> list[OutboxEntry]:
        """Take back entries that a projector took that long ago and never finished."""
        return self.outbox.take_overdue(partition, overdue_ms)

    def project(self, entries: Sequence[OutboxEntry]) -> int:
        """Project and announce entries, and then remove them. Returns how many AI turns it queued."""
        changes = self._catch_up(list(dict.fromkeys(entry.match for entry in entries)))
        changed_ids = {entry.match for entry in entries if entry.changes_seats_or_status}
        if changed := [match for match, _ in changes if match.id in changed_ids]:
            for observer in self.services.all(MatchObserver):
                observer.before_change_is_announced(changed)
            for match in changed:
                self.queries.prepare_result(match)  # The command that ended it may not have got that far.
        self.publish(changes)
        self.outbox.finish(entries)
        self._observe(changes)
        return self.ai.queue_turns(match for match, _ in changes)

    def refresh_views(self, partitions: Sequence[int]) -> None:
        """Replay the moves that announced themselves, and store one view for however many a match had.

        If this dies half-way, a view stays behind until the next move, and queries make up for it.
        """
        for match_ids in batches(self.views.take_stale(partitions, _STALE_OF_A_PARTITION), _STALE_AT_ONCE):
            self._store(changes := self._catch_up(match_ids))
            self._observe(changes)

    def publish(self, changes: Sequence[CaughtUp]) -> None:
        """Store and announce the views of matches that share a node."""
        messages: list[tuple[str, bytes]] = []
        for (match, projection), (_, steps) in zip(self._store(changes), changes, strict=True):
            update = announcements.encode(projection, steps)
            messages += [(channel, update) for channel in announcements.channels_of(match)]
        self.pubsub.publish(messages)

    def _store(self, changes: Sequence[CaughtUp]) -> list[tuple[Match, Projection]]:
        projected = [(match, self.queries.project(match)) for match, _ in changes]
        self.views.put(projected)
        return projected

    def _observe(self, changes: Sequence[CaughtUp]) -> None:
        now = self.store.estimate_now()
        for match, _ in changes:
            self.timings.observe("projection", (now - match.at) / 1000)

    def _catch_up(self, match_ids: list[str]) -> list[CaughtUp]:
        changes = []
        for result in self.log.catch_up_all(match_ids):
            if isinstance(result, Exception):
                logger.error("a match cannot be projected: %s", result)
            else:
                changes.append(result)
        return changes
