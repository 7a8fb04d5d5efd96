"""Deadlines and owed AI moves. Each append keeps them true, and the sweeper reads them here."""

from collections.abc import Iterator

from wye.domain.clock import DAY
from wye.store.store import Store

_AT_ONCE = 500
_LONGEST_CLOCK = 15 * DAY


class Schedule:
    def __init__(self, store: Store) -> None:
        self._store = store

    def due(self, partition: int, now: int) -> list[str]:
        return self._up_to(self._store.key(partition, "deadlines"), now)

    def owed(self, partition: int, since: int) -> list[str]:
        """Matches in which an AI has been to act since that time or earlier."""
        return self._up_to(self._store.key(partition, "owed"), since)

    def oldest_owed(self) -> int | None:
        pipeline = self._store.client.pipeline(transaction=False)
        for partition in range(self._store.partitions):
            pipeline.zrange(self._store.key(partition, "owed"), 0, 0, withscores=True)
        return min((int(first[0][1]) for first in pipeline.execute() if first), default=None)

    def hit_by(self, partition: int, outage_end: int) -> Iterator[str]:
        """Matches whose clocks may have run in an outage. Nothing, once all have been gone through."""
        client, pulse = self._store.client, self._store.key(partition, "pulse")
        if int(client.hget(pulse, "credited") or 0) >= outage_end:
            return
        for match_id, deadline in client.zscan_iter(self._store.key(partition, "deadlines"), count=_AT_ONCE):
            if deadline < outage_end + _LONGEST_CLOCK:
                yield match_id.decode()
        client.hset(pulse, "credited", outage_end)

    def _up_to(self, key: str, score: int) -> list[str]:
        return [one.decode() for one in self._store.client.zrangebyscore(key, "-inf", score, 0, _AT_ONCE)]
