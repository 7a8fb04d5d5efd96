"""Short-lived notes beside Celery's queues. Losing them costs a repeated task at worst."""

from wye.store.connection import Client

_ALIVE_MS = 10_000


class Broker:
    def __init__(self, client: Client) -> None:
        self.client = client

    def first_to(self, job: str, within_ms: int) -> bool:
        """True for one caller in each such period, so that many processes do not ask for the same work."""
        return bool(self.client.set(f"wye:asked:{job}", 1, px=within_ms, nx=True))

    def count_attempt(self, job: str) -> int:
        key = f"wye:attempts:{job}"
        attempts, _ = self.client.pipeline(transaction=False).incr(key).expire(key, 120).execute()
        return int(attempts)

    def report_alive(self, role: str) -> None:
        self.client.set(f"wye:alive:{role}", 1, px=_ALIVE_MS)

    def queued(self, role: str) -> int:
        return int(self.client.llen(role))

    def is_alive(self, role: str) -> bool:
        return bool(self.client.exists(f"wye:alive:{role}"))
