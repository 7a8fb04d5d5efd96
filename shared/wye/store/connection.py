"""Connections to one server, a cluster, or the primary that Sentinel names."""

import hashlib
from importlib import resources
from typing import Any
from urllib.parse import unquote, urlsplit

import redis
from redis.backoff import ConstantBackoff, NoBackoff
from redis.exceptions import NoScriptError, RedisClusterException
from redis.retry import Retry

STORE_FAULTS = (redis.RedisError, RedisClusterException)
"""What is raised when the store is down, full, read-only or not replicating."""

TIMEOUT_SECONDS = 5
_MOST_CONNECTIONS = 64
_OPTIONS: dict[str, Any] = {"protocol": 2, "socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": 2}

# redis-py types each reply as "a value or an awaitable of one", which no caller can use.
Client = Any


class SentinelAddress:
    """`sentinel://[:password@]host:port[,host:port...]/name[/db]`. The password is the primary's."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        login, _, hosts = parts.netloc.rpartition("@")
        username, _, password = login.partition(":")
        self.username, self.password = unquote(username) or None, unquote(password) or None
        self.hosts = [
            (host, int(port)) for host, _, port in (one.rpartition(":") for one in hosts.split(","))
        ]
        self.name, _, db = parts.path.strip("/").partition("/")
        self.db = int(db or 0)


def connect(url: str) -> Client:
    """A client for one server or Sentinel's primary. It connects on first use."""
    # A blind retry could repeat a write, so each caller decides what is safe to repeat.
    options = {**_OPTIONS, "retry": Retry(NoBackoff(), 0)}
    if url.startswith("sentinel://"):
        at = SentinelAddress(url)
        sentinel: Client = redis.Sentinel
        return sentinel(at.hosts, sentinel_kwargs=options, **options).master_for(
            at.name, username=at.username, password=at.password, db=at.db, max_connections=10_000
        )
    pool: Client = redis.BlockingConnectionPool
    return redis.Redis(
        connection_pool=pool.from_url(
            url, max_connections=_MOST_CONNECTIONS, timeout=TIMEOUT_SECONDS, **options
        )
    )


def connect_store(url: str) -> Client:
    """As `connect`, but the address of any node of a cluster gives a client for the whole cluster."""
    client = connect(url)
    if not client.info("cluster").get("cluster_enabled"):
        return client
    client.connection_pool.disconnect()
    return redis.RedisCluster.from_url(
        url,
        retry=Retry(ConstantBackoff(0.1), 2),
        require_full_coverage=False,
        max_connections=10_000,
        **_OPTIONS,
    )


def answers(url: str) -> bool:
    """Whether a server is up and has loaded its data."""
    client = connect(url)
    try:
        return bool(client.ping())
    except STORE_FAULTS:
        return False
    finally:
        client.connection_pool.disconnect()


class Script:
    """A Lua script from the `lua` folder."""

    def __init__(self, name: str) -> None:
        self.source = resources.files("wye.store").joinpath("lua", f"{name}.lua").read_text()
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def run(self, client: Client, keys: list[str], args: list[Any]) -> Any:
        try:
            return client.evalsha(self.sha, len(keys), *keys, *args)
        except NoScriptError:
            return client.eval(self.source, len(keys), *keys, *args)
