"""A deployment on loopback, and what a fault run does to it. Each fault ends with the damage undone."""

import itertools
import os
import signal
import sqlite3
import sys
import time
from contextlib import ExitStack, closing

from tests.chaos import archiver
from tests.chaos.network import HALVES
from tests.chaos.stores import Cluster, Replicated, soon
from tests.support.people import eventually
from tests.support.postgres import Postgres
from tests.support.processes import Process, Service, Worker, descendants, environment
from wye.storage.sql import sqlite_url

WORKERS = ("project", "project", "tend", "tend", "think", "think")
ARCHIVES = ("postgresql", "sqlite", "none")
_ARCHIVE_AFTER = 2


class Deployment(ExitStack):
    """Two of each process that play needs, one in each of `HALVES`, on a store and with one of `ARCHIVES`."""

    def __init__(self, store, folder, longest_outage, archive):
        super().__init__()
        self.archive, self.traps = archive, folder / "traps"
        self.store, self.folder, self.longest_outage = store, folder, longest_outage
        self.settings = store.settings | {
            "key_file": folder / "keys.json",
            "ai_processes": 1,
            "log_level": "warning",
            "rate_limits": True,
            "rate_limit_scale": 1000,
        }

    def start(self):
        if self.archive != "none":
            self._start_archive()
        self.commands, self.queries = (
            [self.enter_context(Service(name, self.folder, **self._settings_of(half))) for half in HALVES]
            for name in ("command", "query")
        )
        self.workers = [
            self.enter_context(Worker(role, self.folder, **self._settings_of(half)))
            for role, half in zip(WORKERS, itertools.cycle(HALVES))
        ]
        for service in self.commands + self.queries:
            service.ready()
        eventually(self.queries[0].answers, 90)

    def _settings_of(self, half):
        if half == HALVES[0] or not self.store.network:
            return self.settings
        urls = ("store_url", "broker_url")
        return self.settings | {url: self.settings[url].replace("//:", f"//{half}:") for url in urls}

    def _start_archive(self):
        if self.archive == "postgresql":
            self.database = self.enter_context(Postgres())
            url = self.database.url()
        else:
            self.database = self.folder / "archive.sqlite"
            url = sqlite_url(self.database)
        self.settings |= {"archive_url": url, "archive_after": _ARCHIVE_AFTER}
        self.traps.mkdir()
        argv, env = [sys.executable, "-P", archiver.__file__, self.traps], environment(**self.settings)
        self.archivers = [
            self.enter_context(Process(argv, self.folder / f"archive-{copy}.log", env=env)) for copy in "ab"
        ]

    def crash(self, processes, seconds):
        for process in processes:
            process.kill()
        time.sleep(seconds)
        for process in processes:
            process.start()
        for process in processes:
            if isinstance(process, Service):
                process.ready()

    def some_time(self, rng):
        """Mostly a moment, and sometimes more than any player has left."""
        return self.longest_outage if rng.random() < 0.2 else rng.uniform(0, 2)


def kill_command(site, rng):
    site.crash([rng.choice(site.commands)], rng.random())


def kill_query(site, rng):
    site.crash([rng.choice(site.queries)], rng.random())


def kill_worker(site, rng):
    site.crash([rng.choice(site.workers)], rng.random())


def kill_search(site, rng):
    """Only the pool's child, which Celery must replace."""
    thinker = rng.choice(
        [worker for worker, role in zip(site.workers, WORKERS, strict=True) if role == "think"]
    )
    os.kill(next(iter(eventually(lambda: descendants(thinker.pid), 90))), signal.SIGKILL)


def kill_all_of_a_kind(site, rng):
    pairs = [site.commands, site.queries, *(site.workers[at : at + 2] for at in range(0, len(WORKERS), 2))]
    site.crash(rng.choice(pairs), site.longest_outage)


def kill_store(site, rng):
    site.crash([rng.choice(site.store.nodes)], site.some_time(rng))


def kill_whole_store(site, rng):
    site.crash(site.store.nodes, site.longest_outage)


def kill_broker(site, rng):
    site.crash([site.store.broker], site.some_time(rng))


def flush_broker(site, rng):
    site.store.broker.client.flushall()


