"""The source of time. Services are handed a `WallClock`, so that a test can hand them its own."""

import time
from collections.abc import Callable

SECOND = 1000
MINUTE = 60 * SECOND
DAY = 86_400 * SECOND


class WallClock:
    def now(self) -> int:
        """Return this machine's time, in milliseconds since 1970."""
        return time.time_ns() // 1_000_000

    def monotonic(self) -> float:
        """Return a count of seconds that never goes back."""
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def store_time(self, ask_store: Callable[[], int]) -> int:
        """Return the time by the store's clock, which is the one that dates events."""
        return ask_store()
