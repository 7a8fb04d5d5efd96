"""The server's time as a bot knows it, since deadlines are in that time and this machine's may be wrong."""

import time


class ServerClock:
    """Runs on from the moments that the server has reported. All times are in milliseconds."""

    def __init__(self, now: int) -> None:
        self.set(now)

    def now(self) -> int:
        return _ticks() + self._offset

    def set(self, now: int) -> None:
        self._offset = now - _ticks()

    def catch_up(self, past: int) -> None:
        """Take note of a moment that has passed on the server."""
        self._offset = max(self._offset, past - _ticks())


def _ticks() -> int:
    return round(time.monotonic() * 1000)
