"""Rate limits, counted on the broker. While it is down nothing is refused, since play matters more."""

import math
import time
from functools import cached_property

from limits import RateLimitItem, parse
from limits.storage import RedisStorage

from wye.core.clock import WallClock
from wye.core.refusals import TooMany
from wye.storage.connection import STORE_FAULTS, Client

_PAUSE_SECONDS = 2
"""How long the broker is left alone after it has failed, besides ten times as long as it took to fail."""
_TALLY_SECONDS = 60
_Counter = tuple[str, str, str]
"""What is counted, words for whose it is, and the player or address."""


class RateLimit:
    def __init__(
        self, what: str, *, each: str | None = None, address: str | None = None, batch: int = 1
    ) -> None:
        """Limit `what`, a plural noun, for `each` player and for each `address`, as in "60/hour".

        A process tells the broker of uses only once it has seen `batch` of them, or the limit is near.
        """
        self.what, self.batch = what, batch
        self.each = parse(each) if each else None
        self.address = parse(address) if address else None


class RateLimiter:
    def __init__(self, broker: Client, clock: WallClock, enabled: bool, scale: float = 1) -> None:
        """Make a limiter that allows `scale` times what each limit says."""
        self._broker, self._clock, self.enabled, self.scale = broker, clock, enabled, scale
        self._tallies: dict[_Counter, tuple[int, int]] = {}
        """The uses that the broker last knew of, and those since."""
        self._paused_until = self._tallies_until = 0.0

    def hit(self, limit: RateLimit, who: str | None, address: str, cost: int = 1) -> None:
        """Count a use by a player from an address. Raises `TooMany` once either is past the limit."""
        if cost:
            self._each_counter(limit, who, address, cost)

    def require_room(self, limit: RateLimit, who: str | None, address: str) -> None:
        """Raise `TooMany` if a limit is used up, without counting anything."""
        self._each_counter(limit, who, address, 0)

    def _each_counter(self, limit: RateLimit, who: str | None, address: str, cost: int) -> None:
        if not self.enabled or (now := self._clock.monotonic()) < self._paused_until:
            return
        if now > self._tallies_until:
            self._tallies, self._tallies_until = {}, now + _TALLY_SECONDS
        try:
            for rate, whose, key in ((limit.each, "", who), (limit.address, " from your address", address)):
                if rate and key:
                    self._count(rate, (limit.what, whose, key), cost, limit.batch)
        except STORE_FAULTS:
            failed = self._clock.monotonic()
            self._paused_until = failed + _PAUSE_SECONDS + 10 * (failed - now)

    def _count(self, rate: RateLimitItem, counter: _Counter, cost: int, batch: int) -> None:
        (known, untold), allowed = self._tallies.get(counter, (0, 0)), math.ceil(rate.amount * self.scale)
        if cost and untold + cost < batch and known + untold + cost <= allowed:
            self._tallies[counter] = known, untold + cost
            return
        key = rate.key_for(*counter)
        if batch > 1:  # Before the wait, so that other requests do not tell of the same uses.
            self._tallies[counter] = known + untold + cost, 0
        used = (
            self._storage.incr(key, rate.get_expiry(), untold + cost) if cost else self._storage.get(key) + 1
        )
        if batch > 1:
            self._tallies[counter] = used, self._tallies.get(counter, (0, 0))[1]
        if used > allowed:
            # The library dates its windows by the machine's clock.
            wait = max(1, math.ceil(self._storage.get_expiry(key) - time.time()))
            words = type(rate)(allowed, rate.multiples)
            detail = f"Too many {counter[0]}{counter[1]}: the limit is {words}. Wait {wait} s."
            raise TooMany("rate_limited", detail, wait)

    @cached_property
    def _storage(self) -> RedisStorage:
        return RedisStorage("redis://", connection_pool=self._broker.connection_pool, key_prefix="wye:limit")
