"""Both services and the workers in this process. Tasks run only when a test says so."""

import os
from collections import deque

import fakeredis
import httpx
import msgspec

from tests.support.clock import ManualClock
from tests.support.people import Person, Stranger
from wye import wiring
from wye.advice.service import AdviceService
from wye.core.discovery import find_all
from wye.core.settings import Settings
from wye.history.service import HistoryService
from wye.lobby.service import LobbyService
from wye.matches.log import MatchLog
from wye.matches.service.archiver import Archiver
from wye.matches.service.commands import MatchCommands
from wye.matches.service.executor import Executor
from wye.matches.service.feed import FeedService
from wye.matches.service.projector import Projector
from wye.matches.service.queries import MatchQueries
from wye.matches.store.heartbeat import GAP_MS, Heartbeat
from wye.matches.store.keys import log_key
from wye.matches.store.outbox import Outbox
from wye.matches.store.schedule import Schedule
from wye.operations.service import UpkeepService
from wye.players.directory import PlayerDirectory
from wye.players.online import Online
from wye.players.service import AccountService
from wye.ratings.service import RatingService
from wye.storage.archive import Archive
from wye.storage.pubsub import PubSub
from wye.storage.rate_limits import RateLimiter
from wye.storage.sql import sqlite_url
from wye.storage.store import Store
from wye.study.service import StudyService
from wye_cli.servers import by_method
from wye_command import app as commands
from wye_query import app as queries
from wye_worker import jobs, tasks
from wye_worker.tasks import advice, alerts, archive, engines, feed, lobby, matches, tournaments

TASKS = {task.name: task for task in find_all(tasks, jobs.Task)}


def fake_redis():
    client = fakeredis.FakeRedis(server=fakeredis.FakeServer(), protocol=2)
    client.info = lambda *_: {"used_memory": 0, "maxmemory": 0}  # fakeredis has no INFO.
    return client


def files_in(folder):
    """The settings for a signing key and a SQLite archive in a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    return {"key_file": str(folder / "keys.json"), "archive_url": sqlite_url(folder / "archive.sqlite")}


class Parts:
    """One process's services, with short names for those that tests often reach into."""

    def __init__(self, services):
        self.services, self.store, self.log = services, services[Store], services[MatchLog]
        self.executor, self.matches = services[Executor], services[MatchCommands]
        self.accounts, self.lobby = services[AccountService], services[LobbyService]
        self.ratings, self.history = services[RatingService], services[HistoryService]
        self.advice, self.upkeep = services[AdviceService], services[UpkeepService]
        self.pubsub, self.limiter, self.feed = services[PubSub], services[RateLimiter], services[FeedService]
        self.queries = services[MatchQueries]
        self.archive, self.archiver = services[Archive], services[Archiver]
        self.heartbeat, self.outbox, self.schedule = (
            Heartbeat(self.store),
            Outbox(self.store),
            Schedule(self.store),
        )

    @classmethod
    def connect(cls, **settings):
        return cls(wiring.connect(Settings(**settings)))

    def log_key(self, match_id):
        return log_key(self.store, match_id)


