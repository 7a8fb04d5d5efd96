"""The lifecycle feed: one entry for each command that reaches a milestone, kept until all have read it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wye.matches.store.keys import FAILURES, FEED, OUTBOX, SET_ASIDE
from wye.storage.connection import STORE_FAULTS
from wye.storage.consumer_group import ConsumerGroup, Delivery
from wye.storage.store import META, Store

_FAILURES_SECONDS = 86_400


class FeedEntry(NamedTuple):
    partition: int
    id: str
    match: str
    milestones: list[str]


class Feed:
    def __init__(self, store: Store) -> None:
        self._store = store
        if not store.client.hexists(META, FEED):
            with contextlib.suppress(
                *STORE_FAULTS
            ):  # A full store must still open. The next start tries again.
                self._adopt_outbox()

    def take(self, consumer: str, partitions: Sequence[int], block_ms: int | None) -> list[FeedEntry]:
        """Take the entries that a consumer has not seen, from partitions that share a node."""
        return list(map(_entry, self._group(consumer).read(partitions, block_ms)))

    def take_overdue(self, consumer: str, partition: int, idle_ms: int) -> list[FeedEntry]:
        return list(map(_entry, self._group(consumer).claim_overdue(partition, idle_ms)))

    def acknowledge(self, consumer: str, entries: Iterable[FeedEntry]) -> None:
        self._group(consumer).acknowledge((entry.partition, entry.id) for entry in entries)

    def is_empty(self, partition: int) -> bool:
        return not self._store.client.xlen(self._store.key(partition, FEED))

    def trim(self, consumers: Sequence[str], partition: int) -> None:
        """Remove the entries that all of these consumers have acknowledged."""
        first = self._first_unfinished(consumers, partition)
        self._store.client.xtrim(self._store.key(partition, FEED), minid=first, approximate=False)

    def holds(self, consumer: str, match_id: str) -> bool:
        """Return whether a consumer may have yet to act on a match."""
        partition = self._store.partition_of(match_id)
        if self.is_empty(partition):
            return False
        first = self._first_unfinished([consumer], partition)
        entries = self._store.scan_stream(self._store.key(partition, FEED), first)
        return any(fields[b"m"] == match_id.encode() for _, fields in entries)

    def oldest(self) -> int | None:
        """Return when the oldest entry that is still in the feed was stored."""
        return self._store.oldest_entry(FEED)

    def count_failure(self, consumer: str, entry: FeedEntry) -> int:
        """Note that a consumer failed on an entry, and return how often it has."""
        key = f"{self._store.key(entry.partition, FAILURES)}:{consumer}:{entry.id}"
        count, _ = (
            self._store.client.pipeline(transaction=False).incr(key).expire(key, _FAILURES_SECONDS).execute()
        )
        return int(count)

    def set_aside(self, consumer: str, entry: FeedEntry, cause: str) -> None:
        key = self._store.key(entry.partition, SET_ASIDE)
        self._store.durably(key, "HSET", key, f"{consumer} {entry.match}", cause)
        self.acknowledge(consumer, [entry])

    def entries_set_aside(self) -> Iterator[tuple[str, str, str]]:
        """Yield the consumer, the match and the cause of each."""
        for key in self._set_aside_keys():
            for field, cause in self._store.client.hscan_iter(key):
                consumer, match_id = field.decode().split()
                yield consumer, match_id, cause.decode()

    def count_set_aside(self) -> int:
        return sum(self._store.fast.send([("HLEN", key) for key in self._set_aside_keys()]))

    def clear_set_aside(self, consumer: str, match_id: str) -> None:
        key = self._store.key(self._store.partition_of(match_id), SET_ASIDE)
        self._store.client.hdel(key, f"{consumer} {match_id}")

    def _set_aside_keys(self) -> list[str]:
        return [self._store.key(partition, SET_ASIDE) for partition in range(self._store.partitions)]

    def _first_unfinished(self, consumers: Sequence[str], partition: int) -> str:
        return "{}-{}".format(*min(self._group(name).first_unfinished(partition) for name in consumers))

    def _group(self, consumer: str) -> ConsumerGroup:
        return ConsumerGroup(self._store, FEED, consumer)

    def _adopt_outbox(self) -> None:
        """Give the feed the work that a release without one left in its outbox. It can be repeated."""
        store = self._store
        for partition in range(store.partitions):
            for _, fields in store.scan_stream(store.key(partition, OUTBOX)):
                if fields[b"l"] == b"1":
                    store.client.xadd(store.key(partition, FEED), {"m": fields[b"m"], "k": "started ended"})
        store.client.hset(META, FEED, 1)


def _entry(delivery: Delivery) -> FeedEntry:
    partition, entry_id, fields = delivery
    return FeedEntry(partition, entry_id, fields[b"m"].decode(), fields[b"k"].decode().split())
