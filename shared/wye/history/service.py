"""Reading and searching the lists of matches. Each looks in the store first, and in the archive second."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from wye import games
from wye.core.batches import batches
from wye.core.refusals import Invalid
from wye.history.model.lists import PUBLIC_STATUSES, List, PlayerList, PublicList, merge, page
from wye.history.model.search import Search, Totals, totals
from wye.history.store.archived import ArchivedLists
from wye.history.store.lists import ListStore
from wye.matches.log import MatchLog
from wye.matches.model import events as ev
from wye.matches.model.view import Projection, View, is_listed_for, match_id_at
from wye.matches.service.queries import MatchQueries
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.storage.archive import Archive
from wye.storage.store import Store

Page = tuple[list[View], str | None]
"""Views, and the cursor of the next page."""

INVITATIONS_OF_A_SENDER = 3

_WALK_BATCH = 100
_MAX_SEATED, _MAX_INVITATIONS = 1000, 100
_MAX_BATCHES, _CREATORS_KEPT = 40, 50_000


class HistoryService:
    max_hidden = 1000
    """How many of the store's matches one request passes over. A page that meets more comes short."""

    def __init__(
        self,
        store: Store,
        archive: Archive,
        log: MatchLog,
        queries: MatchQueries,
        players: PlayerDirectory,
        contacts: Contacts,
    ) -> None:
        self.lists, self.archived = ListStore(store), ArchivedLists(archive)
        self._archive, self._log, self._queries, self._players = archive, log, queries, players
        self._contacts = contacts
        self._creators: dict[str, str | None] = {}

    def find(
        self,
        search: Search,
        status: str | None,
        cursor: str | None,
        limit: int,
        per_creator: int | None = None,
    ) -> Page:
        """Return a page of matches, newest first, without private ones that the viewer has no part in.

        `status` is a public one for the whole server, and `active` for a player. With `per_creator`, the
        page passes over the rest of each creator's tables or running matches.
        """
        self._check(search)
        views, cursor = self._page(search, status, cursor, limit, per_creator)
        if status == "waiting":  # The viewer could not join these.
            seated = {view.id: {seat.player for seat in view.seats if seat.player} for view in views}
            apart = self._contacts.apart_from(search.viewer, set().union(*seated.values()))
            views = [view for view in views if apart.isdisjoint(seated[view.id])]
        return views, cursor

    def find_all(self, search: Search, status: str | None = None) -> Iterator[View]:
        """Read the first page now, so that a failure comes before any output, and the others as needed."""

        def walk(views: list[View], cursor: str | None) -> Iterator[View]:
            yield from views
            while cursor:
                views, cursor = self._page(search, status, cursor, _WALK_BATCH)
                yield from views

        return walk(*self.find(search, status, None, _WALK_BATCH))

    def totals(self, search: Search) -> dict[str, Totals]:
        """Return a player's results in each game, over the matches that the viewer may see."""
        self._archive.require("Counting a player's matches")
        self._check(search)
        return totals(self.archived.lengths(search), games.names())

    def active_match_ids(self, player_id: str) -> Iterator[str]:
        """Yield the ids of a player's waiting and running matches, private ones included, newest first."""
        for batch in self.lists.batches([PlayerList(player_id, active=True)]):
            yield from map(match_id_at, batch)

    def current_match_ids(self, player_id: str) -> tuple[list[str], list[str]]:
        """Return the unfinished matches in which a player sits, and a few invitations of each sender."""
        seated, invited = self.lists.split_active(player_id)
        few = self._few_of_each_creator(batches(invited, self.lists.batch), None, INVITATIONS_OF_A_SENDER)
        shown = (match_id_at(at) for at, is_shown in few if is_shown)
        return list(map(match_id_at, seated[:_MAX_SEATED])), list(itertools.islice(shown, _MAX_INVITATIONS))

    def _few_of_each_creator(
        self, positions: Iterable[list[str]], search: Search | None, allowed: int
    ) -> Iterator[tuple[str, bool]]:
        """Do what `_with_visibility` does, but drop a creator's matches past the first few."""
        counts: Counter[str | None] = Counter()
        for batch in itertools.islice(positions, _MAX_BATCHES):
            kept = []
            for at, creator in zip(batch, self._creators_of(list(map(match_id_at, batch))), strict=True):
                counts[creator] += 1
                kept += [at] if creator is None or counts[creator] <= allowed else []
            yield from self._with_visibility(kept, search) if search else ((at, True) for at in kept)

    def _creators_of(self, match_ids: list[str]) -> list[str | None]:
        if len(known := self._creators) > _CREATORS_KEPT:
            known = self._creators = {}
        setups = self._log.setups([one for one in match_ids if one not in known])
        known |= {match_id: setup.creator for match_id, setup in setups.items()}
        return list(map(known.get, match_ids))

    def _check(self, search: Search) -> None:
        if search.game is not None and search.game not in games.names():
            raise Invalid("unknown_game", f"game: Must be one of {', '.join(games.names())}.")
        if search.player is not None:
            self._players.get(search.player)
        elif search.opponent or search.result:
            raise Invalid("bad_request", "A search by opponent or result needs a player.")
        if _needs_views(search) or search.everything:
            self._archive.require("Searching")

    def _page(
        self,
        search: Search,
        status: str | None,
        cursor: str | None,
        limit: int,
        per_creator: int | None = None,
    ) -> Page:
        listed = self.lists.batches(
            _lists_for(search, status), search.below(cursor), limit + 1, search.lowest
        )
        entries: Iterator[tuple[str, bool]]
        entries = (entry for batch in listed for entry in self._with_visibility(batch, search))
        if per_creator and status in ("waiting", "playing"):
            entries = self._few_of_each_creator(listed, search, per_creator)
        positions, following = in_store = page(entries, cursor, limit, self.max_hidden)
        if self._archive.exists and status in (None, "finished"):
            positions, following = merge(in_store, self.archived.positions(search, cursor, limit + 1), limit)
        # A list can be a moment behind its matches.
        found = self._queries.projections(list(map(match_id_at, positions)))
        found = [one for one in found if _belongs(one, search, status)]
        return self._queries.named_views(found, search.viewer), following

    def _with_visibility(self, batch: list[str], search: Search) -> list[tuple[str, bool]]:
        """Pair each position with whether the search shows it. Without filters, that needs no replay."""
        sees_all = search.player in (None, search.viewer) or search.everything
        match_ids = list(map(match_id_at, batch if sees_all else self._open_to(search.viewer, batch)))
        if _needs_views(search):
            match_ids = [
                one.public.id for one in self._queries.projections(match_ids) if search.admits(one.public)
            ]
        return [(at, match_id_at(at) in match_ids) for at in batch]

    def _open_to(self, viewer: str | None, batch: Sequence[str]) -> list[str]:
        setups = self._log.setups(list(map(match_id_at, batch)))
        hidden = [one for one in batch if not _is_open_to(setups.get(match_id_at(one)), viewer)]
        if viewer:
            seated = self.lists.contain([(PlayerList(viewer, active=False), one) for one in hidden])
            hidden = [one for one, has_seat in zip(hidden, seated, strict=True) if not has_seat]
        return [one for one in batch if one not in hidden]


def _statuses(status: str | None) -> Sequence[str]:
    return [status] if status else PUBLIC_STATUSES


def _lists_for(search: Search, status: str | None) -> list[List]:
    if search.player:
        return [PlayerList(search.player, active=status == "active")]
    names = [search.game] if search.game else games.names()
    return [PublicList(one, name) for one in _statuses(status) for name in names]


def _needs_views(search: Search) -> bool:
    """Return whether a search asks for more than the store's lists know."""
    return (search if search.player else replace(search, game=None)).is_filtered


def _belongs(found: Projection, search: Search, status: str | None) -> bool:
    view = found.public
    statuses = _statuses(status) if search.player is None else None
    if (status == "active" and view.over) or (statuses and view.status not in statuses):
        return False
    if not (search.everything or found.is_visible_to(search.viewer)):
        return False
    return not _needs_views(search) or search.admits(view)


def _is_open_to(setup: ev.Created | None, viewer: str | None) -> bool:
    """Return whether a match is public, or named the viewer when it was created."""
    return setup is not None and is_listed_for(viewer, setup.private, [seat.player for seat in setup.seats])
