"""Reading a stream that has a part in each partition, through a Redis consumer group."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import redis

from wye.storage.fast_connection import Command
from wye.storage.store import Store

_BATCH = 128


class Delivery(NamedTuple):
    partition: int
    id: str
    fields: dict[bytes, bytes]


class ConsumerGroup:
    """Entries are claimed back by age and not by owner, so every process reads under the group's own name."""

    def __init__(self, store: Store, stream: str, name: str) -> None:
        self._store, self._stream, self.name = store, stream, name

    def key(self, partition: int) -> str:
        return self._store.key(partition, self._stream)

    def read(self, partitions: Sequence[int], block_ms: int | None = None) -> list[Delivery]:
        """Take the entries that the group has not seen, from partitions that share a node."""
        keys = {self.key(partition): partition for partition in partitions}
        read = partial(
            self._store.client.xreadgroup, self.name, self.name, dict.fromkeys(keys, ">"), _BATCH, block_ms
        )
        try:
            streams = read()
        except redis.ResponseError:
            self._create(keys)
            streams = read()
        return [
            Delivery(keys[key.decode()], entry.decode(), fields)
            for key, entries in streams or ()
            for entry, fields in entries
        ]

    def claim_overdue(self, partition: int, idle_ms: int) -> list[Delivery]:
        """Take back entries that were handed out at least `idle_ms` ago and never acknowledged."""
        try:
            _, entries, *_ = self._store.client.xautoclaim(
                self.key(partition), self.name, self.name, idle_ms, count=_BATCH
            )
        except redis.ResponseError as error:
            if "NOGROUP" not in str(error):
                raise
            return []
        return [Delivery(partition, entry.decode(), fields) for entry, fields in entries]

    def acknowledge(self, entries: Iterable[tuple[int, str]], *, delete: bool = False) -> None:
        """Mark entries, each given as its partition and id, as done."""
        by_key: dict[str, list[str]] = {}
        for partition, entry in entries:
            by_key.setdefault(self.key(partition), []).append(entry)
        commands: list[Command] = []
        for key, ids in by_key.items():
            # Deleted first: a pending id without its entry is dropped by the next claim.
            commands += [("XDEL", key, *ids)] if delete else []
            commands.append(("XACK", key, self.name, *ids))
        self._store.fast.send(commands)

    def first_unfinished(self, partition: int) -> tuple[int, int]:
        """Return the id before which the group has acknowledged every entry, as its two numbers."""
        client, key = self._store.client, self.key(partition)
        group = next((one for one in client.xinfo_groups(key) if one["name"] == self.name.encode()), None)
        if group is None:
            return 0, 0
        # In this order, an entry that is delivered between the two reads is still covered.
        time, number = map(int, group["last-delivered-id"].split(b"-"))
        pending = client.xpending(key, self.name)["min"]
        oldest_time, oldest_number = map(int, pending.split(b"-")) if pending else (time, number + 1)
        return min((time, number + 1), (oldest_time, oldest_number))

    def _create(self, keys: Iterable[str]) -> None:
        for key in keys:
            try:
                self._store.client.xgroup_create(key, self.name, "0", mkstream=True)
            except redis.ResponseError as error:
                if "BUSYGROUP" not in str(error):
                    raise
