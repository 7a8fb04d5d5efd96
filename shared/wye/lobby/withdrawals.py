"""Taking a person out of the tables that could start a second clock of theirs."""

from collections.abc import Iterator

from wye.history.service import HistoryService
from wye.matches.hooks import FeedConsumer
from wye.matches.model import lifecycle
from wye.matches.model.match import Match
from wye.matches.service.commands import MatchCommands
from wye.matches.service.queries import MatchQueries
from wye.players.directory import PlayerDirectory

_NEWEST = 50
"""How many of a person's matches and tables are looked at, since this worker also seats pairings."""


class Withdrawals(FeedConsumer):
    consumer_name = "withdrawals"
    milestones = frozenset({"started"})

    def __init__(
        self,
        history: HistoryService,
        queries: MatchQueries,
        commands: MatchCommands,
        players: PlayerDirectory,
    ) -> None:
        self._history, self._queries, self._commands, self._players = history, queries, commands, players

    def consume(self, match: Match) -> None:
        for player_id, table in self._superseded_by(match):
            self._commands.withdraw(player_id, table, may_resign=False)

    def is_behind(self, match: Match) -> bool:
        return any(self._superseded_by(match))

    def _superseded_by(self, match: Match) -> Iterator[tuple[str, str]]:
        """Yield each person of a timed match with each timed table at which they sat before it began."""
        if match.status != "playing" or not lifecycle.has_live_clock(match):
            return
        for player in (one for one in self._players.find(match.players).values() if not one.bot):
            seated = [
                one for one in self._history.current_match_ids(player.id)[0][:_NEWEST] if one != match.id
            ]
            for table in self._queries.projections(seated):
                view = table.public
                is_timed = view.clock and view.clock.initial
                if view.status == "waiting" and is_timed and view.updated_at <= (match.started_at or 0):
                    yield player.id, view.id