class Site:
    def __init__(self, store, broker, **settings):
        self.store, self.broker, self.clock = store, broker, ManualClock()
        self.settings = Settings(**{"partitions": 2, "rate_limits": False, **settings})
        self.tasks = deque()
        self._start()

    def restart(self, people=()):
        """Forget all that a process holds, and end its streams. `people` go on with the new processes."""
        stopping = (self.writer, self.reader, self.worker)
        self._start()
        self.close(stopping)
        for person in people:
            person.http = self.http

    def close(self, processes=()):
        for parts in processes or (self.writer, self.reader, self.worker):
            parts.pubsub.close_all()
            parts.archive.disconnect()

    def _start(self):
        # Like real ones, the three processes share nothing but the store and the broker.
        self.writer, self.reader, self.worker = (
            Parts(wiring.build(self.settings, self.store, self.broker, self.clock)) for _ in "abc"
        )
        self.worker.advice.hint_seconds, self.worker.advice.analysis_seconds = 0.05, 0.3
        self.worker.services[StudyService].looks = ((5, 0, 60), (6, 6, 60), (6, 3, 60))
        app = by_method(commands.create_app(self.writer.services), queries.create_app(self.reader.services))
        self.http = httpx.Client(transport=httpx.WSGITransport(app), base_url="http://wye.test")
        self.stranger = Stranger(self.http)

    def person(self, **account):
        return Person(self.http, **account)

    def people(self, count):
        return [self.person() for _ in range(count)]

    def members(self, count):
        """Players with names and passwords."""
        return [
            self.person(name=f"Player {os.urandom(4).hex()}", password="a long secret") for _ in range(count)
        ]

    def staff(self, role="moderator"):
        (person,) = self.members(1)
        self.writer.accounts.set_role(self.writer.services[PlayerDirectory].get(person.id), role)
        return person

    def send(self, task, *args):
        self.tasks.append((task.name, msgspec.json.decode(msgspec.json.encode(args))))

    def run(self, task, args):
        TASKS[task].run(self.worker.services, self.send, args)

    def run_loop(self, loop, **more):
        for step in loop.steps(self.worker.services, self.send):
            step(**more)

    def relay(self):
        """Take new outbox entries, but leave projecting them as a task that a test can lose or repeat."""
        batches = [
            taken
            for group in self.worker.store.groups
            if (taken := self.worker.services[Projector].take(group))
        ]
        for entries in batches:
            self.send(matches.project, entries)
        return sum(map(len, batches))

    def relay_feed(self):
        """Do the same for the feed. Returns whether that made a task."""
        for consumer, group in feed.readers(self.worker.services):
            if entries := self.worker.feed.take(consumer, group):
                self.send(feed.deliver, consumer, entries)
        return bool(self.tasks)

    def work(self):
        """Run the workers until nothing is left to do."""
        while (
            self.tasks or self.relay() or self.relay_feed() or self.run_loop(engines.dispatch) or self.tasks
        ):
            self.run(*self.tasks.popleft())
        self.run_loop(matches.refresh_views)

    def sweep(self):
        """Sweep as if all work that is waiting were overdue."""
        self.broker.flushdb()
        for loop in (matches.sweep_outbox, matches.sweep_schedule, feed.sweep_feed):
            self.run_loop(loop, overdue_ms=0)
        self.run_loop(lobby.sweep_lobby, overdue_ms=-1000)
        self.run_loop(advice.sweep_advice)
        self.work()

    def archive(self, *, move=True):
        """Have what is over copied to the archive, and with `move` wait until it leaves the store."""
        self.work()
        self.clock.advance(self.settings.archive_after * 1000 + 6000 if move else 0)
        self.run_loop(archive.sweep_matches)
        self.run_loop(archive.sweep_ratings)
        self.work()

    def alert(self, after_ms=0):
        """Send the alerts that are due after this long."""
        self.work()
        self.reader.services[Online].flush()
        self.clock.advance(after_ms + 10)
        self.run_loop(alerts.sweep_alerts)
        self.work()

    def pair(self):
        for match_ids in self.worker.lobby.pair():
            self.send(lobby.seat, match_ids)
        self.work()

    def organise(self):
        """Run the workers until no tournament can go further."""
        for _ in range(4):
            self.work()
            self.run_loop(tournaments.sweep_tournaments)
        self.work()

    def live(self, ms, *, without=None):
        """Move the clock on with the heartbeat going: by every part of the service, or all but one."""
        parts = {
            "query": self.reader.heartbeat.mark_query_alive,
            "projector": self.work,
            "command": self.writer.heartbeat.beat,
        }
        for step in [0, ms % GAP_MS] + [GAP_MS] * (ms // GAP_MS):
            self.clock.advance(step)
            for name, part in parts.items():
                if name != without:
                    part()

    def logs(self):
        """Every stored event, to show that a request added none."""
        return {key: self.store.xrange(key) for key in self.store.scan_iter("wye:*:log:*")}

    def wipe(self, *patterns):
        for pattern in patterns:
            for key in self.store.scan_iter(pattern):
                self.store.delete(key)
