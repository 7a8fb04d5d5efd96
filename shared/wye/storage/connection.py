"""Connections to one server, a cluster, or the primary that Sentinel names."""

import hashlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisClusterException
from redis.retry import Retry

from wye.core.offload import OffloadFailed


class ArchiveUnavailable(Exception):
    """The SQL archive is down, full, or not the one that belongs to the store."""


STORE_FAULTS = (redis.RedisError, RedisClusterException, ArchiveUnavailable, OffloadFailed)
"""What is raised when the store or its archive is down, full, read-only, not replicating or out of reach."""

TIMEOUT_SECONDS = 5
_MAX_CONNECTIONS = 64
_SENTINEL_PORT = 26379
_OPTIONS: dict[str, Any] = {
    "protocol": 2,
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": 2,
    # A blind retry could repeat a write, so each caller decides what is safe to repeat.
    "retry": Retry(NoBackoff(), 0),
}

# redis-py types each reply as "a value or an awaitable of one", which no caller can use.
Client = Any


class SentinelAddress:
    """`sentinel://[:password@]host[:port][,host[:port]...]/name[/db][?sentinel_password=...]`.

    The first password is the primary's.
    """

    def __init__(self, url: str) -> None:
        nodes = [urlsplit(one) for one in _each_host(url)]
        first = nodes[0]
        self.username, self.password = (
            unquote(one or "") or None for one in (first.username, first.password)
        )
        self.hosts = [(node.hostname or "localhost", node.port or _SENTINEL_PORT) for node in nodes]
        self.name, _, db = first.path.strip("/").partition("/")
        if not self.name:
            raise ValueError("it lacks the primary's name, as in sentinel://host:26379/NAME.")
        self.db = int(db or 0)
        self.sentinel_password = parse_qs(first.query).get("sentinel_password", [None])[0]


class _Cluster(redis.RedisCluster):
    def get_node(self, host: Any = None, port: Any = None, node_name: Any = None) -> Any:
        """Find a node, even one that has no slot yet. redis-py fails when a slot is moving to such a one."""
        nodes: Client = self.nodes_manager
        if (known := nodes.get_node(host, port, node_name)) or not (host and port):
            return known
        node: Client = redis.cluster.ClusterNode
        added = node(host, port)
        return nodes.nodes_cache.setdefault(added.name, added)


def connect(url: str) -> Client:
    """Return a client for one server or for Sentinel's primary. It connects on first use."""
    if url.startswith("sentinel://"):
        at = SentinelAddress(url)
        sentinel: Client = redis.Sentinel
        asking = _OPTIONS | {"password": at.sentinel_password}
        return sentinel(at.hosts, sentinel_kwargs=asking, **_OPTIONS).master_for(
            at.name, username=at.username, password=at.password, db=at.db, max_connections=10_000
        )
    pool: Client = redis.BlockingConnectionPool
    return redis.Redis(
        connection_pool=pool.from_url(
            _each_host(url)[0], max_connections=_MAX_CONNECTIONS, timeout=TIMEOUT_SECONDS, **_OPTIONS
        )
    )


def parameters_of(url: str) -> dict[str, Any]:
    """Return the arguments for a connection to one server, as `connect` reads them from a URL."""
    parse: Client = redis.connection.parse_url
    return dict(parse(_each_host(url)[0]))


def connect_store(url: str) -> Client:
    """Return a client as `connect` does, or for a whole cluster if the URL names some of its nodes."""
    seeds = [url] if url.startswith("sentinel://") else _each_host(url)
    seed = next((one for one in seeds[:-1] if answers(one)), seeds[-1])
    client = connect(seed)
    if client.info("cluster").get("cluster_enabled"):
        client.connection_pool.disconnect()
        return _Cluster.from_url(seed, require_full_coverage=False, max_connections=10_000, **_OPTIONS)
    if len(seeds) > 1:
        raise ValueError("it names several hosts, but they are not a cluster.")
    return client


def _each_host(url: str) -> list[str]:
    """Split a URL with several hosts, separated by commas, into one URL for each."""
    found = re.fullmatch(r"(\w+://(?:[^/?]*@)?)([^/?]*)(.*)", url)
    return [found[1] + host + found[3] for host in found[2].split(",")] if found else [url]


def answers(url: str) -> bool:
    """Return whether a server is up and has loaded its data."""
    client = connect(url)
    try:
        return bool(client.ping())
    except STORE_FAULTS:
        return False
    finally:
        client.connection_pool.disconnect()


class Script:
    """A Lua script that lies beside the module that runs it."""

    def __init__(self, module_file: str, name: str) -> None:
        self.source = Path(module_file).with_name(f"{name}.lua").read_text()
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def run(self, client: Client, keys: list[str], args: list[Any]) -> Any:
        try:
            return client.execute_command("EVALSHA", self.sha, len(keys), *keys, *args)
        except NoScriptError:
            return client.execute_command("EVAL", self.source, len(keys), *keys, *args)
