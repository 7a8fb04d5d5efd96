"""Short-lived notes beside Celery's queues. Losing them costs a repeated task at worst."""

import contextlib
from collections.abc import Iterator, Sequence

from wye.store.connection import STORE_FAULTS, Client

LATER = 9
"""The priority of tasks that wait for all others in their queue."""
PRESENCE_MS = 60_000
_ALIVE_MS = 10_000


class Broker:
    def __init__(self, client: Client) -> None:
        self.client = client

    def first_to(self, job: str, within_ms: int) -> bool:
        """True for one caller in each such period, so that many processes do not ask for the same work."""
        return bool(self.client.set(f"wye:asked:{job}", 1, px=within_ms, nx=True))

    @contextlib.contextmanager
    def attempt(self, job: str) -> Iterator[int]:
        """Gives this attempt's number. Only those count that did not get to the end."""
        key = f"wye:attempts:{job}"
        number, _ = self.client.pipeline(transaction=False).incr(key).expire(key, 120).execute()
        yield int(number)
        with contextlib.suppress(*STORE_FAULTS):
            self.client.delete(key)

    def report_alive(self, role: str) -> None:
        self.client.set(f"wye:alive:{role}", 1, px=_ALIVE_MS)

    def queued(self, role: str) -> int:
        return sum(self.client.pipeline(transaction=False).llen(role).llen(f"{role}:{LATER}").execute())

    def is_alive(self, role: str) -> bool:
        return bool(self.client.exists(f"wye:alive:{role}"))

    def report_present(self, player: str) -> None:
        with contextlib.suppress(*STORE_FAULTS):
            self.client.set(f"wye:present:{player}", 1, px=PRESENCE_MS)

    def remember_since(self, now: int) -> None:
        self.client.set("wye:present", now, nx=True)

    def absent(self, players: Sequence[str], now: int) -> set[str]:
        """Those who have not been seen for a while. Nobody, while the broker's own memory is shorter."""
        since, *seen = self.client.mget("wye:present", *(f"wye:present:{player}" for player in players))
        if now - int(since or now) < PRESENCE_MS:
            return set()
        return {player for player, present in zip(players, seen, strict=True) if not present}
