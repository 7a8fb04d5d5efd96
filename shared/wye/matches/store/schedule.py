"""Deadlines and pending AI moves, as sorted sets that each append keeps up to date."""

from collections.abc import Iterator

from wye.core.clock import DAY
from wye.matches.model import timing
from wye.matches.model.match import Match
from wye.matches.store.codec import tip
from wye.matches.store.keys import DEADLINES, HEARTBEAT, PENDING_AI_MOVES, partition_keys
from wye.storage.connection import Script
from wye.storage.store import Store

_BATCH = 500
_MAX_CLOCK = 15 * DAY
_RESCHEDULE = Script(__file__, "reschedule")


def scores(match: Match | None) -> list[int | str]:
    """Return a match's deadline, and since when its AI has been to act. Either is "" if there is none."""
    return [timing.deadline(match) or "", match.at if match.ai_to_act else ""] if match else ["", ""]


class Schedule:
    def __init__(self, store: Store) -> None:
        self._store = store

    def due(self, partition: int, now: int) -> list[str]:
        """Return the matches whose deadline has come."""
        return self._up_to(self._store.key(partition, DEADLINES), now)

    def pending_ai_moves(self, partition: int, since: int) -> list[str]:
        """Return the matches in which an AI has been to act since that time or earlier."""
        return self._up_to(self._store.key(partition, PENDING_AI_MOVES), since)

    def oldest_pending_ai_move(self) -> int | None:
        return self._store.lowest_score(PENDING_AI_MOVES)

    def hit_by(self, partition: int, outage_end: int) -> Iterator[str]:
        """Yield the matches whose clocks may have run in an outage. Each outage is gone through once."""
        client, heartbeat = self._store.client, self._store.key(partition, HEARTBEAT)
        if int(client.hget(heartbeat, "credited") or 0) >= outage_end:
            return
        for match_id, deadline in client.zscan_iter(self._store.key(partition, DEADLINES), count=_BATCH):
            if deadline < outage_end + _MAX_CLOCK:
                yield match_id.decode()
        client.hset(heartbeat, "credited", outage_end)

    def set(self, match_id: str, match: Match | None) -> None:
        """Derive a match's entries from its log again. With None, remove those of a match that has no log."""
        keys = [self._store.match_key(match_id, "log"), *self._keys(match_id)]
        _RESCHEDULE.run(self._store.client, keys, [match_id, *tip(match), *scores(match)])

    def differences(self, match: Match) -> Iterator[str]:
        """Say how a match's entries differ from its log."""
        deadline, ai_since = self._store.fast.send(
            [("ZSCORE", key, match.id) for key in self._keys(match.id)]
        )
        if deadline != timing.deadline(match):
            yield "its stored deadline differs from the log"
        if (ai_since is not None) != bool(match.ai_to_act):
            yield "the list of pending AI moves differs from the log"

    def entries(self) -> Iterator[tuple[str, bytes]]:
        """Yield the key and the match id of every entry."""
        for partition in range(self._store.partitions):
            for key in (self._store.key(partition, name) for name in (DEADLINES, PENDING_AI_MOVES)):
                yield from ((key, member) for member, _ in self._store.client.zscan_iter(key, count=_BATCH))

    def remove(self, key: str, member: bytes) -> None:
        self._store.client.zrem(key, member)

    def _keys(self, match_id: str) -> list[str]:
        return partition_keys(self._store, match_id, DEADLINES, PENDING_AI_MOVES)

    def _up_to(self, key: str, score: int) -> list[str]:
        return [one.decode() for one in self._store.client.zrangebyscore(key, "-inf", score, 0, _BATCH)]
