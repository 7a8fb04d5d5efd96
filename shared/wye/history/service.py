"""Keeping the lists of matches, and reading them."""

from collections.abc import Iterator, Sequence

from wye import games
from wye.core.refusals import Invalid
from wye.core.services import Finding
from wye.history import model
from wye.history.model import PUBLIC_STATUSES, List, PlayerList, PublicList, match_id_at
from wye.history.store import DISPOSABLE_KEYS, ListStore, key_of
from wye.matches.hooks import MatchObserver
from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.view import View, is_listed_for
from wye.matches.service.commands import MatchCommands
from wye.matches.service.queries import MatchQueries
from wye.players.directory import PlayerDirectory
from wye.storage.store import Store

Page = tuple[list[View], str | None]
"""Views, and the cursor of the next page."""


class HistoryService(MatchObserver):
    disposable_keys = DISPOSABLE_KEYS
    max_hidden = 1000
    """How many private matches one request passes over. A page that meets more comes short."""

    def __init__(
        self,
        store: Store,
        log: MatchLog,
        queries: MatchQueries,
        commands: MatchCommands,
        players: PlayerDirectory,
    ) -> None:
        self.lists = ListStore(store)
        self._log, self._queries, self._commands, self._players = log, queries, commands, players

    def public_matches(
        self,
        viewer: str | None,
        cursor: str | None,
        limit: int,
        status: str | None = None,
        game: str | None = None,
    ) -> Page:
        if game is not None and game not in games.names():
            raise Invalid("unknown_game", f"game: Must be one of {', '.join(games.names())}.")
        statuses, names = [status] if status else PUBLIC_STATUSES, [game] if game else games.names()
        batch = next(
            self.lists.batches(
                [PublicList(one, name) for one in statuses for name in names], cursor, limit + 1
            )
        )
        match_ids, following = model.page(((position, True) for position in batch), cursor, limit, 0)
        found = [one for one in self._queries.projections(match_ids) if one.public.status in statuses]
        return self._queries.named_views(found, viewer), following

    def player_matches(
        self, player_id: str, viewer: str | None, cursor: str | None, limit: int, *, active: bool
    ) -> Page:
        """Return a page of a player's matches, without private ones that the viewer has no part in."""
        self._players.get(player_id)
        batches = self.lists.batches([PlayerList(player_id, active)], cursor, limit + 1)
        entries = (entry for batch in batches for entry in self._with_visibility(batch, player_id, viewer))
        match_ids, following = model.page(entries, cursor, limit, self.max_hidden)
        # A list can be a moment behind its matches.
        found = [one for one in self._queries.projections(match_ids) if one.is_visible_to(viewer)]
        found = [one for one in found if not (active and one.public.over)]
        return self._queries.named_views(found, viewer), following

    def match_ids_of(self, player_id: str, *, active: bool) -> Iterator[str]:
        """Yield the ids of a player's matches, private ones included, newest first."""
        for batch in self.lists.batches([PlayerList(player_id, active)]):
            yield from map(match_id_at, batch)

    def before_change_is_announced(self, matches: Sequence[Match]) -> None:
        self._update_lists(matches)
        # An erasure looks in the lists after it deletes the account, and this looks for the account after it
        # has changed the lists. So whichever comes second sees the other.
        running = [match for match in matches if match.ending is None]
        known = self._players.find(player for match in running for player in match.players)
        for match in running:
            for erased in set(match.players) - known.keys():
                self._commands.withdraw(erased, match.id)

    def erase(self, player_id: str) -> None:
        for match_id in self.match_ids_of(player_id, active=True):
            self._commands.withdraw(player_id, match_id)

    def audit_match(self, match: Match) -> Iterator[str]:
        expected, position = model.memberships(match), model.position(match.created_at, match.id)
        stored = self.lists.contain([(which, position) for which in expected])
        for (which, belongs), is_there in zip(expected.items(), stored, strict=True):
            if belongs != is_there and not (belongs and self.lists.has_aged_out(which, position)):
                yield f"it is {'missing from' if belongs else 'wrongly in'} the list {key_of(which)}"

    def rebuild_match(self, match: Match) -> None:
        self._update_lists([match])

    def audit(self) -> Iterator[Finding]:
        for key, member in self._strays():
            match_id = match_id_at(member.decode(errors="replace"))
            yield Finding(f"match {match_id}", f"no log accounts for its entry in {key}")

    def rebuild(self) -> list[Finding]:
        for key, member in self._strays():
            self.lists.remove(key, member)
        return []

    def _with_visibility(self, batch: list[str], owner: str, viewer: str | None) -> list[tuple[str, bool]]:
        """Pair each position with whether the viewer may see it. That needs no replay."""
        if viewer == owner:
            return [(position, True) for position in batch]
        setups = self._log.setups(list(map(match_id_at, batch)))
        hidden = [one for one in batch if not _is_open_to(setups.get(match_id_at(one)), viewer)]
        if viewer:
            seated = self.lists.contain([(PlayerList(viewer, active=False), one) for one in hidden])
            hidden = [one for one, has_seat in zip(hidden, seated, strict=True) if not has_seat]
        return [(position, position not in hidden) for position in batch]

    def _update_lists(self, matches: Sequence[Match]) -> None:
        # Lists are in other slots than logs, so a slow worker could store an old state over a newer one.
        while matches:
            self.lists.update(matches)
            moved = [one.id for one in matches if not self._log.ends_with(one.id, one.version, one.head)]
            matches = [one[0] for one in self._log.catch_up_all(moved) if not isinstance(one, Exception)]

    def _strays(self) -> Iterator[tuple[str, bytes]]:
        """Yield the entries that `audit_match` does not look at, since no log accounts for them."""
        for key, member in self.lists.entries():
            if not self._could_hold(key, member.decode(errors="replace")):
                yield key, member

    def _could_hold(self, key: str, position: str) -> bool:
        match_id = match_id_at(position)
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
        return position == model.position(commands[0][0], match_id) and key in map(key_of, lists)


def _is_open_to(setup: ev.Created | None, viewer: str | None) -> bool:
    """Return whether a match is public, or named the viewer when it was created."""
    return setup is not None and is_listed_for(viewer, setup.private, [seat.player for seat in setup.seats])