def fill_memory(site, rng):
    with site.store.full(rng.choice(site.store.primaries())):
        time.sleep(1 + site.some_time(rng))


def cut_replica(site, rng):
    with site.store.cut(rng.choice(site.store.primaries())):
        time.sleep(2 + site.some_time(rng))


def fail_over(site, rng):
    _replace(site, primary := rng.choice(site.store.primaries()), site.store.replica_of(primary))


def cut_replica_then_fail_over(site, rng):
    """The replica is promoted without the primary's last writes, none of which may have been acknowledged."""
    primary = rng.choice(site.store.primaries())
    with site.store.cut(primary) as replica:
        time.sleep(2)
        primary.kill()
    _replace(site, primary, replica)


def hand_over(site, rng):
    site.store.hand_over(rng.choice(site.store.primaries()))


def part_node_from_wye(site, rng):
    _part(site, rng, HALVES, [rng.choice(site.store.primaries()).name])


def lose_replies(site, rng):
    """Wye's writes arrive, and it never hears so."""
    _part(site, rng, [rng.choice(site.store.primaries()).name], HALVES, both_ways=False)


def part_broker(site, rng):
    _part(site, rng, HALVES, [site.store.broker.name])


def part_half_of_wye(site, rng):
    """The other half is well, so clocks run on, and players must find their way to it."""
    _part(site, rng, [rng.choice(HALVES)], [server.name for server in (*site.store.nodes, site.store.broker)])


def part_primary_from_peers(site, rng):
    """Wye still reaches it while its replica is promoted, so that for a time there are two primaries."""
    primary = rng.choice(site.store.primaries())
    _part(site, rng, [primary.name], [node.name for node in site.store.nodes])


def part_primary_from_all(site, rng):
    primary = rng.choice(site.store.primaries())
    _part(site, rng, [primary.name], [*HALVES, *(node.name for node in site.store.nodes)])


def _part(site, rng, senders, receivers, **ways):
    with site.store.network.cut(senders, receivers, **ways):
        time.sleep(_long_or_short(site, rng))


def kill_archiver_at(step):
    def fault(site, rng):
        (trap := site.traps / step).touch()
        (dead,) = eventually(lambda: [one for one in site.archivers if one.process.poll() is not None], 120)
        assert dead.process.returncode == -signal.SIGKILL and not trap.exists(), dead.log.read_text()
        time.sleep(rng.random())
        dead.start()

    fault.__name__ = f"kill_archiver_{step}"
    return fault


def kill_database(site, rng):
    site.crash([site.database], _long_or_short(site, rng))


def freeze_database(site, rng):
    """Its connections stay open, and nothing answers on them."""
    site.database.signal_all(signal.SIGSTOP)
    try:
        time.sleep(_long_or_short(site, rng))
    finally:
        site.database.signal_all(signal.SIGCONT)


def lock_database(site, rng):
    """SQLite has no server to fail, but another program can keep its writers out."""
    with closing(sqlite3.connect(site.database, timeout=90)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        time.sleep(_long_or_short(site, rng))


def _long_or_short(site, rng):
    """Half of the time, long enough that a player who had to wait it out would lose on time."""
    return rng.choice([site.longest_outage, rng.uniform(0, 2)])


def _replace(site, primary, replica):
    primary.kill()
    soon(lambda: replica.is_primary)
    primary.start()


OF_SERVICES = [kill_command, kill_query, kill_worker] * 3 + [kill_search, kill_all_of_a_kind]
OF_ARCHIVER = [kill_archiver_at(step) for step in archiver.STEPS]


def of_archive(archive):
    outages = [kill_database, freeze_database] if archive == "postgresql" else [lock_database]
    return [] if archive == "none" else OF_ARCHIVER + outages


def of_network(store):
    faults = [part_node_from_wye, lose_replies, part_broker, part_half_of_wye]
    return faults + ([part_primary_from_peers, part_primary_from_all] if isinstance(store, Cluster) else [])


def of_store(store):
    faults = [kill_store, kill_whole_store, fill_memory]
    faults += [kill_broker, flush_broker] if store.broker else []
    faults += [cut_replica, fail_over, cut_replica_then_fail_over] if isinstance(store, Replicated) else []
    faults += [hand_over] if isinstance(store, Cluster) else []
    return faults + (of_network(store) if store.network else [])
