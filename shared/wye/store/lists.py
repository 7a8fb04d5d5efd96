"""Lists of matches, newest first: each player's, and the public ones by status and game."""

from collections.abc import Sequence

from wye.domain.match import Match
from wye.store.shortcut import Command
from wye.store.store import Store

PUBLIC_STATUSES = ("waiting", "playing", "finished")
FINISHED_KEPT = 10_000
"""For each game. Older matches stay in their players' lists."""
CURSOR_PATTERN = r"[0-9]{13}[a-z2-7]{16}"


def public_key(status: str, game: str) -> str:
    return f"wye:{{lists}}:{status}:{game}"


def player_key(player_id: str, *, active: bool) -> str:
    return f"wye:{{u{player_id}}}:{'active' if active else 'matches'}"


def member(match: Match) -> str:
    """Members sort by age as plain text, so one also serves as a cursor."""
    return f"{match.created_at:013}{match.id}"


def memberships(match: Match) -> dict[str, bool]:
    """Each list that the match could be in, and whether it is."""
    listed = not match.setup.private and (
        match.status != "waiting" or any(seat.kind == "open" for seat in match.seats)
    )
    lists = {
        public_key(status, match.setup.game): listed and status == match.status for status in PUBLIC_STATUSES
    }
    for player in {*match.players, *match.departed}:
        lists[player_key(player, active=True)] = player in match.players and match.ending is None
        lists[player_key(player, active=False)] = match.seat_of(player) is not None
    return lists


class Lists:
    def __init__(self, store: Store) -> None:
        self._store = store

    def file(self, matches: Sequence[Match]) -> None:
        """It waits for replicas, or a failover could undo it after its outbox entry is gone."""
        commands: list[Command] = []
        for match in matches:
            for key, belongs in memberships(match).items():
                commands.append(("ZADD", key, 0, member(match)) if belongs else ("ZREM", key, member(match)))
            if match.status == "finished":
                finished = public_key("finished", match.setup.game)
                commands.append(("ZREMRANGEBYRANK", finished, 0, -FINISHED_KEPT - 1))
        self._store.all_durably(commands)

    def everything(self, key: str) -> list[str]:
        return [one[13:].decode() for one in self._store.client.zrange(key, 0, -1)]

    def page(self, keys: Sequence[str], cursor: str | None, limit: int) -> tuple[list[str], str | None]:
        """Match ids from several lists together, and the cursor of the next page."""
        pipeline = self._store.client.pipeline(transaction=False)
        for key in keys:
            pipeline.zrevrangebylex(key, f"({cursor}" if cursor else "+", "-", 0, limit + 1)
        members = sorted({one.decode() for reply in pipeline.execute() for one in reply}, reverse=True)
        return [one[13:] for one in members[:limit]], members[limit - 1] if len(members) > limit else None
