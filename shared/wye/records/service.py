"""Exporting a server's matches as records, and importing games into it."""

import contextlib
from collections.abc import Iterator

from wye.core.ids import new_id
from wye.history.service import HistoryService
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model.match import Step
from wye.matches.model.view import View, is_listed_for
from wye.matches.service.executor import Executor
from wye.matches.service.queries import MatchQueries
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.records import export, importers, text
from wye.records.export import Record
from wye.records.keys import Key, KeyFile, PublicKey
from wye.records.reading import read_options
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

IMPORTS = RateLimit("imports", each="1000/hour", address="3000/hour")
DOWNLOADS = RateLimit("downloads of all a player's records", each="60/hour", address="300/hour")


class RecordService:
    """A method that signs raises `BadKeyFile` if the key file cannot be used."""

    def __init__(
        self,
        store: Store,
        limiter: RateLimiter,
        log: MatchLog,
        executor: Executor,
        queries: MatchQueries,
        players: PlayerDirectory,
        history: HistoryService,
        key_file: str,
    ) -> None:
        self._store, self._limiter, self._log, self._executor = store, limiter, log, executor
        self._queries, self._players, self._history, self._key_file = queries, players, history, key_file

    def record(self, match_id: str) -> Record:
        return self._signed(self._log.history(match_id), KeyFile(self._key_file).signing_key())

    def text(self, match_id: str) -> str:
        steps = self._log.history(match_id)
        return text.write(steps, self._players.find(steps[-1].after.players))

    def records_of(self, caller: Caller, player_id: str) -> Iterator[Record]:
        """Check the request now, and return an iterator over the player's records that the caller may see."""
        self._limiter.hit(DOWNLOADS, caller.id, caller.address)
        key = KeyFile(self._key_file).signing_key()
        self._players.get(player_id)
        return (self._signed(steps, key) for steps in self._histories(player_id, caller.id))

    def published_keys(self) -> list[PublicKey]:
        return KeyFile(self._key_file).published()

    def import_match(self, caller: Caller, file: bytes, game: str | None, options: str) -> View:
        self._limiter.hit(IMPORTS, caller.id, caller.address)
        imported, match_id = importers.read(file, game, read_options(options)), caller.request_id or new_id()
        match = self._executor.create(match_id, lambda secret: imported.events(match_id, secret, caller.id))
        return self._queries.reply_to(caller.me, match)

    def _histories(self, player_id: str, viewer: str | None) -> Iterator[list[Step]]:
        for match_id in self._history.match_ids_of(player_id, active=False):
            with contextlib.suppress(*UNAVAILABLE):
                steps = self._log.history(match_id)
                if is_listed_for(viewer, steps[-1].after.setup.private, steps[-1].after.players):
                    yield steps

    def _signed(self, steps: list[Step], key: Key) -> Record:
        players = self._players.find(steps[-1].after.players)
        return export.sign(export.export(steps, players), key, self._store.now())
