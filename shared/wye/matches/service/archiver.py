"""Moves matches that are over from the store to the archive.

A match is copied as soon as it ends, so that a search finds it. After a while it is deleted from the store,
if the archive holds the same bytes. A crash at any step leaves one whole copy or two, and its queue entry.
"""

import contextlib
import logging
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from wye.core.batches import batches
from wye.core.clock import SECOND
from wye.core.services import Services
from wye.matches.hooks import MatchObserver
from wye.matches.log import UNAVAILABLE
from wye.matches.model.view import Projection, View
from wye.matches.service.queries import MatchQueries
from wye.matches.store.archive_queue import ArchiveQueue
from wye.matches.store.archived_logs import Copy
from wye.matches.store.codec import Entry, is_tip
from wye.matches.store.outbox import Outbox
from wye.matches.store.stored_log import StoredMatchLog
from wye.matches.store.views import ViewStore, pack_for_archive
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.store import Store

_TASK_SECONDS = 2
_AGAIN_MS = 500
"""How soon a match is looked at again if another worker has yet to finish with it."""

logger = logging.getLogger(__name__)


class Archiver:
    batch = 256

    def __init__(
        self,
        store: Store,
        archive: Archive,
        broker: Broker,
        log: StoredMatchLog,
        queries: MatchQueries,
        services: Services,
        after_seconds: int,
    ) -> None:
        self._store, self._archive, self._log, self._queries = store, archive, log, queries
        self._logs, self._views = log.archived, ViewStore(store, archive)
        self._queue, self._outbox = ArchiveQueue(store), Outbox(store)
        self._broker, self._services, self._after_ms = broker, services, after_seconds * SECOND

    def backlog(self) -> int:
        """Return how many matches are due to be copied or moved."""
        return self._queue.count_due(self._store.estimate_now())

    def queue_earlier_matches(self) -> None:
        """Queue what the store held before it had an archive. If this is cut off, it starts again."""
        if self._archive.exists and not self._queue.is_filled:
            for match_ids in batches(self._log.ids_in_store(), self.batch):
                self._queue.add(match_ids, self._store.estimate_now())
            self._queue.mark_filled()

    def claim_work(self) -> bool:
        """Return whether a task should be sent, because matches are due and few tasks wait."""
        self.queue_earlier_matches()
        return bool(self._archive.exists and self.backlog() and self._broker.queue_length("archive") < 2)

    def work_for_a_while(self) -> None:
        until = self._store.clock.monotonic() + _TASK_SECONDS
        while self.work() and self._store.clock.monotonic() < until:
            pass

    def work_off(self) -> Iterator[str]:
        """Work until nothing is due, and yield the id of each match that is dealt with."""
        self.queue_earlier_matches()
        while match_ids := self.work():
            yield from match_ids

    def work(self) -> list[str]:
        """Deal with one batch of the matches that are due, and return their ids."""
        if match_ids := self._queue.due(self._store.estimate_now(), self.batch):
            self.archive(match_ids)
        return match_ids

    def archive(self, match_ids: Sequence[str]) -> None:
        """Copy these matches, move those whose time has come, and queue the others for when it does."""
        now, found = self._store.estimate_now(), list(self._projections(match_ids))
        self._queue.remove(set(match_ids) - {one.public.id for one in found})  # An audit names broken ones.
        saved = self._copy([one for one in found if one.public.over and not one.awaits_rating])
        unprojected = self._outbox.matches()
        leaving = [view for view in saved if self._leaves_at(view) <= now and view.id not in unprojected]
        moved = set(self._queue.evict(leaving))
        if gone := [view for view in leaving if view.id in moved]:
            for observer in self._services.all(MatchObserver):
                observer.after_leaving_store(gone)
        due = {view.id: max(self._leaves_at(view), now + _AGAIN_MS) for view in saved if view.id not in moved}
        due |= {one.public.id: now + _AGAIN_MS for one in found if one.awaits_rating}
        self._queue.requeue([(one.public, due.get(one.public.id)) for one in found])

    def remove(self, match_ids: Sequence[str], *, for_good: bool) -> None:
        """Delete matches from the store and the archive. If it is cut off, they are still in the archive."""
        with self._archive.writing() if self._archive.exists else contextlib.nullcontext() as connection:
            self._log.delete_from_store(match_ids)
            if connection:
                positions = [one.position for one in self._logs.summaries(match_ids).values() if one.position]
                self._logs.delete(connection, match_ids)
                for observer in self._services.all(MatchObserver):
                    observer.remove_from_archive(connection, positions)
                    observer.erase_matches(connection, match_ids if for_good else [])

    def copy_now(self, projection: Projection) -> None:
        """Copy a match that is over without waiting for a worker, which will move it later."""
        self._copy([projection])

    def _projections(self, match_ids: Sequence[str]) -> Iterator[Projection]:
        """Yield the projections of the sound logs among these. Unlike a query, it caches nothing."""
        for match_id, stored in zip(match_ids, self._views.read(match_ids, copies=True), strict=True):
            if stored.usable:
                yield stored.usable
            else:
                with contextlib.suppress(*UNAVAILABLE):
                    yield self._queries.project(self._log.history(match_id)[-1].after)

    def _leaves_at(self, view: View) -> int:
        return view.updated_at + (0 if view.imported else self._after_ms)

    def _copy(self, projections: Sequence[Projection]) -> list[View]:
        """Bring the archive's copies up to date. Returns the matches that it now holds as their views do."""
        if not projections:
            return []
        match_ids, saved, changed = [one.public.id for one in projections], [], []
        # The logs are read in the transaction, so that no other writer can have seen newer ones.
        with self._archive.writing() as connection:
            copies = self._logs.read(connection, match_ids)
            for projection, entries in zip(projections, self._log.read_from_store(match_ids), strict=True):
                view, old = projection.public, copies.get(projection.public.id, [])
                if not ((entries or old) and is_tip((entries or old)[-1], view.version, view.head)):
                    continue  # A ruling came meanwhile, or it was deleted.
                if entries and entries[: len(old)] != old:
                    logger.error("match %s stays in the store, since the archive holds another log", view.id)
                    continue
                saved.append(view)
                changed += [(projection, entries)] if len(entries) > len(old) else []
            self.write(connection, changed)
        return saved

    def write(self, connection: sa.Connection, changed: Sequence[tuple[Projection, list[Entry]]]) -> None:
        """Store logs with their views, and what other features derive from them."""
        copies = [Copy(one.public.id, log, one.public, pack_for_archive(one)) for one, log in changed]
        self._logs.write(connection, copies)
        for observer in self._services.all(MatchObserver) if changed else ():
            observer.add_to_archive(connection, [projection.public for projection, _ in changed])
