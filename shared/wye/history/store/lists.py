"""The lists of the matches that are in the store, as sorted sets of positions."""

from collections.abc import Iterator, Sequence

from wye.history.model.lists import PUBLIC_STATUSES, List, PlayerList, PublicList, memberships
from wye.matches.model.match import Match
from wye.matches.model.view import View, position
from wye.storage.fast_connection import Command
from wye.storage.store import Store, player_key

DISPOSABLE_KEYS = (r"wye:\{lists\}:.*", r"wye:\{u\w+\}:(active|matches)")
_PATTERNS = ("wye:{lists}:*", "wye:{u*}:active", "wye:{u*}:matches")
_SCAN_BATCH = 1000


def key_of(which: List) -> str:
    if isinstance(which, PlayerList):
        return player_key(which.player, "active" if which.active else "matches")
    return f"wye:{{lists}}:{which.status}:{which.game}"


class ListStore:
    finished_kept = 10_000
    """For each game. Older matches stay in their players' lists."""
    batch = 250

    def __init__(self, store: Store) -> None:
        self._store = store

    def update(self, matches: Sequence[Match]) -> None:
        """Put matches into their lists, and take them out of the others."""
        commands: list[Command] = []
        for match in matches:
            member = position(match.created_at, match.id)
            for which, belongs in memberships(match).items():
                commands.append(
                    ("ZADD", key_of(which), 0, member) if belongs else ("ZREM", key_of(which), member)
                )
            if match.status == "finished":
                finished = key_of(PublicList("finished", match.setup.game))
                commands.append(("ZREMRANGEBYRANK", finished, 0, -self.finished_kept - 1))
        # It waits for replicas, or a failover could undo it after its outbox entry is gone.
        self._store.all_durably(commands)

    def drop(self, views: Sequence[View]) -> None:
        """Take matches out of every list."""
        members: dict[List, list[str]] = {}
        for view in views:
            lists: list[List] = [PublicList(status, view.game) for status in PUBLIC_STATUSES]
            lists += [
                PlayerList(seat.player, active)
                for seat in view.seats
                for active in (True, False)
                if seat.player
            ]
            for which in lists:
                members.setdefault(which, []).append(position(view.created_at, view.id))
        self._store.all_durably([("ZREM", key_of(which), *some) for which, some in members.items()])

    def batches(
        self, lists: Sequence[List], cursor: str | None = None, size: int = 0, lowest: str = ""
    ) -> Iterator[list[str]]:
        """Yield the positions in several lists together, newest first. The first batch has `size` of them."""
        size = size or self.batch
        while True:
            pipeline = self._store.client.pipeline(transaction=False)
            for which in lists:
                pipeline.zrevrangebylex(key_of(which), f"({cursor}" if cursor else "+", f"[{lowest}", 0, size)
            batch = sorted({one.decode() for reply in pipeline.execute() for one in reply}, reverse=True)[
                :size
            ]
            yield batch
            if len(batch) < size:
                return
            cursor, size = batch[-1], self.batch

    def split_active(self, player_id: str) -> tuple[list[str], list[str]]:
        """Split a player's active list into where they sit and where they are invited, newest first."""
        keys = [key_of(PlayerList(player_id, active)) for active in (True, False)]
        seated, invited = self._store.client.zinter(keys), self._store.client.zdiff(keys)
        return [one.decode() for one in reversed(seated)], [one.decode() for one in reversed(invited)]

    def contain(self, entries: Sequence[tuple[List, str]]) -> list[bool]:
        """Return whether each list holds the position that is given with it."""
        scores = self._store.fast.send([("ZSCORE", key_of(which), member) for which, member in entries])
        return [score is not None for score in scores]

    def has_aged_out(self, which: List, member: str) -> bool:
        if not (isinstance(which, PublicList) and which.status == "finished"):
            return False
        return bool(self._store.client.zlexcount(key_of(which), f"({member}", "+") >= self.finished_kept)

    def entries(self) -> Iterator[tuple[str, bytes]]:
        """Yield the key and the position of every entry, by a scan of the store."""
        client = self._store.client
        for pattern in _PATTERNS:
            for key in map(bytes.decode, client.scan_iter(pattern, count=_SCAN_BATCH)):
                yield from ((key, member) for member, _ in client.zscan_iter(key, count=_SCAN_BATCH))

    def remove(self, key: str, member: bytes) -> None:
        self._store.client.zrem(key, member)
