"""The rating pools, each of which is a ledger."""

import contextlib
from collections.abc import Iterator, Sequence

from wye.matches.model.match import Match
from wye.ratings import model as rating
from wye.ratings.model import BOARD, FACTS, STANDINGS, Point, Rated, Standing
from wye.storage.archive import Archive
from wye.storage.connection import ArchiveUnavailable
from wye.storage.ledger import Layout, Ledger
from wye.storage.ledger_archive import LedgerArchive
from wye.storage.store import Store

_LAYOUT: Layout[rating.Event] = Layout(rating.Event, rating.evolve, (STANDINGS, FACTS), FACTS, BOARD)


class Pool:
    def __init__(self, store: Store, archive: Archive, name: str) -> None:
        older = LedgerArchive(archive, f"pool:{name}") if archive.exists else None
        self._store, self.ledger = store, Ledger(store, f"pool:{name}", _LAYOUT, older)

    def counted(self, match: Match) -> Rated | None:
        return rating.as_counted(self.ledger.read(), match)[0]

    def standing(self, player: str) -> Standing:
        return rating.standing(self.ledger.read(), player)

    def history(self, player: str, before: int | None, limit: int) -> list[Point]:
        """Return a player's changes, newest first, starting below the one numbered `before`."""
        newest = self.standing(player).changes
        newest = newest if before is None else min(newest, before - 1)
        cells = [(FACTS, f"h:{player}:{number}") for number in range(newest, max(0, newest - limit), -1)]
        tables = self.ledger.read(cells)
        return [point for cell in cells if (point := tables.get(*cell, Point))]

    def leaders(self, start: int, limit: int) -> list[tuple[str, Standing]]:
        ranked = self._store.client.zrevrange(self.ledger.key(BOARD), start, start + limit - 1)
        players = [player.decode() for player in ranked]
        tables = self.ledger.read((STANDINGS, player) for player in players)
        return [(player, rating.standing(tables, player)) for player in players]

    def inactive(self, players: Sequence[str]) -> set[str]:
        """Return those who have long not played while others did. So a pool that rests keeps its leaders."""
        latest, tables = self.ledger.last_event(), self.ledger.read(map(rating.recent_cell, players))
        since, found = latest.at - rating.ACTIVE_MS if latest else 0, set()
        for player in players:
            with contextlib.suppress(ArchiveUnavailable):
                found |= {player} if (rating.last_played(tables, player) or since) < since else set()
        return found

    def events(self) -> Iterator[rating.Event]:
        after = "0-0"
        while batch := self.ledger.events(after):
            after = batch[-1][0]
            yield from (event for _, event in batch)
