"""The names of a match's keys, and of those that it shares with its partition."""

from wye.core.ids import is_id
from wye.matches.log import UnknownMatch
from wye.storage.store import Store

OUTBOX, FEED, SET_ASIDE, FAILURES = "outbox", "feed", "feed:aside", "feed:failures"
DEADLINES, PENDING_AI_MOVES, HEARTBEAT = "deadlines", "owed", "pulse"
ARCHIVED, TO_ARCHIVE, STALE = "archived", "to-archive", "stale"


def log_key(store: Store, match_id: str) -> str:
    if not is_id(match_id):
        raise UnknownMatch
    return store.match_key(match_id, "log")


def partition_keys(store: Store, match_id: str, *names: str) -> list[str]:
    partition = store.partition_of(match_id)
    return [store.key(partition, name) for name in names]
