"""Counting the tables that each player has open, so that they cannot add up without end."""

from collections.abc import Sequence

from wye.core.refusals import TooMany
from wye.matches.hooks import MatchObserver
from wye.matches.model.match import Match
from wye.matches.model.timing import UNFILLED
from wye.matches.service.commands import MatchCommands
from wye.players.directory import PlayerDirectory
from wye.storage.fast_connection import Command
from wye.storage.store import Store, player_key

_RETRY_SECONDS = 60


class Hosting(MatchObserver):
    disposable_keys = (r"wye:\{u\w+\}:hosting",)
    max_tables = 1000
    """Above the invitations for a whole round robin of a large club."""

    def __init__(self, store: Store, players: PlayerDirectory, commands: MatchCommands) -> None:
        self._store, self._players, self._commands = store, players, commands

    def before_table_is_opened(self, creator: str, invited: Sequence[str]) -> None:
        unexpired = self._store.estimate_now() - UNFILLED
        if self._store.fast.execute_command("ZCOUNT", _key(creator), unexpired, "+inf") >= self.max_tables:
            detail = f"You have {self.max_tables:,} tables that wait for players. Cancel some first."
            raise TooMany("too_many_tables", detail, _RETRY_SECONDS)

    def before_change_is_announced(self, matches: Sequence[Match]) -> None:
        commands: list[Command] = []
        for match in matches:
            if creator := match.setup.creator:
                key = _key(creator)
                added = [("ZADD", key, match.created_at, match.id), ("PEXPIRE", key, UNFILLED)]
                commands += added if match.status == "waiting" else [("ZREM", key, match.id)]
        self._store.fast.send(commands)

    def rebuild_match(self, match: Match) -> None:
        self.before_change_is_announced([match])

    def account_changed(self, player_id: str) -> None:
        if self._players.get(player_id).banned:
            self.erase(player_id)

    def erase(self, player_id: str) -> None:
        """Cancel a player's tables, including those at which they have no seat."""
        for match_id in self._store.client.zrange(_key(player_id), 0, -1):
            self._commands.withdraw(player_id, match_id.decode(), may_resign=False)
        self._store.client.delete(_key(player_id))


def _key(player_id: str) -> str:
    return player_key(player_id, "hosting")
