"""The store's time, and the heartbeat whose gaps are the outages that clocks are credited for."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec import Struct

from wye.domain.clock import DAY
from wye.domain.timing import Outage
from wye.store.connection import STORE_FAULTS, Script
from wye.store.store import Store

GAP_MS = 1500
"""A longer silence is an outage."""
RETURN_MS = 5000
"""An outage counts for this much longer, since players need time to find that it is over."""
_BEAT_MS = 300
_OUTAGES_KEPT = 256
_WATCHED, _WATCHED_MS = "wye:watched", 365 * DAY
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
        """As `observing`, but seldom at the cost of a round trip: the time for a player's command."""
        reading = self._readings.get(partition)
        # No outage can be recorded within GAP_MS of a beat, so a reading that fresh knows them all.
        if reading is None or (now := int(_monotonic() + reading.offset)) - reading.beat >= GAP_MS:
            return self.observing(partition)
        return Moment(now, reading.outages)

    def last_beat(self, partition: int) -> Moment:
        """The latest time at which the service was known to be up. No flag may fall after it."""
        beat, outages = self._store.client.hmget(self._store.key(partition, "pulse"), "beat", "outages")
        return Moment(int(beat or 0), _parse(outages or b""))

    def observing(self, partition: int) -> Moment:
        """The time now, with the outage that may be going on: some can act while others cannot."""
        last, now = self.last_beat(partition), self._store.now(self._store.key(partition, "pulse"))
        self._readings[partition] = _Reading(now - _monotonic(), last.now, last.outages)
        going_on = last.now and now - last.now > GAP_MS
        return Moment(now, _joined([*last.outages, (last.now, now)]) if going_on else last.outages)

    def beat(self) -> None:
        """Say that commands are being taken, unless something else that a player needs is down."""
        store = self._store
        # A player's token lies on any node, so one node's outage is that of every match.
        store.require_whole()
        left = store.client.pttl(_WATCHED)
        args = [GAP_MS, _BEAT_MS // 2, _OUTAGES_KEPT, _WATCHED_MS - left if left > 0 else 0]
        for group in store.groups:
            keys = [store.key(partition, name) for partition in group for name in ("pulse", "outbox")]
            _BEAT.run(store.client, keys, args)

    def watch(self) -> None:
        """Say that queries are being answered. The key's age tells when, whatever the nodes' clocks say."""
        self._store.client.set(_WATCHED, 1, px=_WATCHED_MS)


def keep_up(sign_of_life: Callable[[], None]) -> None:
    """Give it again and again, for as long as this process lives."""

    def repeat() -> None:
        while True:
            try:
                sign_of_life()
            except STORE_FAULTS as fault:
                logger.debug("no heartbeat: %s", fault)
            except Exception:
                logger.exception("the heartbeat failed")
            time.sleep(_BEAT_MS / 1000)

    threading.Thread(target=repeat, name="pulse", daemon=True).start()


def _monotonic() -> float:
    return time.monotonic() * 1000


@lru_cache(maxsize=64)
def _parse(outages: bytes) -> tuple[Outage, ...]:
    gaps = (one.split(b"-") for one in outages.split())
    return _joined((int(start), int(end) + RETURN_MS) for start, end in gaps)


def _joined(outages: Iterable[Outage]) -> tuple[Outage, ...]:
    """Those that overlap become one, so that no time is given back twice."""
    joined: list[Outage] = []
    for start, end in outages:
        if joined and start <= joined[-1][1]:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return tuple(joined)
