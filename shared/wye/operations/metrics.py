"""Prometheus metrics for the whole service. Any query process gives the same answer."""

import contextlib
import itertools
from collections.abc import Iterator

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from wye.core.settings import ROLES
from wye.matches.service.archiver import Archiver
from wye.operations.health import HealthService
from wye.operations.status import StatusService
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store
from wye.storage.timings import BUCKETS, Timings

_HISTOGRAMS = {
    "request": ("Time to answer a request, or to open a stream.", ["route", "status"]),
    "projection": ("Time from a command's append until its views were published.", []),
    "queue_wait": ("Time that a task waited for a worker.", ["queue"]),
    "pairing_wait": ("Time that a ticket waited for its match.", []),
}


class MetricsService:
    def __init__(
        self,
        store: Store,
        broker: Broker,
        timings: Timings,
        health: HealthService,
        archive: Archive,
        archiver: Archiver,
        status: StatusService,
    ) -> None:
        self._archive, self._archiver, self._status = archive, archiver, status
        self._store, self._broker, self._timings, self._health = store, broker, timings, health

    def render(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        if self._archive.exists:
            yield GaugeMetricFamily("wye_archive_up", "Whether the archive answers.", self._archive.answers())
        if disk := self._status.disk():
            yield GaugeMetricFamily("wye_disk_free_bytes", "Room left beside the data.", disk.free)
            yield GaugeMetricFamily("wye_disk_low", "Whether that disk is nearly full.", disk.is_low)
        for part, read in (("store", self._from_store), ("broker", self._from_broker)):
            metrics: list[Metric] = []
            with contextlib.suppress(*STORE_FAULTS):
                metrics = list(read())
            yield GaugeMetricFamily(f"wye_{part}_up", f"Whether the {part} answers.", bool(metrics))
            yield from metrics

    def _from_store(self) -> Iterator[Metric]:
        lag, wait = self._health.projection_lag(), self._health.ai_lag()
        yield GaugeMetricFamily("wye_projection_lag_seconds", "Age of the oldest unprojected command.", lag)
        yield GaugeMetricFamily(
            "wye_oldest_owed_move_seconds", "Longest wait for an AI move, while it makes no other.", wait
        )
        silence = self._health.heartbeat_age()
        yield GaugeMetricFamily("wye_heartbeat_age_seconds", "Time since clocks last ran.", silence)
        used = self._store.memory_used()
        yield GaugeMetricFamily("wye_store_memory_ratio", "The fullest node's share of its maxmemory.", used)
        behind, aside = self._health.feed_lag(), self._health.count_set_aside()
        yield GaugeMetricFamily("wye_feed_lag_seconds", "Age of the oldest unfinished feed entry.", behind)
        yield GaugeMetricFamily("wye_feed_set_aside", "Feed entries on which a consumer kept failing.", aside)
        due = self._archiver.backlog()
        yield GaugeMetricFamily("wye_archive_backlog", "Matches that are due to be archived.", due)
        yield GaugeMetricFamily(
            "wye_keys_usable", "Whether the key file can be used.", not self._status.key_fault()
        )
        if at := self._status.backup_at():
            age = max(0, self._store.now() - at) / 1000
            yield GaugeMetricFamily("wye_backup_age_seconds", "Time since the last good backup.", age)

    def _from_broker(self) -> Iterator[Metric]:
        alive = GaugeMetricFamily("wye_worker_up", "Whether a worker has this role.", labels=["queue"])
        queued = GaugeMetricFamily("wye_queue_length", "Tasks that wait for a worker.", labels=["queue"])
        for role in ROLES:
            alive.add_metric([role], self._broker.is_alive(role))
            queued.add_metric([role], self._health.queue_length(role))
        yield from (alive, queued)
        totals = self._timings.totals()
        for name, (words, labels) in _HISTOGRAMS.items():
            histogram = HistogramMetricFamily(f"wye_{name}_seconds", words, labels=labels)
            for (series, *values), parts in totals.items():
                if series == name:
                    counts = itertools.accumulate(parts.get(str(index), 0) for index in range(len(BUCKETS)))
                    buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
                    histogram.add_metric(values, buckets, parts.get("sum", 0))
            yield histogram
