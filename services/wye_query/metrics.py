"""Prometheus metrics for the whole service. Any query process gives the same answer."""

import contextlib
import itertools
from collections.abc import Iterator

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from wye.settings import ROLES
from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye.store.timings import BUCKETS
from wye_query import health

_HISTOGRAMS = {
    "request": ("Time to answer a request, or to open a stream.", ["route", "status"]),
    "projection": ("Time from a command's append until its views were published.", []),
    "queue_wait": ("Time that a task waited for a worker.", ["queue"]),
    "pairing_wait": ("Time that a ticket waited for its match.", []),
}


def render(backend: Backend) -> bytes:
    return generate_latest(_Collector(backend))


class _Collector:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        for part, read in (("store", self._from_store), ("broker", self._from_broker)):
            metrics: list[Metric] = []
            with contextlib.suppress(*STORE_FAULTS):
                metrics = list(read())
            yield GaugeMetricFamily(f"wye_{part}_up", f"Whether the {part} answers.", bool(metrics))
            yield from metrics

    def _from_store(self) -> Iterator[Metric]:
        lag, owed = health.projection_lag(self._backend), health.oldest_owed(self._backend)
        yield GaugeMetricFamily("wye_projection_lag_seconds", "Age of the oldest unprojected command.", lag)
        yield GaugeMetricFamily("wye_oldest_owed_move_seconds", "Age of the oldest owed AI move.", owed)
        silence = health.heartbeat_age(self._backend)
        yield GaugeMetricFamily("wye_heartbeat_age_seconds", "Time since clocks last ran.", silence)
        used = self._backend.store.memory_used()
        yield GaugeMetricFamily("wye_store_memory_ratio", "The fullest node's share of its maxmemory.", used)

    def _from_broker(self) -> Iterator[Metric]:
        alive = GaugeMetricFamily("wye_worker_up", "Whether a worker has this role.", labels=["queue"])
        queued = GaugeMetricFamily("wye_queue_length", "Tasks that wait for a worker.", labels=["queue"])
        for role in ROLES:
            alive.add_metric([role], self._backend.broker.is_alive(role))
            queued.add_metric([role], self._backend.broker.queued(role))
        yield from (alive, queued)
        totals = self._backend.timings.totals()
        for name, (words, labels) in _HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"wye_{name}_seconds", words, labels=labels)
            for (series, *values), parts in totals.items():
                if series == name:
                    counts = itertools.accumulate(parts.get(str(index), 0) for index in range(len(BUCKETS)))
                    buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
                    histogram.add_metric(values, buckets, parts.get("sum", 0))
            yield histogram
