"""A clock that a test can move."""

from wye.core.clock import WallClock


class ManualClock(WallClock):
    """Runs with the real time until it is stopped, and jumps when it is told to."""

    def __init__(self):
        self._ahead, self._stopped_at = 0, None

    def stop(self):
        self._stopped_at = super().now()

    def advance(self, ms):
        self._ahead += ms

    def now(self):
        return (self._stopped_at or super().now()) + self._ahead

    def monotonic(self):
        return self.now() / 1000

    def sleep(self, seconds):
        self.advance(round(seconds * 1000))

    def store_time(self, ask_store):
        real = ask_store()  # Asked in any case, so that a store that is down still fails.
        return (self._stopped_at or real) + self._ahead
