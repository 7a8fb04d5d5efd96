"""When each player was last here. It is kept on the broker, which may forget it at any time."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Sequence

from wye.core.batches import batches
from wye.core.clock import MINUTE, SECOND
from wye.core.services import Feature
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store

ONLINE_MS = 30 * SECOND
"""How long after they were last seen a player counts as online."""
_KEPT_MS, _REFRESH_MS, _FLUSH_SECONDS = 60 * MINUTE, 10 * SECOND, 2
_MAX_GAP_MS = 5 * SECOND
_SEEN, _TRACKING = "wye:online", "wye:online:tracking"


class Online(Feature):
    """A request notes its player only in memory, and a thread tells the broker, so that nothing waits."""

    def __init__(self, store: Store, broker: Broker) -> None:
        self._now, self._client = store.estimate_now, broker.client
        self._streams: Counter[str] = Counter()
        self._untold: dict[str, int] = {}
        self._refreshed_at, self._is_running = 0, False
        self._lock, self._flushing = threading.Lock(), threading.Lock()

    def note(self, player_id: str, streams: int = 0) -> None:
        """Note that a player is here. `streams` is 1 for one that they open, and -1 for one that closes."""
        with self._lock:
            self._untold[player_id] = self._now()
            self._streams[player_id] += streams
            if not self._streams[player_id]:
                del self._streams[player_id]
            was_running, self._is_running = self._is_running, True
        if not was_running:
            threading.Thread(target=self._keep_flushing, name="online", daemon=True).start()

    def flush(self) -> None:
        """Tell the broker whom this process has seen."""
        with self._flushing:
            with self._lock:
                seen, self._untold, now = self._untold, {}, self._now()
                if now - self._refreshed_at >= _REFRESH_MS:
                    seen, self._refreshed_at = seen | dict.fromkeys(self._streams, now), now
            for some in batches(seen.items(), 500):
                pipeline = self._client.pipeline(transaction=False)
                pipeline.zadd(_SEEN, dict(some), gt=True).pexpire(_SEEN, _KEPT_MS).execute()

    def keep_track(self) -> None:
        """Note that the broker is still there, and drop those who are long gone. Call it every second."""
        now = self._now()
        self._client.set(_TRACKING, f"{self.tracked_since()} {now}", px=_KEPT_MS)
        self._client.zremrangebyscore(_SEEN, 0, now - _KEPT_MS)

    def tracked_since(self) -> int:
        """Return since when the broker has been up without a break. Nobody's absence is known before that."""
        now = self._now()
        since, latest = map(int, (self._client.get(_TRACKING) or b"0 0").split())
        return since if now - latest <= _MAX_GAP_MS else now

    def last_seen(self, player_ids: Sequence[str]) -> list[int]:
        """Return when each was last here, or 0 if that was not in the last hour."""
        return [int(at or 0) for at in self._client.zmscore(_SEEN, player_ids)] if player_ids else []

    def present(self, limit: int) -> tuple[list[str], int]:
        """Return some of those who are online, and how many more there are."""
        since = self._now() - ONLINE_MS
        some = [one.decode() for one in self._client.zrevrangebyscore(_SEEN, "+inf", since, 0, limit)]
        return some, max(0, self._client.zcount(_SEEN, since, "+inf") - limit)

    def erase(self, player_id: str) -> None:
        with contextlib.suppress(*STORE_FAULTS):
            self._client.zrem(_SEEN, player_id)

    def _keep_flushing(self) -> None:
        while True:
            with contextlib.suppress(*STORE_FAULTS):
                self.flush()
            time.sleep(_FLUSH_SECONDS)
            with self._lock:
                if not (self._untold or self._streams):
                    self._is_running = False
                    return
