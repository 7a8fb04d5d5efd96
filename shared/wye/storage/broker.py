"""Short-lived locks and counters beside Celery's queues. Losing them costs a repeated task at worst."""

import contextlib
from collections.abc import Iterator

from wye.storage.connection import STORE_FAULTS, Client

BEHIND_A_QUEUE_MS = 15_000
"""How late work must be to be sent again while other work waits in its queue."""
_ALIVE_MS = 10_000


class Broker:
    def __init__(self, client: Client) -> None:
        self.client = client

    def try_lock(self, job: str, lifetime_ms: int) -> bool:
        """Take a lock that expires by itself, so that only one of many processes asks for the same work."""
        return bool(self.client.set(f"wye:asked:{job}", 1, px=lifetime_ms, nx=True))

    @contextlib.contextmanager
    def attempt(self, job: str) -> Iterator[int]:
        """Count an attempt at a job, and give its number. An attempt that completes resets the count."""
        key = f"wye:attempts:{job}"
        number, _ = self.client.pipeline(transaction=False).incr(key).expire(key, 120).execute()
        yield int(number)
        with contextlib.suppress(*STORE_FAULTS):
            self.client.delete(key)

    def report_alive(self, role: str) -> None:
        self.client.set(f"wye:alive:{role}", 1, px=_ALIVE_MS)

    def is_alive(self, role: str) -> bool:
        return bool(self.client.exists(f"wye:alive:{role}"))

    def queue_length(self, role: str) -> int:
        return int(self.client.llen(role))
