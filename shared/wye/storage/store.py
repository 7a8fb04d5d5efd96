"""The store as a whole: its partitions and keys, its time, and the wait for replicas."""

import contextlib
import math
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import redis

from wye.core.clock import WallClock
from wye.storage.connection import STORE_FAULTS, Client, Script
from wye.storage.fast_connection import Command, FastConnection, pipelined
from wye.storage.fitness import why_unfit

LAYOUT = 2
"""The version of the keys and encodings."""
META = "wye:meta"
MATCH_KEY = r"wye:\{p\d+\}:"
"""A regular expression for the start of any key in a partition."""
SWAP = Script(__file__, "swap")
_BATCH = 1000
_BARRIERS = [f"wye:{{b{tag}}}:barrier" for tag in range(4096)]
_BARRIER_SECONDS = 86_400
_FIT_SECONDS = 1
_PROBE = "redis.set_repl(redis.REPL_REPLICA) redis.call('SET', KEYS[1], 1, 'EX', ARGV[1])"
# A full store refuses SET but takes EXPIRE, so it can still answer reads.
_TOUCH = (
    "if redis.call('EXPIRE', KEYS[1], ARGV[1]) == 0 then redis.call('SET', KEYS[1], 1, 'EX', ARGV[1]) end"
)


class UnfitStore(Exception):
    """The store cannot be used safely. The message says what to change."""


class NotReplicated(redis.RedisError):
    """The primary has the data, but too few replicas said that they do."""


class BecameUnfit(redis.RedisError):
    """A primary could now lose writes, as after a failover to a replica with other settings."""


