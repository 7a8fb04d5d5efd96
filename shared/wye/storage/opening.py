"""Opening the store and the broker, and refusing ones that Wye cannot use safely."""

import contextlib

import redis

from wye.core.settings import Settings
from wye.storage.connection import Client, connect, connect_store
from wye.storage.fitness import ACL, why_unfit
from wye.storage.store import META, UnfitStore, primaries

_CHANNEL = "wye:match:none"


def open_clients(settings: Settings) -> tuple[Client, Client]:
    """Connect to the store and the broker. Raises `UnfitStore` where matches could be lost."""
    if not settings.store_url:
        raise UnfitStore("Set WYE_STORE_URL to the address of a Redis or Valkey server.")
    try:
        store = connect_store(settings.store_url)
        broker = connect(settings.broker_url or settings.store_url)
        broker.connection_pool.connection_class(**broker.connection_pool.connection_kwargs)
        _require_usable(store)
    except (ValueError, TypeError) as error:  # A TypeError for an unknown parameter after `?`.
        raise UnfitStore(f"WYE_STORE_URL or WYE_BROKER_URL is not a usable address: {error}") from None
    except redis.AuthenticationError:
        raise UnfitStore("The store refuses the password in WYE_STORE_URL.") from None
    except redis.ResponseError as error:
        if not (isinstance(error, redis.exceptions.NoPermissionError) or "ACL failure" in str(error)):
            raise
        raise UnfitStore(f"The store's user lacks a permission ({error}). Give it `{ACL}`.") from None
    if isinstance(store, redis.RedisCluster) and not settings.broker_url:
        raise UnfitStore("Celery cannot use a cluster. Set WYE_BROKER_URL to a server of its own.")
    if not settings.unsafe_store:
        _require_fit(store)
    return store, broker


def _require_usable(store: Client) -> None:
    """Try a command of each sort that an ACL could forbid."""
    for node in primaries(store):
        if int((version := str(node.info("server")["redis_version"])).split(".")[0]) < 7:
            raise UnfitStore(f"The store runs Redis {version}. Wye needs 7.0 or later, or Valkey.")
    store.eval("return redis.call('EXISTS', KEYS[1])", 1, META)
    store.execute_command("SPUBLISH", _CHANNEL, "")


def _require_fit(store: Client) -> None:
    faults = list(map(why_unfit, primaries(store)))
    for replica in getattr(store, "get_replicas", list)():
        with contextlib.suppress(redis.RedisError):  # One that is down is checked if it is ever promoted.
            fault = why_unfit(store.get_redis_connection(replica))
            faults.append(fault and f"At the replica {replica.name}: {fault}")
    for fault in filter(None, faults):
        raise UnfitStore(fault)
