"""The archive's speed at 10,000, 100,000 and 1,000,000 matches, on SQLite and PostgreSQL. It needs Linux.

`python -m tests.benchmarks.archive [sqlite] [postgresql]` takes up to 40 minutes and 10 GB for each.
"""

import asyncio
import contextlib
import gc
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import psycopg
from msgspec.structs import replace

from tests.benchmarks.servers import cpu_of
from tests.support.people import ok
from tests.support.postgres import Postgres
from tests.support.processes import StoreServer, Up, descendants, environment
from tests.support.site import Site, files_in
from wye.core.batches import batches
from wye.core.ids import id_from, new_id
from wye.matches.model import events as ev
from wye.matches.model import play, seating
from wye.matches.model.match import walk
from wye.matches.model.view import project
from wye.matches.store import codec
from wye.matches.store.archived_logs import Copy
from wye.matches.store.stored_log import put_back
from wye.matches.store.views import pack_for_archive
from wye.players.model import Player
from wye.players.store import PlayerStore
from wye.storage.connection import connect
from wye_cli.bench.driver import Load, drive
from wye_cli.supervisor import wye
from wye_cli.valkey import DURABLE

SIZES, ROUNDS, REAL_MATCHES = (10_000, 100_000, 1_000_000), 5, 3000
PLAYERS = [id_from(b"%d" % number) for number in range(2000)]
ANN, BO = PLAYERS[:2]
FIRST_DAY, YEAR = 1_760_000_000_000, 365 * 86_400_000
TABLES = [("yinsh", 2)] * 4 + [("yote", 2)] * 4 + [("yspahan", 2), ("yspahan", 4)]
QUERIES = {
    "a page with every filter": f"/v1/players/{ANN}/matches?opponent={BO}&game=yinsh&result=lost&rated=true"
    f"&since={FIRST_DAY}&until={FIRST_DAY + YEAR}",
    "a page of wins": f"/v1/players/{ANN}/matches?result=won",
    "a page with no filter": f"/v1/players/{ANN}/matches",
    "a public page": f"/v1/matches?rated=true&until={FIRST_DAY + YEAR // 2}",
    "a head-to-head": f"/v1/players/{ANN}/stats?opponent={BO}",
    "totals": f"/v1/players/{ANN}/stats",
}


def seated(rng, count):
    """Ann is in a twentieth of all matches, and meets Bo in half of hers."""
    players = rng.sample(PLAYERS[2:], count)
    if rng.random() < 0.05:
        players[:2] = ANN, rng.choice([BO, players[1]])
    return rng.sample(players, count)


def played(seed):
    """A whole random match, as its log's entries and its last state."""
    rng, (game, count) = random.Random(seed), TABLES[seed % len(TABLES)]
    terms = seating.make_terms(game, {}, ev.Clock(600, 5), False, count)
    first, *others = seated(rng, count)
    seats = [ev.Seat("player", first), *[ev.Seat("open")] * len(others)]
    created = seating.create(new_id(), os.urandom(32).hex(), terms, seats, creator=first)
    commands = [walk(None, created, FIRST_DAY + seed)]
    while not (match := commands[-1][-1].after).ending:
        if others:
            events = seating.join(match, others.pop(), False)
        else:
            events = play.take_action(match, rng.choice(match.state.legal_actions()))
        commands.append(walk(match, events, match.at + 100))
    return list(map(codec.entry, commands)), match


@cache
def real_matches():
    return [played(seed) for seed in range(REAL_MATCHES)]


class Folder:
    """A data folder, with its store running and the services in this process."""

    def __init__(self, path, postgres):
        self.path, self.postgres = path, postgres
        self.settings = files_in(path / "data") | (
            {"archive_url": postgres.new_database()} if postgres else {}
        )

    @contextlib.contextmanager
    def opened(self):
        with StoreServer(self.path / "data", *DURABLE) as self.store:
            broker = connect(self.store.url.removesuffix("0") + "1")
            self.site = Site(self.store.client, broker, partitions=16, **self.settings)
            yield self.site
            self.site.close()
            self.store.stop()

    def cpu(self, *pids):
        """Seconds so far, of these processes and the database server."""
        pids += (self.postgres.pid,) if self.postgres else ()
        total = 0
        for pid in [one for parent in pids for one in (parent, *descendants(parent))]:
            with contextlib.suppress(OSError):
                total += cpu_of(pid)
        return total

    def cost_of(self, paths):
        """Milliseconds of CPU a request, in this process, the store and the database."""
        servers, own = self.cpu(self.store.pid), time.process_time()
        for path in paths:
            assert self.site.http.get(path).is_success
        own = time.process_time() - own
        return 1000 * (own + self.cpu(self.store.pid) - servers) / len(paths)


