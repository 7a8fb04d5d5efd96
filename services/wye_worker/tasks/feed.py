"""Delivering the lifecycle feed to every feature that follows it."""

import itertools

from wye.core.services import Services
from wye.matches.service.feed import FeedEntry, FeedService
from wye_worker.jobs import OVERDUE_MS, Send, loop, partition_groups, partitions, task

_BLOCK_MS = 1000
_GATHER_SECONDS = 0.2
"""A task costs far more than an entry, so under load they are left to gather for this long."""


def readers(services: Services) -> list[tuple[str, list[int]]]:
    """Pair each consumer with each group of partitions."""
    return list(itertools.product(services[FeedService].consumers, partition_groups(services)))


@loop("tend", _GATHER_SECONDS, each=readers, blocks=True)
def read_feed(feed: FeedService, send: Send, reader: tuple[str, list[int]]) -> None:
    consumer, group = reader
    if entries := feed.take(consumer, group, _BLOCK_MS):
        send(deliver, consumer, entries)


@loop("tend", OVERDUE_MS / 1000, each=partitions)
def sweep_feed(feed: FeedService, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    for consumer, entries in feed.sweep(partition, overdue_ms).items():
        if entries:
            send(deliver, consumer, entries)


@task("tend")
def deliver(feed: FeedService, send: Send, consumer: str, entries: list[FeedEntry]) -> None:
    feed.deliver(consumer, entries)
