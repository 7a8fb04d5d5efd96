"""The store as a whole: its partitions, its fitness, and the wait for replicas."""

import zlib
from typing import Any

import redis

from wye.store.connection import Client, Script

LAYOUT = 1
"""The version of the keys and encodings."""
META = "wye:meta"
_REPLICA_WAIT_MS = 2000


class UnfitStore(Exception):
    """The message says what to change."""


class NotReplicated(redis.RedisError):
    """The primary has the data, but too few replicas said that they do."""


class Store:
    def __init__(self, client: Client, partitions: int = 16, replica_wait: int = 0) -> None:
        """`partitions` applies to an empty store only, since it is fixed for the life of the data."""
        self.client = client
        self.clustered = isinstance(client, redis.RedisCluster)
        self.replica_wait = replica_wait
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

    def now(self) -> int:
        seconds, microseconds = self.node_of(META).time()
        return int(seconds * 1000 + microseconds // 1000)

    def node_of(self, key: str) -> Client:
        return self.client.get_node_from_key(key).redis_connection if self.clustered else self.client

    def memory_used(self) -> float:
        """The fullest node's share of its `maxmemory`, or 0 where there is no limit."""
        infos = [node.info("memory") for node in primaries(self.client)]
        return max(
            (info["used_memory"] / info["maxmemory"] for info in infos if info["maxmemory"]), default=0
        )

    def run(self, script: Script, keys: list[str], args: list[Any]) -> Any:
        """Run a script that writes lasting data."""
        if not self.replica_wait:
            return script.run(self.client, keys, args)
        return self.durably(keys[0], "EVAL", script.source, len(keys), *keys, *args)

    def durably(self, key: str, *command: Any) -> Any:
        """Run a command on `key`, and return only when the replicas hold all that it wrote or saw."""
        if not self.replica_wait:
            return self.client.execute_command(*command)
        # WAIT covers only the writes of its own connection, so a read needs a write behind it.
        pipeline = self.node_of(key).pipeline(transaction=False)
        pipeline.execute_command(*command)
        pipeline.set(key[: key.index("}") + 1] + ":barrier", 1, px=1000)
        pipeline.wait(self.replica_wait, _REPLICA_WAIT_MS)
        reply, _, replicas = pipeline.execute()
        if replicas < self.replica_wait:
            raise NotReplicated(f"{replicas} of {self.replica_wait} replicas answered")
        return reply


def primaries(client: Client) -> list[Client]:
    clustered = isinstance(client, redis.RedisCluster)
    return [node.redis_connection for node in client.get_primaries()] if clustered else [client]


def check_fitness(client: Client) -> None:
    """Refuse a store that could lose an acknowledged event."""
    for node in primaries(client):
        info = node.info()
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
