"""The outboxes: one entry for each command, kept until a worker has projected it."""

from functools import partial
from typing import Any, NamedTuple

import redis

from wye.store.shortcut import Command
from wye.store.store import Store

_GROUP = "relay"
# Entries are claimed back by age, not by owner, so all relays can share a name and none is left behind.
_CONSUMER = "relay"
_BATCH = 128


class Notice(NamedTuple):
    partition: int
    entry: str
    match: str
    relist: bool
    """Whether the command changed who plays or the status, and so the lists and ratings."""


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store

    def take(self, group: list[int], block_ms: int | None = None) -> list[Notice]:
        """Entries that no relay has seen, from partitions that share a node."""
        keys = {self._key(partition): partition for partition in group}
        read = partial(
            self._store.client.xreadgroup, _GROUP, _CONSUMER, dict.fromkeys(keys, ">"), _BATCH, block_ms
        )
        try:
            streams = read()
        except redis.ResponseError:
            self._make_groups(list(keys))
            streams = read()
        return [_notice(keys[key.decode()], entry) for key, entries in streams or () for entry in entries]

    def overdue(self, partition: int, idle_ms: int) -> list[Notice]:
        """Entries that were handed out long ago and never finished."""
        try:
            claimed = self._store.client.xautoclaim(
                self._key(partition), _GROUP, _CONSUMER, idle_ms, count=_BATCH
            )
        except redis.ResponseError as error:
            if "NOGROUP" not in str(error):
                raise
            return []
        return [_notice(partition, entry) for entry in claimed[1]]

    def finish(self, notices: list[Notice]) -> None:
        entries: dict[int, list[str]] = {}
        for notice in notices:
            entries.setdefault(notice.partition, []).append(notice.entry)
        commands: list[Command] = []
        for partition, ids in entries.items():
            # Deleted first: a pending id without its entry is dropped by the next claim.
            commands += [("XDEL", self._key(partition), *ids), ("XACK", self._key(partition), _GROUP, *ids)]
        self._store.shortcut.send(commands)

    def oldest(self) -> int | None:
        """When the oldest command that is still to be projected was stored."""
        pipeline = self._store.client.pipeline(transaction=False)
        for partition in range(self._store.partitions):
            pipeline.xrange(self._key(partition), count=1)
        return min((int(first[0][0].split(b"-")[0]) for first in pipeline.execute() if first), default=None)

    def _make_groups(self, keys: list[str]) -> None:
        for key in keys:
            try:
                self._store.client.xgroup_create(key, _GROUP, "0", mkstream=True)
            except redis.ResponseError as error:
                if "BUSYGROUP" not in str(error):
                    raise

    def _key(self, partition: int) -> str:
        return self._store.key(partition, "outbox")


def _notice(partition: int, entry: Any) -> Notice:
    entry_id, fields = entry
    return Notice(partition, entry_id.decode(), fields[b"m"].decode(), fields[b"l"] == b"1")