def fill(folder, size):
    """Archive matches through the real tables. Each has its own view, but the log of one of 100 real ones."""
    rng, models = random.Random(0), [(log, project(match)) for log, match in map(played, range(100))]

    def made(number):
        log, projection = rng.choice(models)
        view = projection.public
        seats = [
            replace(seat, player=one)
            for seat, one in zip(view.seats, seated(rng, len(view.seats)), strict=True)
        ]
        rated = rng.random() < 0.5
        seats = [replace(seat, rating=1500, rating_change=0) for seat in seats] if rated else seats
        terms = {
            "rated": rated,
            "private": rng.random() < 0.1,
            "created_at": FIRST_DAY + YEAR * number // size,
        }
        view = replace(view, id=new_id(), seats=seats, **terms)
        return Copy(view.id, log, view, pack_for_archive(replace(projection, public=view)))

    with folder.opened() as site:
        for number, player in enumerate(PLAYERS):
            PlayerStore(site.writer.store).add(
                Player(player, f"Player {number}", guest=False, created_at=FIRST_DAY)
            )
        site.worker.archiver.queue_earlier_matches()
        for copies in batches(map(made, range(size)), 2000):
            with site.worker.archive.writing() as connection:
                site.worker.log.archived.write(connection, copies)
                site.worker.history.archived.add(connection, [copy.view for copy in copies])
            site.worker.log.archived.note_moved({copy.match: copy.view.version for copy in copies})
        # As the store and the database would have done by themselves, had the matches come slowly.
        if not site.store.info()["aof_rewrite_in_progress"]:
            site.store.bgrewriteaof()
        while site.store.info()["aof_rewrite_in_progress"]:
            time.sleep(0.1)
    if folder.postgres:
        with psycopg.connect(folder.settings["archive_url"], autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")


def in_turn(*measures, rounds=ROUNDS):
    """The median of each."""
    return list(
        map(statistics.median, zip(*([one() for one in measures] for _ in range(rounds)), strict=True))
    )


def searching(middle, large):
    with middle.opened(), large.opened():
        for name, path in QUERIES.items():
            for folder in (middle, large):
                assert len(ok(folder.site.stranger.get(path)).get("matches", range(20))) == 20
            few, many = in_turn(*(partial(folder.cost_of, [path] * 60) for folder in (middle, large)))
            print(f"{name}: {many:.1f} ms of CPU, {many / few:.2f} times the {few:.1f} with {SIZES[1]:,}")


def running(small, large):
    def one_run(folder):
        began = time.monotonic()
        with Up(folder.path, archive_url=folder.settings["archive_url"]) as up:
            seconds, load = time.monotonic() - began, Load([up.url], [up.url], "yinsh", 32, 4, warm_up=0)
            before = folder.cpu(up.pid)
            actions = asyncio.run(drive(load)).actions
            spent = folder.cpu(up.pid) - before
            up.stop()
        return seconds, 1e6 * spent / actions

    runs = zip(*([one_run(small), one_run(large)] for _ in range(ROUNDS)), strict=True)
    few, many = (list(map(statistics.median, zip(*one, strict=True))) for one in runs)
    for index, name in enumerate(("seconds until `wye up` is ready", "microseconds of CPU an action")):
        print(f"{name}: {many[index]:.1f}, {many[index] / few[index]:.2f} times the {few[index]:.1f}")


def stock(site, matches, *, views):
    """Put finished matches into the store, and with `views` as the projector leaves them."""
    for log, match in matches:
        assert put_back(site.worker.store, match.id, log)
    for some in batches([match.id for _, match in matches] if views else [], 100):
        site.reader.queries.projections(some)
    return [match.id for _, match in matches]


def archiving_rate(site, name, match_ids):
    gc.freeze()  # As a worker does. It also hides this benchmark's own matches from the collector.
    began = time.monotonic()
    for batch in batches(match_ids, site.worker.archiver.batch):
        site.worker.archiver.archive(batch)
    print(f"{name}: {len(match_ids) / (time.monotonic() - began):,.0f} matches a second")


def archiving(large):
    with large.opened() as site:
        warm, cold = real_matches()[:2248], real_matches()[2248:]
        ids = stock(site, warm, views=True)
        opening = {
            part: [f"/v1/matches/{one}{part}" for one in ids[:200]] for part in ("", "/events", "/record")
        }
        moved, ids = ids[:200], ids[200:]
        site.worker.archiver.archive(moved)
        for part, paths in opening.items():
            twins = [f"/v1/matches/{one}{part}" for one in ids[:200]]
            archived, stored = in_turn(partial(large.cost_of, paths), partial(large.cost_of, twins), rounds=3)
            print(f"/v1/matches/ID{part}: {archived:.2f} ms, {archived / stored:.2f} times that in the store")
        stock(site, cold, views=False)
        rate = partial(archiving_rate, site)
        rate("copying and moving at once", ids[:1024])
        site.clock.advance(FIRST_DAY - site.clock.now())
        rate("copying as they end", ids[1024:])
        site.clock.advance(YEAR)
        site.wipe("*:view:*")
        rate("moving them later", ids[1024:])
        rate("replaying, copying and moving", [match.id for _, match in cold])
        assert not any(site.worker.log.is_in_store(match.id) for _, match in warm + cold)
        index = sum(site.store.memory_usage(key, samples=0) for key in site.store.scan_iter("*:archived"))
        print(f"the store keeps {index / (SIZES[-1] + REAL_MATCHES):.0f} bytes a match")
        with site.worker.archive.reading() as connection:
            size = (
                "pg_database_size(current_database())"
                if large.postgres
                else "page_count * page_size FROM pragma_page_count, pragma_page_size"
            )
            size = connection.exec_driver_sql(f"SELECT {size}").scalar()
        print(f"the archive takes {size / SIZES[-1]:,.0f} bytes a match")


def auditing(folder):
    with folder.opened() as site:
        archiving_rate(site, "copying and moving into a new archive", stock(site, real_matches(), views=True))
        settings = environment(store_url=folder.store.url, **folder.settings)
        servers = [folder.store.pid, *([folder.postgres.pid] if folder.postgres else [])]

        def seconds(cores):
            for pid in [os.getpid(), *servers]:
                os.sched_setaffinity(pid, cores)
            began = time.monotonic()
            subprocess.run(
                wye("audit", f"--jobs={len(cores)}"), env=settings, check=True, capture_output=True
            )
            return time.monotonic() - began

        first, second, *_ = everywhere = sorted(os.sched_getaffinity(0))
        one, two = in_turn(partial(seconds, [first]), partial(seconds, [first, second]), rounds=3)
        for pid in [os.getpid(), *servers]:
            os.sched_setaffinity(pid, everywhere)
        print(f"audit: {REAL_MATCHES / two:.0f} a second on two cores, {one / two:.2f} times that on one")


@contextlib.contextmanager
def filled(kind):
    """Give a folder of each size, and an empty one."""
    with (
        tempfile.TemporaryDirectory(prefix="wye-bench-") as path,
        Postgres() if kind == "postgresql" else contextlib.nullcontext() as postgres,
    ):
        folders = [Folder(Path(path, str(number)), postgres) for number in range(len(SIZES) + 1)]
        list(itertools.starmap(fill, zip(folders, SIZES, strict=False)))
        yield folders


def measure(small, middle, large, empty):
    searching(middle, large)
    running(small, large)
    archiving(large)
    auditing(empty)


if __name__ == "__main__":
    for kind in sys.argv[1:] or ("sqlite", "postgresql"):
        print(kind)
        with filled(kind) as folders:
            measure(*folders)
