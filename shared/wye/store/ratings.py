"""The rating pools."""

from wye.domain import rating, result
from wye.domain.match import Match
from wye.domain.rating import BOARD, FACTS, STANDINGS, Point, Rated, Standing
from wye.store.ledger import Layout, Ledger
from wye.store.store import Store

_LAYOUT: Layout[rating.Event] = Layout(rating.Event, rating.evolve, (STANDINGS, FACTS), FACTS, BOARD)


class Ratings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.pools = {pool: Ledger(store, f"pool:{pool}", _LAYOUT) for pool in rating.pools()}

    def settle(self, match: Match) -> None:
        """Count the match, or refund it, unless that has been done."""
        if pool := self._pool_of(match):
            cells = [(FACTS, f"v:{match.id}"), (FACTS, f"m:{match.id}")]
            pool.transact(lambda book: rating.decide(book, match), cells)

    def counted(self, match: Match) -> Rated | None:
        pool = self._pool_of(match)
        return pool.book().get(FACTS, f"m:{match.id}", Rated) if pool else None

    def fault_in(self, match: Match) -> str | None:
        """How its pool disagrees with a match's log, if it does."""
        if (pool := self._pool_of(match)) and rating.decide(pool.book(), match):
            return "its refund is missing" if match.void else "it was never rated"
        changes = counted.changes if (counted := self.counted(match)) else ()
        if changes and [change.player for change in changes] != match.players:
            return "other players were rated for it"
        before, after = [change.before for change in changes], [change.after for change in changes]
        if changes and rating.rate(before, result.places(match)) != after:
            return "its rating changes do not follow from its result"
        return None

    def standing(self, pool: str | None, player: str) -> Standing:
        return rating.standing(self.pools[pool].book(), player) if pool else Standing()

    def standings(self, player: str) -> dict[str, Standing]:
        """In each pool where the player has a history."""
        every = {pool: self.standing(pool, player) for pool in self.pools}
        return {pool: standing for pool, standing in every.items() if standing.changes}

    def history(self, pool: str, player: str, before: int | None, limit: int) -> list[Point]:
        """Newest first, from the change before that number."""
        newest = self.standing(pool, player).changes
        newest = newest if before is None else min(newest, before - 1)
        cells = [(FACTS, f"h:{player}:{number}") for number in range(newest, max(0, newest - limit), -1)]
        book = self.pools[pool].book(cells)
        return [point for cell in cells if (point := book.get(*cell, Point))]

    def leaders(self, pool: str, start: int, limit: int) -> list[tuple[str, Standing]]:
        ledger = self.pools[pool]
        players = [
            one.decode() for one in self._store.client.zrevrange(ledger.key(BOARD), start, start + limit - 1)
        ]
        book = ledger.book((STANDINGS, player) for player in players)
        return [(player, rating.standing(book, player)) for player in players]

    def _pool_of(self, match: Match) -> Ledger[rating.Event] | None:
        pool = rating.concerns(match) and rating.pool_of(match.setup.game, match.setup.options)
        return self.pools[pool] if pool else None
