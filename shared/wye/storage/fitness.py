"""Opening the store, and refusing one that could lose an acknowledged event."""

import redis

from wye.core.settings import Settings
from wye.storage.connection import Client, connect, connect_store
from wye.storage.store import UnfitStore, primaries


def open_clients(settings: Settings) -> tuple[Client, Client]:
    """Connect to the store and the broker. Raises `UnfitStore` where matches could be lost."""
    if not settings.store_url:
        raise UnfitStore("Set WYE_STORE_URL to the address of a Redis or Valkey server.")
    try:
        store = connect_store(settings.store_url)
        broker = connect(settings.broker_url or settings.store_url)
    except (ValueError, TypeError) as error:  # A TypeError for an unknown parameter after `?`.
        raise UnfitStore(f"WYE_STORE_URL or WYE_BROKER_URL is not a usable address: {error}") from None
    except redis.AuthenticationError:
        raise UnfitStore("The store refuses the password in WYE_STORE_URL.") from None
    if isinstance(store, redis.RedisCluster) and not settings.broker_url:
        raise UnfitStore("Celery cannot use a cluster. Set WYE_BROKER_URL to a server of its own.")
    if not settings.unsafe_store:
        _check_fitness(store)
    return store, broker


def _check_fitness(client: Client) -> None:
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
