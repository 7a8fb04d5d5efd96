"""Rate limits, counted on the broker. While it is down nothing is refused, since play matters more."""

import math
import time
from functools import cached_property

from limits import parse
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter

from wye.core.clock import WallClock
from wye.core.refusals import TooMany
from wye.storage.connection import STORE_FAULTS, Client

_PAUSE_SECONDS = 2
"""How long the broker is left alone after it has failed."""


class RateLimit:
    def __init__(self, what: str, *, each: str | None = None, address: str | None = None) -> None:
        """Limit `what`, a plural noun, for `each` player and for each `address`, as in "60/hour"."""
        self.what = what
        self.each = parse(each) if each else None
        self.address = parse(address) if address else None


class RateLimiter:
    def __init__(self, broker: Client, clock: WallClock, enabled: bool) -> None:
        self._broker, self._clock, self.enabled = broker, clock, enabled
        self._paused_until = 0.0

    def hit(self, limit: RateLimit, who: str | None, address: str, cost: int = 1) -> None:
        """Count a use by a player from an address. Raises `TooMany` once either is past the limit."""
        if not (self.enabled and cost) or self._clock.monotonic() < self._paused_until:
            return
        try:
            for rate, whose, key in ((limit.each, "", who), (limit.address, " from your address", address)):
                if rate and key and not self._windows.hit(rate, limit.what, whose, key, cost=cost):
                    # The library dates its windows by the machine's clock.
                    reset = self._windows.get_window_stats(rate, limit.what, whose, key).reset_time
                    wait = max(1, math.ceil(reset - time.time()))
                    detail = f"Too many {limit.what}{whose}: the limit is {rate}. Wait {wait} s."
                    raise TooMany("rate_limited", detail, wait)
        except STORE_FAULTS:
            self._paused_until = self._clock.monotonic() + _PAUSE_SECONDS

    @cached_property
    def _windows(self) -> FixedWindowRateLimiter:
        pool = self._broker.connection_pool
        return FixedWindowRateLimiter(RedisStorage("redis://", connection_pool=pool, key_prefix="wye:limit"))
