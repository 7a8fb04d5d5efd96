"""Exporting a server's matches, as records or as a table of results."""

import contextlib
from collections.abc import Iterable, Iterator

from wye.history.model.search import Search
from wye.history.service import HistoryService
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model.match import Step
from wye.matches.model.view import View
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.records import export, results, text
from wye.records.export import Record
from wye.records.keyring import KeyRing
from wye.records.keys import Key, PublicKey
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

DOWNLOADS = RateLimit("downloads of all a player's records", each="60/hour", address="300/hour")


class RecordService:
    """A method that signs raises `BadKeyFile` if the key file cannot be used."""

    def __init__(
        self,
        store: Store,
        limiter: RateLimiter,
        log: MatchLog,
        players: PlayerDirectory,
        history: HistoryService,
        keys: KeyRing,
    ) -> None:
        self._store, self._limiter, self._log = store, limiter, log
        self._players, self._history, self._keys = players, history, keys

    def record(self, match_id: str) -> Record:
        return self._signed(self._log.history(match_id), self._keys.signing_key())

    def text(self, match_id: str) -> str:
        steps = self._log.history(match_id)
        return text.write(steps, self._players.find(steps[-1].after.players))

    def records(self, search: Search, status: str | None = None) -> Iterator[Record]:
        """Check the search and the key now, and return an iterator over the records of the matches found."""
        key, views = self._keys.signing_key(), self._history.find_all(search, status)
        return (self._signed(steps, key) for steps in self._histories(views))

    def results(self, search: Search, status: str | None = None) -> Iterator[str]:
        """Check the search now, and return an iterator over the lines of a CSV file of the matches found."""
        return results.lines(self._history.find_all(search, status))

    def charge_for_download(self, caller: Caller) -> None:
        self._limiter.hit(DOWNLOADS, caller.id, caller.address)

    def published_keys(self) -> list[PublicKey]:
        return self._keys.published()

    def _histories(self, views: Iterable[View]) -> Iterator[list[Step]]:
        for view in views:
            with contextlib.suppress(*UNAVAILABLE):
                yield self._log.history(view.id)

    def _signed(self, steps: list[Step], key: Key) -> Record:
        players = self._players.find(steps[-1].after.players)
        return export.sign(export.export(steps, players), key, self._store.now())
