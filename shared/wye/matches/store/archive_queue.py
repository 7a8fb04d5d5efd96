"""The matches that the archiver has yet to deal with, each with the time at which it is due."""

from collections.abc import Iterable, Sequence

from wye.matches.model.view import View
from wye.matches.store.codec import check_of
from wye.matches.store.keys import ARCHIVED, TO_ARCHIVE, log_key, partition_keys
from wye.storage.connection import Script
from wye.storage.store import META, Store

AT_ONCE = 0
"""A time that puts a match ahead of any backlog."""
_FILLED = "archive_queued"
"""A field of `META`, there once the matches from before the archive have been queued."""
_EVICT, _REQUEUE = Script(__file__, "evict"), Script(__file__, "requeue")


class ArchiveQueue:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def is_filled(self) -> bool:
        return bool(self._store.client.hexists(META, _FILLED))

    def mark_filled(self) -> None:
        self._store.client.hset(META, _FILLED, 1)

    def add(self, match_ids: Iterable[str], due: int) -> None:
        """Queue matches. One that is due earlier already stays so."""
        self._store.all_durably([("ZADD", self._key(one), "LT", due, one) for one in match_ids])

    def remove(self, match_ids: Iterable[str]) -> None:
        self._store.fast.send([("ZREM", self._key(one), one) for one in match_ids])

    def holds(self, match_id: str) -> bool:
        return self._store.client.zscore(self._key(match_id), match_id) is not None

    def due(self, now: int, limit: int) -> list[str]:
        """Return about `limit` matches that are due, the earliest of each partition."""
        share = -(-limit // self._store.partitions)
        reads = [("ZRANGEBYSCORE", key, "-inf", now, "LIMIT", 0, share) for key in self._keys()]
        return [one.decode() for found in self._store.fast.send(reads) for one in found]

    def count_due(self, now: int) -> int:
        return sum(self._store.fast.send([("ZCOUNT", key, "-inf", now) for key in self._keys()]))

    def evict(self, views: Sequence[View]) -> list[str]:
        """Delete the logs that still end as these views do from the store, and return their ids."""
        calls = [
            (
                [
                    log_key(self._store, view.id),
                    self._store.match_key(view.id, "view"),
                    self._store.match_key(view.id, "snapshot"),
                    *partition_keys(self._store, view.id, ARCHIVED),
                ],
                [view.id, view.version, check_of(view.head)],
            )
            for view in views
        ]
        return [view.id for view, done in zip(views, self._store.run_all(_EVICT, calls), strict=True) if done]

    def requeue(self, changes: Sequence[tuple[View, int | None]]) -> None:
        """Give each match a new time, or with None remove it, unless its log has grown since its view."""
        calls = [
            ([log_key(self._store, view.id), self._key(view.id)], [view.id, view.version, due or ""])
            for view, due in changes
        ]
        self._store.run_all(_REQUEUE, calls)

    def _key(self, match_id: str) -> str:
        return partition_keys(self._store, match_id, TO_ARCHIVE)[0]

    def _keys(self) -> list[str]:
        return [self._store.key(partition, TO_ARCHIVE) for partition in range(self._store.partitions)]
