"""The outbox: an entry for each command that is unannounced or wakes the AI, kept until it is projected."""

from collections.abc import Sequence
from typing import NamedTuple

from wye.matches.store.keys import OUTBOX, STALE
from wye.storage.consumer_group import ConsumerGroup, Delivery
from wye.storage.store import Store


class OutboxEntry(NamedTuple):
    partition: int
    id: str
    match: str
    changes_seats_or_status: bool


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store, self._group = store, ConsumerGroup(store, OUTBOX, "relay")

    def take(self, partitions: Sequence[int], block_ms: int | None = None) -> list[OutboxEntry]:
        """Take the entries that no projector has seen, from partitions that share a node."""
        return list(map(_entry, self._group.read(partitions, block_ms)))

    def take_overdue(self, partition: int, idle_ms: int) -> list[OutboxEntry]:
        return list(map(_entry, self._group.claim_overdue(partition, idle_ms)))

    def finish(self, entries: Sequence[OutboxEntry]) -> None:
        self._group.acknowledge(((entry.partition, entry.id) for entry in entries), delete=True)

    def holds(self, match_id: str) -> bool:
        """Return whether one of a match's commands has yet to be projected."""
        key = self._group.key(self._store.partition_of(match_id))
        return any(fields[b"m"] == match_id.encode() for _, fields in self._store.scan_stream(key))

    def matches(self) -> set[str]:
        """Return every match that has a command which has yet to be projected."""
        streams = (self._store.scan_stream(self._group.key(one)) for one in range(self._store.partitions))
        return {fields[b"m"].decode() for stream in streams for _, fields in stream}

    def oldest(self) -> int | None:
        """Return when the oldest command that has yet to be projected was stored."""
        times = (self._store.oldest_entry(OUTBOX), self._store.lowest_score(STALE))
        return min(filter(None, times), default=None)


def _entry(delivery: Delivery) -> OutboxEntry:
    partition, entry_id, fields = delivery
    return OutboxEntry(partition, entry_id, fields[b"m"].decode(), fields[b"l"] == b"1")