class Store:
    checks_fitness = False
    """Whether each primary's settings are read again before a write, if that was over a second ago."""
    replica_timeout_ms = 2000
    refusing_seconds = 1
    """How long a node whose replicas did not answer is not tried again."""

    def __init__(self, client: Client, clock: WallClock, partitions: int = 16, replica_wait: int = 0) -> None:
        """Open a store. `partitions` applies only to an empty one, since it stays with the data."""
        self.client, self.fast, self.clock = client, FastConnection(client, clock), clock
        self.clustered = isinstance(client, redis.RedisCluster)
        self.replica_wait = replica_wait
        self._refusing_until: dict[Client, float] = {}
        self._fit_at: dict[Client, float] = {}
        if not client.hexists(META, "partitions"):
            client.hsetnx(META, "layout", LAYOUT)
            client.hsetnx(META, "partitions", partitions)
        layout, self.partitions = map(int, client.hmget(META, "layout", "partitions"))
        if layout > LAYOUT:
            raise UnfitStore("The store was written by a newer Wye. Upgrade this one.")
        if layout < LAYOUT:  # An older Wye would take archived matches for unknown ones.
            with contextlib.suppress(redis.OutOfMemoryError):  # A full store must still open.
                client.hset(META, "layout", LAYOUT)
        every = list(range(self.partitions))
        self.groups = [[partition] for partition in every] if self.clustered else [every]
        """Partitions whose keys one command may touch together."""
        asked_at = clock.now()  # Read first, so that nothing the store dates seems to lie in the future.
        self._ahead_ms = self.now() - asked_at

    def partition_of(self, match_id: str) -> int:
        return zlib.crc32(match_id.encode()) % self.partitions

    def key(self, partition: int, name: str) -> str:
        return f"wye:{{p{partition}}}:{name}"

    def match_key(self, match_id: str, kind: str) -> str:
        return self.key(self.partition_of(match_id), f"{kind}:{match_id}")

    def now(self, key: str = META) -> int:
        """Return the time in milliseconds, by the clock of the node that holds `key`."""

        def ask() -> int:
            with self.reaching(key) as node:
                seconds, microseconds = (node if self.clustered else self.fast).execute_command("TIME")
            return int(seconds * 1000 + microseconds // 1000)

        return self.clock.store_time(ask)

    def estimate_now(self) -> int:
        """Estimate the store's time without asking it. Nothing that is judged by a clock may rely on this."""
        return self.clock.now() + self._ahead_ms

    def scan_stream(self, key: str, start: str | bytes = "-") -> Iterator[tuple[bytes, dict[bytes, bytes]]]:
        """Yield a stream's entries from an id on, reading a batch at a time."""
        while True:
            yield from (entries := self.client.xrange(key, start, count=_BATCH))
            if len(entries) < _BATCH:
                return
            start = b"(" + entries[-1][0]

    def oldest_entry(self, stream: str) -> int | None:
        """Return when the oldest entry was added to a stream that has a part in each partition."""
        pipeline = self.client.pipeline(transaction=False)
        for partition in range(self.partitions):
            pipeline.xrange(self.key(partition, stream), count=1)
        return min((int(first[0][0].split(b"-")[0]) for first in pipeline.execute() if first), default=None)

    def lowest_score(self, sorted_set: str) -> int | None:
        """Return the lowest score in a sorted set that has a part in each partition."""
        pipeline = self.client.pipeline(transaction=False)
        for partition in range(self.partitions):
            pipeline.zrange(self.key(partition, sorted_set), 0, 0, withscores=True)
        return min((int(first[0][1]) for first in pipeline.execute() if first), default=None)

    def node_of(self, key: str) -> Client:
        if not self.clustered:
            return self.client
        return self.client.get_redis_connection(self.client.get_node_from_key(key))

    @contextlib.contextmanager
    def reaching(self, key: str) -> Iterator[Client]:
        """Give the primary that holds `key`, for commands that a cluster client cannot route."""
        try:
            yield self.node_of(key)
        except STORE_FAULTS:
            if self.clustered:
                # The client learns of a failover only from the commands that it routes itself.
                with contextlib.suppress(*STORE_FAULTS):
                    self.client.exists(key)
            raise

    def find_nodes_again(self) -> None:
        """Ask a cluster where its slots now lie."""
        if self.clustered:
            self.client.nodes_manager.initialize()

    def memory_used(self) -> float:
        """Return the fullest node's share of its `maxmemory`, or 0 where there is no limit."""
        infos = [node.info("memory") for node in primaries(self.client)]
        return max(
            (info["used_memory"] / info["maxmemory"] for info in infos if info["maxmemory"]), default=0
        )

    def run(self, script: Script, keys: list[str], args: list[Any]) -> Any:
        """Run a script that writes lasting data."""
        self.require_fit(keys[0])
        if not self.replica_wait:
            return script.run(self.fast, keys, args)
        return self.durably(keys[0], "EVAL", script.source, len(keys), *keys, *args)

    def run_all(self, script: Script, calls: Sequence[tuple[list[str], list[Any]]]) -> list[Any]:
        """Run a script once for each list of keys and arguments, in one round trip where that can be."""
        if self.clustered or self.replica_wait:
            return [self.run(script, keys, args) for keys, args in calls]
        return self.fast.send([("EVAL", script.source, len(keys), *keys, *args) for keys, args in calls])

    def durably(self, key: str, *command: Any) -> Any:
        """Run a command on `key`, and return only when the replicas hold all that it wrote or saw."""
        if not self.replica_wait:
            return self.fast.execute_command(*command)
        return self._confirmed(key, [command])[0]

    def all_durably(self, commands: Sequence[Command]) -> list[Any]:
        """Run commands as `durably` does, on any nodes. The first argument of each must be its key."""
        if not self.replica_wait:
            return self.fast.send(commands)
        by_node: dict[Client, list[int]] = {}
        for index, command in enumerate(commands):
            by_node.setdefault(self.node_of(command[1]), []).append(index)
        replies: dict[int, Any] = {}
        for indexes in by_node.values():
            batch = [commands[index] for index in indexes]
            replies.update(zip(indexes, self._confirmed(batch[0][1], batch), strict=True))
        return [replies[index] for index in range(len(commands))]

    def require_writable(self) -> None:
        """Raise unless every primary is fit and takes a write, which its replicas confirm if they must."""
        for key in self._barriers().values():
            self.require_fit(key, _FIT_SECONDS / 2)  # Early, so that no move has to wait for it.
            if not (self.clustered or self.replica_wait):
                return
            write = ("EVAL", _PROBE, 1, key, _BARRIER_SECONDS)
            with self.reaching(key) as node:
                if self.replica_wait:
                    self._waiting(node, [write])
                else:
                    node.execute_command(*write)

    def require_fit(self, key: str, within_seconds: float = _FIT_SECONDS) -> None:
        """Raise `BecameUnfit` if the primary that holds `key` could lose a write."""
        if not self.checks_fitness:
            return
        if (now := self.clock.monotonic()) - self._fit_at.get(self.node_of(key), -math.inf) > within_seconds:
            with self.reaching(key) as node:
                if fault := why_unfit(node):
                    raise BecameUnfit(fault)
            self._fit_at[node] = now

    def _confirmed(self, key: str, commands: Sequence[Command]) -> list[Any]:
        with self.reaching(key) as node:
            # If each request waited in vain, one node without replicas would stall a whole process.
            if self.clock.monotonic() < self._refusing_until.get(node, 0):
                raise NotReplicated("the replicas did not answer a moment ago")
            # WAIT covers only the writes of its own connection, so a read needs a write behind it.
            barrier = self._barriers().get(node) or key[: key.index("}") + 1] + ":barrier"
            return self._waiting(node, [*commands, ("EVAL", _TOUCH, 1, barrier, _BARRIER_SECONDS)])[:-1]

    def _waiting(self, node: Client, commands: Sequence[Command]) -> list[Any]:
        *replies, replicas = pipelined(
            node, [*commands, ("WAIT", self.replica_wait, self.replica_timeout_ms)]
        )
        if replicas < self.replica_wait:
            self._refusing_until[node] = self.clock.monotonic() + self.refusing_seconds
            raise NotReplicated(f"{replicas} of {self.replica_wait} replicas answered")
        self._refusing_until.pop(node, None)
        return replies

    def _barriers(self) -> dict[Client, str]:
        """Return a key on each primary, for writes that only test the node."""
        found: dict[Client, str] = {}
        wanted = len(primaries(self.client))
        for key in _BARRIERS:
            found.setdefault(self.node_of(key), key)
            if len(found) >= wanted:
                break
        return found


def player_key(player_id: str, name: str) -> str:
    """Name a key in a player's own slot."""
    return f"wye:{{u{player_id}}}:{name}"


def primaries(client: Client) -> list[Client]:
    clustered = isinstance(client, redis.RedisCluster)
    return list(map(client.get_redis_connection, client.get_primaries())) if clustered else [client]
