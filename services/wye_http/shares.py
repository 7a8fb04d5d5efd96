"""Sharing one process's time among those who send it requests. They are made to wait, and seldom refused."""

import contextlib
import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from wsgiref.types import WSGIEnvironment

from werkzeug.wsgi import get_content_length

from wye.core.clock import WallClock
from wye.core.offload import Payer
from wye.core.refusals import TooMany
from wye.core.settings import Settings
from wye_http.endpoint import Endpoint

_LOOP_SHARE, _LOOP_BURST_SECONDS = 0.25, 0.02
_REQUEST_SECONDS, _BYTES_A_SECOND = 0.001, 25_000_000
"""What a request is taken to cost the loop. With the share, that lets 250 a second through."""
_MAX_DELAY_SECONDS = 5
_MAX_REMEMBERED = 10_000


class Pacer:
    """Gives each key a share of the time, after a first burst."""

    def __init__(self, clock: WallClock, share: float, burst_seconds: float) -> None:
        self._clock, self._share, self._burst = clock, share, burst_seconds / share
        self._ready_at: dict[Hashable, float] = {}

    def delay(self, key: Hashable) -> float:
        """Return how many seconds the key's next piece of work should wait."""
        return max(0, self._ready_at.get(key, 0) - self._clock.monotonic())

    def charge(self, key: Hashable, seconds: float) -> None:
        rested = self._clock.monotonic() - self._burst
        if len(self._ready_at) > _MAX_REMEMBERED:
            self._ready_at = {one: at for one, at in self._ready_at.items() if at > rested}
        self._ready_at[key] = max(self._ready_at.get(key, rested), rested) + seconds / self._share


class Turns:
    """Lets each key do so many things at a time. The others wait in the order in which they came."""

    def __init__(self, at_once: int, patience_seconds: float) -> None:
        self._at_once, self._patience = at_once, patience_seconds
        self._gates: dict[Hashable, threading.Semaphore] = {}
        self._users: Counter[Hashable] = Counter()

    @contextlib.contextmanager
    def take(self, key: Hashable) -> Iterator[None]:
        """Wait for a turn. Raises `TooMany` if none comes."""
        gate = self._gates.get(key) or self._gates.setdefault(key, threading.Semaphore(self._at_once))
        self._users[key] += 1
        try:
            if not gate.acquire(timeout=self._patience):
                raise too_busy()
            try:
                yield
            finally:
                gate.release()
        finally:
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._gates[key]


class LoopShares:
    """Spaces each payer's requests out, so that many at once cannot fill the loop that serves moves."""

    def __init__(self, clock: WallClock, settings: Settings) -> None:
        self._clock, self._enabled = clock, settings.rate_limits
        self._pacer = Pacer(clock, _LOOP_SHARE * settings.rate_limit_scale, _LOOP_BURST_SECONDS)

    def wait_for_turn(self, who: Payer, endpoint: Endpoint, environ: WSGIEnvironment) -> None:
        """Wait until a request may go on. Raises `TooMany` if that would take too long."""
        if not self._enabled:
            return
        # Commands have a lane of their own, so that nothing a player reads or uploads delays their moves.
        lane = who.name, endpoint.quick and endpoint.method != "GET", endpoint.path.startswith("/v1/")
        if (delay := self._pacer.delay(lane)) > _MAX_DELAY_SECONDS:
            raise too_busy()
        size = endpoint.max_bytes if "HTTP_TRANSFER_ENCODING" in environ else get_content_length(environ) or 0
        self._pacer.charge(lane, _REQUEST_SECONDS + min(size, endpoint.max_bytes) / _BYTES_A_SECOND)
        if delay:
            self._clock.sleep(delay)


def too_busy() -> TooMany:
    return TooMany("rate_limited", "Too many of your requests are waiting. Send fewer at a time.", 5)
