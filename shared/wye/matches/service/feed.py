"""Delivers the lifecycle feed to its consumers, at least once each."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

from wye.core.batches import batches
from wye.core.refusals import Conflict
from wye.core.services import Feature, Finding, Services
from wye.matches.hooks import FeedConsumer
from wye.matches.log import MatchLog, UnknownMatch
from wye.matches.store.feed import Feed, FeedEntry
from wye.storage.broker import BEHIND_A_QUEUE_MS, Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store

__all__ = ["FeedEntry", "FeedService"]

MAX_FAILURES = 5
"""An entry on which a consumer fails this often is set aside. An outage is not counted as a failure."""
_MATCHES_IN_AN_ACKNOWLEDGEMENT = 32

logger = logging.getLogger(__name__)


class FeedService(Feature):
    def __init__(self, store: Store, broker: Broker, log: MatchLog, services: Services) -> None:
        self._feed, self._broker, self._log, self._services = Feed(store), broker, log, services

    @property
    def consumers(self) -> dict[str, FeedConsumer]:
        return {consumer.consumer_name: consumer for consumer in self._services.all(FeedConsumer)}

    def take(self, name: str, partitions: Sequence[int], block_ms: int | None = None) -> list[FeedEntry]:
        """Take the new entries that a consumer must act on, and acknowledge the others at once."""
        return self._wanted(name, self._feed.take(name, partitions, block_ms))

    def sweep(self, partition: int, overdue_ms: int) -> dict[str, list[FeedEntry]]:
        """Trim a partition's feed, and take back each consumer's entries that are overdue."""
        if self._feed.is_empty(partition):
            return {}
        self._feed.trim(list(self.consumers), partition)
        if self._broker.queue_length("tend"):
            # They are likely to be in that queue, and sending them again would only make it longer.
            if not self._broker.try_lock(f"late-feed:{partition}", BEHIND_A_QUEUE_MS):
                return {}
            overdue_ms = BEHIND_A_QUEUE_MS
        return {
            name: self._wanted(name, self._feed.take_overdue(name, partition, overdue_ms))
            for name in self.consumers
        }

    def deliver(self, name: str, entries: Sequence[FeedEntry]) -> None:
        """Have a consumer act on entries. Each is acknowledged only once its effect is stored."""
        by_match: dict[str, list[FeedEntry]] = {}
        for entry in entries:
            by_match.setdefault(entry.match, []).append(entry)
        consumer = self.consumers[name]
        for some in batches(by_match.values(), _MATCHES_IN_AN_ACKNOWLEDGEMENT):
            self._feed.acknowledge(
                name, [entry for same in some if self._consume(consumer, same) for entry in same]
            )

    def holds(self, consumer: FeedConsumer, match_id: str) -> bool:
        """Return whether a consumer may have yet to act on a match."""
        return self._feed.holds(consumer.consumer_name, match_id)

    def audit(self) -> Iterator[Finding]:
        for name, match_id, cause in self._feed.entries_set_aside():
            yield Finding(f"match {match_id}", f"the feed's consumer `{name}` set it aside after {cause}")

    def finish_rebuild(self, failed: set[str]) -> None:
        """Clear what was set aside, now that a rebuild has caught up on all matches but those in `failed`."""
        for name, match_id, _ in list(self._feed.entries_set_aside()):
            if match_id not in failed:
                self._feed.clear_set_aside(name, match_id)

    def _wanted(self, name: str, entries: list[FeedEntry]) -> list[FeedEntry]:
        consumer = self.consumers[name]
        reached = [(entry, consumer.milestones.intersection(entry.milestones)) for entry in entries]
        turns = consumer.follows_turns_of([entry.match for entry, some in reached if some == {"turn"}])
        wanted, unwanted = list[FeedEntry](), list[FeedEntry]()
        for entry, some in reached:
            (wanted if some - {"turn"} or (some and entry.match in turns) else unwanted).append(entry)
        self._feed.acknowledge(name, unwanted)
        return wanted

    def _consume(self, consumer: FeedConsumer, entries: list[FeedEntry]) -> bool:
        """Act once on all the entries of one match, and return whether that worked."""
        try:
            with contextlib.suppress(UnknownMatch):  # It has been deleted or set aside.
                consumer.consume(self._log.load(entries[0].match))
        except STORE_FAULTS:
            raise
        except Exception as error:
            if not (isinstance(error, Conflict) and error.code == "busy"):
                self._note_failure(consumer.consumer_name, entries, error)
            return False
        return True

    def _note_failure(self, name: str, entries: list[FeedEntry], error: Exception) -> None:
        logger.error("the feed's consumer %s failed", name, exc_info=error)
        for entry in entries:
            if self._feed.count_failure(name, entry) >= MAX_FAILURES:
                self._feed.set_aside(name, entry, f"{type(error).__name__}: {error!s:.200}")
