"""The store as a whole: its partitions, its fitness, and the wait for replicas."""

import contextlib
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import redis

from wye.store.connection import STORE_FAULTS, Client, Script
from wye.store.shortcut import Command, Shortcut, pipelined

LAYOUT = 1
"""The version of the keys and encodings."""
META = "wye:meta"
_REPLICA_WAIT_MS = 2000
_REFUSING_SECONDS = 1
_BARRIERS = [f"wye:{{b{tag}}}:barrier" for tag in range(4096)]
_BARRIER_SECONDS = 86_400
# A full store refuses SET but takes EXPIRE, so it can still answer reads.
_TOUCH = (
    "if redis.call('EXPIRE', KEYS[1], ARGV[1]) == 0 then redis.call('SET', KEYS[1], 1, 'EX', ARGV[1]) end"
)


class UnfitStore(Exception):
    """The message says what to change."""


class NotReplicated(redis.RedisError):
    """The primary has the data, but too few replicas said that they do."""


class Store:
    def __init__(self, client: Client, partitions: int = 16, replica_wait: int = 0) -> None:
        """`partitions` applies to an empty store only, since it is fixed for the life of the data."""
        self.client, self.shortcut = client, Shortcut(client)
        self.clustered = isinstance(client, redis.RedisCluster)
        self.replica_wait = replica_wait
        self._refusing_until: dict[Client, float] = {}
        if not client.hexists(META, "partitions"):
            client.hsetnx(META, "layout", LAYOUT)
            client.hsetnx(META, "partitions", partitions)
        layout, self.partitions = map(int, client.hmget(META, "layout", "partitions"))
        if layout > LAYOUT:
            raise UnfitStore("The store was written by a newer Wye. Upgrade this one.")
        every = list(range(self.partitions))
        self.groups = [[partition] for partition in every] if self.clustered else [every]
        """Partitions whose keys one command may touch together."""

    def partition_of(self, match_id: str) -> int:
        return zlib.crc32(match_id.encode()) % self.partitions

    def key(self, partition: int, name: str) -> str:
        return f"wye:{{p{partition}}}:{name}"

    def match_key(self, match_id: str, kind: str) -> str:
        return self.key(self.partition_of(match_id), f"{kind}:{match_id}")

    def now(self, key: str = META) -> int:
        """By the clock of the node that holds `key`."""
        with self.reaching(key) as node:
            seconds, microseconds = node.time()
        return int(seconds * 1000 + microseconds // 1000)

    def node_of(self, key: str) -> Client:
        if not self.clustered:
            return self.client
        return self.client.get_redis_connection(self.client.get_node_from_key(key))

    @contextlib.contextmanager
    def reaching(self, key: str) -> Iterator[Client]:
        """The primary that holds `key`, for commands that a cluster client cannot route."""
        try:
            yield self.node_of(key)
        except STORE_FAULTS:
            if self.clustered:
                # The client learns of a failover only from the commands that it routes itself.
                with contextlib.suppress(*STORE_FAULTS):
                    self.client.exists(key)
            raise

    def memory_used(self) -> float:
        """The fullest node's share of its `maxmemory`, or 0 where there is no limit."""
        infos = [node.info("memory") for node in primaries(self.client)]
        return max(
            (info["used_memory"] / info["maxmemory"] for info in infos if info["maxmemory"]), default=0
        )

    def run(self, script: Script, keys: list[str], args: list[Any]) -> Any:
        """Run a script that writes lasting data."""
        if not self.replica_wait:
            return script.run(self.shortcut, keys, args)
        return self.durably(keys[0], "EVAL", script.source, len(keys), *keys, *args)

    def durably(self, key: str, *command: Any) -> Any:
        """Run a command on `key`, and return only when the replicas hold all that it wrote or saw."""
        if not self.replica_wait:
            return self.shortcut.execute_command(*command)
        return self._confirmed(key, [command])[0]

    def all_durably(self, commands: Sequence[Command]) -> list[Any]:
        """As `durably`, for commands on any nodes whose first argument is their key."""
        if not self.replica_wait:
            return self.shortcut.send(commands)
        by_node: dict[Client, list[int]] = {}
        for index, command in enumerate(commands):
            by_node.setdefault(self.node_of(command[1]), []).append(index)
        replies: dict[int, Any] = {}
        for indexes in by_node.values():
            batch = [commands[index] for index in indexes]
            replies.update(zip(indexes, self._confirmed(batch[0][1], batch), strict=True))
        return [replies[index] for index in range(len(commands))]

    def require_whole(self) -> None:
        """Raise unless every primary takes a write, and its replicas confirm it where they must."""
        for key in self._barriers().values() if self.clustered or self.replica_wait else ():
            write = ("SET", key, 1, "EX", _BARRIER_SECONDS)
            with self.reaching(key) as node:
                if self.replica_wait:
                    self._waiting(node, [write])
                else:
                    node.execute_command(*write)

    def _confirmed(self, key: str, commands: Sequence[Command]) -> list[Any]:
        with self.reaching(key) as node:
            # If each request waited in vain, one node without replicas would stall a whole process.
            if time.monotonic() < self._refusing_until.get(node, 0):
                raise NotReplicated("the replicas did not answer a moment ago")
            # WAIT covers only the writes of its own connection, so a read needs a write behind it.
            barrier = self._barriers().get(node) or key[: key.index("}") + 1] + ":barrier"
            return self._waiting(node, [*commands, ("EVAL", _TOUCH, 1, barrier, _BARRIER_SECONDS)])[:-1]

    def _waiting(self, node: Client, commands: Sequence[Command]) -> list[Any]:
        *replies, replicas = pipelined(node, [*commands, ("WAIT", self.replica_wait, _REPLICA_WAIT_MS)])
        if replicas < self.replica_wait:
            self._refusing_until[node] = time.monotonic() + _REFUSING_SECONDS
            raise NotReplicated(f"{replicas} of {self.replica_wait} replicas answered")
        self._refusing_until.pop(node, None)
        return replies

    def _barriers(self) -> dict[Client, str]:
        """A key on each primary."""
        found: dict[Client, str] = {}
        wanted = len(primaries(self.client))
        for key in _BARRIERS:
            found.setdefault(self.node_of(key), key)
            if len(found) >= wanted:
                break
        return found


def primaries(client: Client) -> list[Client]:
    clustered = isinstance(client, redis.RedisCluster)
    return list(map(client.get_redis_connection, client.get_primaries())) if clustered else [client]


def check_fitness(client: Client) -> None:
    """Refuse a store that could lose an acknowledged event."""
    for node in primaries(client):
        info = node.info()
        if info["loading"]:  # Until that is done, it says that it does not persist.
            raise redis.BusyLoadingError("the store is loading its data")
        if int(str(info["redis_version"]).split(".")[0]) < 7:
            raise UnfitStore(
                f"The store runs Redis {info['redis_version']}. Wye needs 7.0 or later, or Valkey."
            )
        if info["maxmemory_policy"] != "noeviction":
            raise UnfitStore(
                f"The store evicts keys (maxmemory-policy {info['maxmemory_policy']}), which would delete "
                "matches. Set `maxmemory-policy noeviction`."
            )
        if not info["aof_enabled"]:
            raise UnfitStore(
                "The store does not persist each write. Set `appendonly yes` and `appendfsync always`."
            )
        try:
            fsync = node.config_get("appendfsync").get("appendfsync", "always")
        except redis.ResponseError:
            continue  # Hosted stores often hide CONFIG.
        if fsync != "always":
            raise UnfitStore(
                f"The store has `appendfsync {fsync}`, so a power cut would lose accepted moves. "
                "Set `appendfsync always`."
            )
