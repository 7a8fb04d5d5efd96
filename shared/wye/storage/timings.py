"""Histograms of how long things take, added up on the broker so that they cover every process."""

import bisect
import contextlib
import threading
import time
from collections import defaultdict

from wye.storage.connection import STORE_FAULTS, Client

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, float("inf"))
"""Upper bounds in seconds."""
_KEY = "wye:timings"
_FLUSH_SECONDS = 1


class Timings:
    def __init__(self, broker: Client) -> None:
        self._broker = broker
        self._pending: defaultdict[str, float] = defaultdict(float)
        self._lock = threading.Lock()
        self._flusher: threading.Thread | None = None

    def observe(self, name: str, seconds: float, *labels: str) -> None:
        series = " ".join((name, *labels))
        with self._lock:
            self._pending[f"{series} {bisect.bisect_left(BUCKETS, seconds)}"] += 1
            self._pending[f"{series} sum"] += max(seconds, 0)
            if self._flusher is None:
                self._flusher = threading.Thread(target=self._flush_soon, daemon=True)
                self._flusher.start()

    def totals(self) -> dict[tuple[str, ...], dict[str, float]]:
        """Return each series, keyed by its name and labels, as its `sum` and each bucket's count by index."""
        totals: dict[tuple[str, ...], dict[str, float]] = {}
        for field, value in sorted(self._broker.hgetall(_KEY).items()):
            *series, part = field.decode().split(" ")
            totals.setdefault(tuple(series), {})[part] = float(value)
        return totals

    def _flush_soon(self) -> None:
        time.sleep(_FLUSH_SECONDS)
        with self._lock:
            pending, self._pending, self._flusher = self._pending, defaultdict(float), None
        pipeline = self._broker.pipeline(transaction=False)
        for field, amount in pending.items():
            pipeline.hincrbyfloat(_KEY, field, amount)
        with contextlib.suppress(*STORE_FAULTS):
            pipeline.execute()
