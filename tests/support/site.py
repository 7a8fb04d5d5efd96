"""Both services and the workers in this process. Tasks run only when a test says so."""

import os
from collections import deque

import httpx
import msgspec

from tests.support.people import Person, Stranger
from wye.settings import Settings
from wye.store.backend import Backend
from wye_cli.servers import by_method
from wye_command import app as commands
from wye_query import app as queries
from wye_worker import adviser, matcher, sweeper
from wye_worker.worker import TASKS


class Site:
    def __init__(self, store, broker, **settings):
        self.store, self.broker = store, broker
        self.settings = Settings(**{"partitions": 2, "rate_limits": False, **settings})
        self.tasks = deque()
        self.restart()

    def restart(self):
        """Forget all that a process holds. Like real ones, the services share nothing but the store."""
        self.backend, self.reader, self.worker = (
            Backend(self.settings, self.store, self.broker) for _ in "abc"
        )
        app = by_method(commands.create_app(self.backend), queries.create_app(self.reader))
        self.http = httpx.Client(transport=httpx.WSGITransport(app), base_url="http://wye.test")
        self.stranger = Stranger(self.http)

    def person(self, **account):
        return Person(self.http, **account)

    def people(self, count):
        return [self.person() for _ in range(count)]

    def send(self, task, *args):
        self.tasks.append((task, msgspec.json.decode(msgspec.json.encode(args))))

    def run(self, task, args):
        TASKS[task](self.worker, self.send, *args)

    def relay(self):
        """Take the new entries, but leave projecting them as a task, which a test can lose or repeat."""
        batches = [
            notices for group in self.worker.store.groups if (notices := self.worker.outbox.take(group))
        ]
        for notices in batches:
            self.send("project", notices)
        return sum(map(len, batches))

    def work(self):
        """Run the workers until nothing is left to do."""
        while self.tasks or self.relay():
            self.run(*self.tasks.popleft())

    def sweep(self):
        """As if everything that is owed were overdue."""
        self.broker.flushdb()
        for partition in range(self.worker.store.partitions):
            sweeper.sweep(self.worker, self.send, partition, overdue_ms=0)
        matcher.sweep(self.worker, self.send, overdue_ms=-1000)
        adviser.dispatch(self.worker, self.send)
        self.work()

    def pair(self):
        matcher.pair(self.worker, self.send)
        self.work()

    def logs(self):
        """Every stored event, to show that a request added none."""
        return {key: self.store.xrange(key) for key in self.store.scan_iter("wye:*:log:*")}

    def wipe(self, *patterns):
        for pattern in patterns:
            for key in self.store.scan_iter(pattern):
                self.store.delete(key)

    def members(self, count):
        """Players with names and passwords."""
        return [
            self.person(name=f"Player {os.urandom(4).hex()}", password="a long secret") for _ in range(count)
        ]
