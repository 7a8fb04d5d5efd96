"""The heartbeat of the whole service. Its gaps are the outages for which clocks are credited."""

import itertools
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from wye.core.clock import MINUTE
from wye.matches.model.timing import Outage
from wye.matches.store.keys import DEADLINES, HEARTBEAT, OUTBOX
from wye.storage.connection import Script
from wye.storage.store import Store

GAP_MS = 1500
"""A longer silence is an outage."""
RETURN_MS = 5000
"""An outage counts for this much longer, since players need time to find that it is over."""
BEAT_MS = 300
_OUTAGES_KEPT = 256
_NEAR_MS, _SAVED_EACH_MS = 360 * MINUTE, 2 * MINUTE
"""Unless a deadline is this near, the heartbeat is written to disk only this often."""
_QUERY_ALIVE = "wye:watched"
_BEAT, _MARK_QUERY = Script(__file__, "beat"), Script(__file__, "query_alive")

Saved = list[dict[bytes, bytes]]
"""Each partition's heartbeat, as a backup holds it."""


class Moment(Struct, frozen=True):
    now: int
    outages: tuple[Outage, ...]


class _Reading(Struct, frozen=True):
    offset: float
    last_beat: Moment


class Heartbeat:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._readings: dict[int, _Reading] = {}

    def last_beat(self, partition: int) -> Moment:
        """Return the latest time at which the service was known to be up. No flag may fall after it."""
        beat, outages = self._store.fast.execute_command("HMGET", self._key(partition), "beat", "outages")
        return Moment(int(beat or 0), _parse(outages or b""))

    def fresh_now(self, partition: int) -> Moment:
        """Read the store's time and the outages, counting one that is still going on for some players."""
        last, now = self.last_beat(partition), self._store.now(self._key(partition))
        self._readings[partition] = _Reading(now - self._monotonic_ms(), last)
        going_on = last.now and now - last.now > GAP_MS
        return Moment(now, _merged([*last.outages, (last.now, now)]) if going_on else last.outages)

    def cached_now(self, partition: int) -> Moment:
        """Return what `fresh_now` would, usually without a round trip."""
        if reading := self._readings.get(partition):
            now = round(self._monotonic_ms() + reading.offset)
            # No outage can be recorded within GAP_MS of a beat, so a reading that fresh knows them all.
            if now - reading.last_beat.now < GAP_MS:
                return Moment(now, reading.last_beat.outages)
        return self.fresh_now(partition)

    def beat(self) -> None:
        """Record that commands are being taken, unless something else that a player needs is down."""
        store = self._store
        # A player's token lies on any node, so one node's outage is that of every match.
        store.require_writable()
        alive_at = store.client.get(_QUERY_ALIVE)
        query_age = max(0, store.now(_QUERY_ALIVE) - int(alive_at)) if alive_at else 0
        for group in store.groups:
            keys = [store.key(one, name) for one in group for name in (HEARTBEAT, OUTBOX, DEADLINES)]
            limits = [GAP_MS, BEAT_MS // 2, _OUTAGES_KEPT, query_age, _NEAR_MS, _SAVED_EACH_MS]
            _BEAT.run(store.client, keys, [store.now(keys[0]), *limits])

    def mark_query_alive(self) -> None:
        _MARK_QUERY.run(self._store.client, [_QUERY_ALIVE], [self._store.now(_QUERY_ALIVE), _SAVED_EACH_MS])

    def save(self) -> Saved:
        return [
            self._store.client.hgetall(self._key(partition)) for partition in range(self._store.partitions)
        ]

    def restore(self, saved: Saved, saved_at: int) -> None:
        """Go back to saved heartbeats, which makes the time since then an outage."""
        for partition, old in zip(range(self._store.partitions), itertools.cycle(saved)):
            fields = {"beat": old.get(b"beat", saved_at), "outages": old.get(b"outages", b"")}
            self._store.client.hset(self._key(partition), mapping=fields)

    def credit_again(self) -> None:
        """Have the sweeper go through every running clock again for the latest outage."""
        for partition in range(self._store.partitions):
            self._store.client.hdel(self._key(partition), "credited")

    def _key(self, partition: int) -> str:
        return self._store.key(partition, HEARTBEAT)

    def _monotonic_ms(self) -> float:
        return self._store.clock.monotonic() * 1000


@lru_cache(maxsize=64)
def _parse(outages: bytes) -> tuple[Outage, ...]:
    gaps = (one.split(b"-") for one in outages.split())
    return _merged((int(start), int(end) + RETURN_MS) for start, end in gaps)


def _merged(outages: Iterable[Outage]) -> tuple[Outage, ...]:
    """Merge outages that overlap, so that no time is given back twice."""
    merged: list[Outage] = []
    for start, end in outages:
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return tuple(merged)
