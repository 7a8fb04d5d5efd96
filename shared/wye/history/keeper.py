"""Keeping the lists of matches true, in the store and in the archive."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from wye.core.services import Finding
from wye.history.model.lists import PUBLIC_STATUSES, List, PlayerList, PublicList, memberships
from wye.history.service import HistoryService
from wye.history.store.lists import DISPOSABLE_KEYS, key_of
from wye.matches.hooks import MatchObserver
from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.view import View, match_id_at, position
from wye.matches.service.commands import MatchCommands
from wye.matches.service.queries import MatchQueries
from wye.players.directory import PlayerDirectory


class ListKeeper(MatchObserver):
    disposable_keys = DISPOSABLE_KEYS

    def __init__(
        self,
        history: HistoryService,
        log: MatchLog,
        queries: MatchQueries,
        commands: MatchCommands,
        players: PlayerDirectory,
    ) -> None:
        self._history, self._lists, self._archived = history, history.lists, history.archived
        self._log, self._queries, self._commands, self._players = log, queries, commands, players

    def before_change_is_announced(self, matches: Sequence[Match]) -> None:
        self._update_lists(matches)
        # An erasure looks in the lists after it deletes the account, and this looks for the account after it
        # has changed the lists. So whichever comes second sees the other.
        running = [match for match in matches if match.ending is None]
        known = self._players.find(player for match in running for player in _concerned(match))
        for match in running:
            for player in _concerned(match):
                if player not in known or (known[player].banned and match.status == "waiting"):
                    self._commands.withdraw(player, match.id, may_resign=player not in known)

    def erase(self, player_id: str) -> None:
        for match_id in self._history.active_match_ids(player_id):
            self._commands.withdraw(player_id, match_id)

    def account_changed(self, player_id: str) -> None:
        """Clear a banned player's tables, seats and invitations. Matches in play are left to a ruling."""
        for match_id in (
            self._history.active_match_ids(player_id) if self._players.get(player_id).banned else ()
        ):
            self._commands.withdraw(player_id, match_id, may_resign=False)

    def player_blocked(self, player_id: str, other: str) -> None:
        """Take a player out of the tables and invitations that they share with one whom they block."""
        theirs = set(self._history.active_match_ids(other))
        for match_id in theirs.intersection(self._history.active_match_ids(player_id)):
            self._commands.withdraw(player_id, match_id, may_resign=False)

    def add_to_archive(self, connection: Connection, views: Sequence[View]) -> None:
        self._archived.add(connection, views)

    def remove_from_archive(self, connection: Connection, positions: Sequence[str]) -> None:
        self._archived.remove(connection, positions)

    def after_leaving_store(self, views: Sequence[View]) -> None:
        self._lists.drop(views)

    def audit_match(self, match: Match) -> Iterator[str]:
        expected, at = memberships(match), position(match.created_at, match.id)
        stored = self._lists.contain([(which, at) for which in expected])
        has_moved = self._log.has_moved(match.id)
        for (which, belongs), is_there in zip(expected.items(), stored, strict=True):
            if belongs != is_there and not (belongs and (has_moved or self._lists.has_aged_out(which, at))):
                yield f"it is {'missing from' if belongs else 'wrongly in'} the list {key_of(which)}"
        if has_moved and not self._archived.agree_with(self._queries.project(match).public):
            yield "its entries in the archive's lists differ from the log"

    def rebuild_match(self, match: Match) -> None:
        if not self._log.has_moved(match.id):
            self._update_lists([match])
            return
        self._players.keep(_participants(match))
        self._lists.drop([view := self._queries.project(match).public])
        if not self._archived.agree_with(view):
            self._archived.repair(view)

    def audit(self) -> Iterator[Finding]:
        for key, member in self._strays():
            match_id = match_id_at(member.decode(errors="replace"))
            yield Finding(f"match {match_id}", f"no log accounts for its entry in {key}")
        for at in self._archived.strays():
            yield Finding(f"match {match_id_at(at)}", "no log accounts for its entry in the archive's lists")
        for which in self._archived.miscounted():
            yield Finding(
                f"totals of {which.player or 'the server'}",
                f"the count for {which.game} is wrong, in its list {which.id}",
            )

    def rebuild(self) -> list[Finding]:
        for key, member in self._strays():
            self._lists.remove(key, member)
        self._archived.remove_strays()
        for which in self._archived.miscounted():
            self._archived.recount(which)
        return []

    def _update_lists(self, matches: Sequence[Match]) -> None:
        self._players.keep(player for match in matches for player in _participants(match))
        # Lists are in other slots than logs, so a slow worker could store an old state over a newer one,
        # or list a match again that the archiver has taken out.
        while matches:
            self._lists.update(matches)
            if gone := [one for one in matches if one.ending and self._log.has_moved(one.id)]:
                self._lists.drop([self._queries.project(one).public for one in gone])
            grown = [one.id for one in matches if not self._log.ends_with(one.id, one.version, one.head)]
            matches = [one[0] for one in self._log.catch_up_all(grown) if not isinstance(one, Exception)]

    def _strays(self) -> Iterator[tuple[str, bytes]]:
        """Yield the entries that `audit_match` does not look at, since no log accounts for them."""
        for key, member in self._lists.entries():
            if not self._could_hold(key, member.decode(errors="replace")):
                yield key, member

    def _could_hold(self, key: str, at: str) -> bool:
        match_id = match_id_at(at)
        try:
            commands = list(self._log.commands(match_id))
        except UnknownMatch:
            return False
        except BrokenLog:
            return True  # It is reported as broken, and its entries are left alone.
        events = [event for _, events in commands for event in events]
        if not (events and isinstance(created := events[0], ev.Created)):
            return True
        players = [seat.player for seat in created.seats if seat.player]
        players += [event.player for event in events if isinstance(event, ev.Joined)]
        lists: list[List] = [PublicList(status, created.game) for status in PUBLIC_STATUSES]
        lists += [PlayerList(player, active) for player in players for active in (True, False)]
        return at == position(commands[0][0], match_id) and key in map(key_of, lists)


def _participants(match: Match) -> list[str]:
    seated = (seat.player for seat in match.seats if seat.kind == "player")
    return [player for player in (match.setup.creator, *seated) if player]


def _concerned(match: Match) -> set[str]:
    """Return a match's players, and while it waits its creator, who need not have a seat."""
    return {*match.players, *filter(None, [match.setup.creator if match.status == "waiting" else None])}
