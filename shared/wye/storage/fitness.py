"""What a server must be like, so that it cannot lose an acknowledged event."""

import redis

from wye.storage.connection import Client

ACL = "~* &wye:* +@all -@admin -flushall -flushdb +config|get"
"""All that Wye needs of a user of the store or the broker."""


def why_unfit(node: Client) -> str | None:
    """Say what must be changed about a server's settings, if anything."""
    info = node.info("persistence", "memory")
    if info["loading"]:  # Until that is done, it says that it does not persist.
        raise redis.BusyLoadingError("the store is loading its data")
    if info["maxmemory_policy"] != "noeviction":
        return (
            f"The store evicts keys (maxmemory-policy {info['maxmemory_policy']}), which would delete "
            "matches. Set `maxmemory-policy noeviction`."
        )
    if not info.get("aof_enabled"):
        return (
            "The store does not persist each write. Set `appendonly yes` and `appendfsync always`. If its "
            "host cannot, use another, or accept with WYE_UNSAFE_STORE=on that a crash can lose moves."
        )
    try:
        config = node.config_get("*appendfsync*")
    except redis.ResponseError:
        return None  # Hosted stores often hide CONFIG.
    for name, right in (("appendfsync", "always"), ("no-appendfsync-on-rewrite", "no")):
        if config.get(name, right) != right:
            return (
                f"The store has `{name} {config[name]}`, so a power cut could lose accepted moves. "
                f"Set `{name} {right}`."
            )
    return None
