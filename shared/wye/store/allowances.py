"""Rate limits, counted on the broker. While it is down nothing is refused, since play matters more."""

import math
import time
from functools import cached_property
from typing import NamedTuple

from limits import RateLimitItem, parse
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter

from wye.domain.refusals import TooMany
from wye.store.connection import STORE_FAULTS, Client

_REST_SECONDS = 2


class Allowance(NamedTuple):
    what: str
    """In the plural, for the refusal."""
    each: RateLimitItem | None
    """For one player, or for one name at one address."""
    address: RateLimitItem | None


def _allow(what: str, each: str | None, address: str | None) -> Allowance:
    return Allowance(what, parse(each) if each else None, parse(address) if address else None)


SIGN_UP = _allow("sign-ups", None, "300/hour")
SIGN_IN = _allow("password attempts", "20/5 minutes", "300/10 minutes")
GUESSES = _allow("password attempts on this account", "200/hour", None)
COMMANDS = _allow("commands", "6000/minute", "30000/minute")
QUERIES = _allow("queries", "12000/minute", "30000/minute")
CREATIONS = _allow("new matches and tickets", "600/10 minutes", "3000/10 minutes")
AI_SEATS = _allow("AI seats", "300/hour", "1500/hour")
HINTS = _allow("hints", "600/hour", "3000/hour")
ANALYSES = _allow("analyses", "60/hour", "300/hour")
IMPORTS = _allow("imports", "1000/hour", "3000/hour")
ARCHIVES = _allow("downloads of all a player's records", "60/hour", "300/hour")


class Allowances:
    def __init__(self, broker: Client, enabled: bool) -> None:
        self._broker, self._enabled = broker, enabled
        self._rest_until = 0.0

    def spend(self, allowance: Allowance, who: str | None, address: str, cost: int = 1) -> None:
        """Raises `TooMany`."""
        if not (self._enabled and cost) or time.monotonic() < self._rest_until:
            return
        try:
            for limit, whose, key in (
                (allowance.each, "", who),
                (allowance.address, " from your address", address),
            ):
                if limit and key and not self._limiter.hit(limit, allowance.what, whose, key, cost=cost):
                    reset = self._limiter.get_window_stats(limit, allowance.what, whose, key).reset_time
                    wait = max(1, math.ceil(reset - time.time()))
                    detail = f"Too many {allowance.what}{whose}: the limit is {limit}. Wait {wait} s."
                    raise TooMany("rate_limited", detail, wait)
        except STORE_FAULTS:
            self._rest_until = time.monotonic() + _REST_SECONDS

    @cached_property
    def _limiter(self) -> FixedWindowRateLimiter:
        pool = self._broker.connection_pool
        return FixedWindowRateLimiter(RedisStorage("redis://", connection_pool=pool, key_prefix="wye:limit"))
