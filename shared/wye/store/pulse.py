"""The store's time, and the heartbeat whose gaps are the outages that clocks are credited for."""

import logging
import time
from functools import lru_cache

from msgspec import Struct

from wye.domain.timing import Outage
from wye.store.connection import STORE_FAULTS, Script
from wye.store.store import Store

GAP_MS = 1500
"""A longer silence is an outage."""
_BEAT_MS = 400
_OUTAGES_KEPT = 256
_BEAT = Script("beat")

logger = logging.getLogger(__name__)


class Moment(Struct, frozen=True):
    now: int
    outages: tuple[Outage, ...]


class _Reading(Struct, frozen=True):
    offset: float
    beat: int
    outages: tuple[Outage, ...]


class Pulse:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._readings: dict[int, _Reading] = {}
        self._ahead_ms = store.now() - time.time() * 1000

    def estimate(self) -> int:
        """The store's time without asking it, for display only."""
        return int(time.time() * 1000 + self._ahead_ms)

    def serving(self, partition: int) -> Moment:
        """The time for a player's command, which itself shows that the service is up."""
        reading = self._readings.get(partition)
        # No outage can be recorded within GAP_MS of a beat, so a reading that fresh knows them all.
        if reading is None or _monotonic() + reading.offset - reading.beat >= GAP_MS:
            self._beat([partition])
            reading = self._readings[partition]
        return Moment(int(_monotonic() + reading.offset), reading.outages)

    def last_beat(self, partition: int) -> Moment:
        """The latest time at which the service was known to be up. No flag may fall after it."""
        beat, outages = self._store.client.hmget(self._store.key(partition, "pulse"), "beat", "outages")
        return Moment(int(beat or 0), _parse(outages or b""))

    def observing(self, partition: int) -> Moment:
        """The time for an AI or an operator, who may act while players cannot."""
        last, now = self.last_beat(partition), self._store.now()
        going_on = ((last.now, now),) if last.now and now - last.now > GAP_MS else ()
        return Moment(now, last.outages + going_on)

    def beat_for_ever(self) -> None:
        while True:
            for group in self._store.groups:
                try:
                    self._beat(group)
                except STORE_FAULTS as fault:
                    logger.debug("no heartbeat: %s", fault)
            time.sleep(_BEAT_MS / 1000)

    def _beat(self, partitions: list[int]) -> None:
        keys = [self._store.key(partition, "pulse") for partition in partitions]
        now, *pulses = _BEAT.run(self._store.client, keys, [GAP_MS, _BEAT_MS // 2, _OUTAGES_KEPT])
        offset = now - _monotonic()
        for partition, (beat, outages) in zip(partitions, pulses, strict=True):
            self._readings[partition] = _Reading(offset, beat, _parse(outages))


def _monotonic() -> float:
    return time.monotonic() * 1000


@lru_cache(maxsize=64)
def _parse(outages: bytes) -> tuple[Outage, ...]:
    return tuple((int(start), int(end)) for start, end in (one.split(b"-") for one in outages.split()))
