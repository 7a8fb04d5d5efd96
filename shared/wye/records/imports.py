"""Importing games from elsewhere, and each player's list of what they have imported."""

import contextlib

from wye.core.ids import is_id, new_id
from wye.core.refusals import Conflict, NotFound
from wye.core.services import Feature
from wye.history.service import Page
from wye.matches.model.view import View, match_id_at
from wye.matches.service.archiver import Archiver
from wye.matches.service.executor import Executor
from wye.matches.service.queries import MatchQueries
from wye.matches.store.archived_logs import ArchivedLogs
from wye.players.model import Caller
from wye.records import importers
from wye.records.reading import read_options
from wye.storage.archive import Archive
from wye.storage.connection import ArchiveUnavailable
from wye.storage.rate_limits import RateLimit, RateLimiter

IMPORTS = RateLimit("imports", each="1000/hour", address="3000/hour")
_ERASED_AT_ONCE = 200


class ImportService(Feature):
    max_imports, max_bytes = 10_000, 50_000_000
    """Each player's quota, on a server that has an archive."""

    def __init__(
        self,
        archive: Archive,
        logs: ArchivedLogs,
        limiter: RateLimiter,
        executor: Executor,
        queries: MatchQueries,
        archiver: Archiver,
    ) -> None:
        self._archive, self._logs, self._limiter = archive, logs, limiter
        self._executor, self._queries, self._archiver = executor, queries, archiver

    def add(self, caller: Caller, file: bytes, game: str | None, options: str) -> View:
        self._limiter.hit(IMPORTS, caller.id, caller.address)
        if self._archive.exists:
            self._require_room(caller.me.id)
        imported, match_id = importers.read(file, game, read_options(options)), caller.request_id or new_id()
        match = self._executor.create(match_id, lambda secret: imported.events(match_id, secret, caller.id))
        # So that it is listed and counted at once. If this fails, a worker copies it.
        with contextlib.suppress(ArchiveUnavailable):
            self._archiver.copy_now(self._queries.project(match))
        return self._queries.reply_to(caller.me, match)

    def page(self, player_id: str, cursor: str | None, limit: int) -> Page:
        """Return a page of a player's imports, newest first."""
        self._archive.require("Listing imports")
        positions = self._logs.imports_of(player_id, cursor, limit + 1)
        found = self._queries.projections(list(map(match_id_at, positions[:limit])))
        return self._queries.named_views(found, player_id), positions[limit - 1] if positions[
            limit:
        ] else None

    def delete(self, player_id: str, match_id: str) -> None:
        self._archive.require("Deleting an import")
        found = self._logs.summaries([match_id]).get(match_id) if is_id(match_id) else None
        if not (found and found.importer == player_id):
            raise NotFound("unknown_import", "You have no import with that id.")
        self._archiver.remove([match_id], for_good=True)

    def erase(self, player_id: str) -> None:
        while self._archive.exists and (positions := self._logs.imports_of(player_id, None, _ERASED_AT_ONCE)):
            self._archiver.remove(list(map(match_id_at, positions)), for_good=True)

    def _require_room(self, player_id: str) -> None:
        count, size = self._logs.size_of_imports(player_id)
        if count >= self.max_imports or size >= self.max_bytes:
            quota = f"{self.max_imports:,} imports, or {self.max_bytes // 1_000_000} MB"
            raise Conflict("import_quota", f"You have reached your quota of {quota}. Delete some first.")
