"""Moves matches that are over from the store to the archive.

A match is copied as soon as it ends, so that a search finds it. After a while it is deleted from the store,
if the archive holds the same bytes. A crash at any step leaves one whole copy or two, and its queue entry.
"""

import contextlib
import logging
from collections.abc import Iterable, Iterator, Sequence

import sqlalchemy as sa

from wye.core.batches import batches
from wye.core.clock import SECOND
from wye.core.services import Finding, SavedKey, Services
from wye.matches.hooks import FeedConsumer, MatchObserver
from wye.matches.log import UNAVAILABLE
from wye.matches.model.match import Match
from wye.matches.model.view import Projection, View, position
from wye.matches.service.queries import MatchQueries
from wye.matches.store.archive_queue import AT_ONCE, ArchiveQueue
from wye.matches.store.archived_logs import ArchivedLogs, Copy, version_of
from wye.matches.store.codec import Entry, is_tip
from wye.matches.store.keys import ARCHIVED, TO_ARCHIVE, log_key
from wye.matches.store.outbox import Outbox
from wye.matches.store.stored_log import StoredMatchLog
from wye.matches.store.views import ViewStore, pack_for_archive
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.store import MATCH_KEY, Store

_TASK_SECONDS = 2
_AGAIN_MS = 500
"""How soon a match is looked at again if another worker has yet to finish with it."""

logger = logging.getLogger(__name__)


class Archiver(MatchObserver, FeedConsumer):
    consumer_name = "archive"
    milestones = frozenset({"ended", "ruled"})
    disposable_keys = (f"{MATCH_KEY}({ARCHIVED}|{TO_ARCHIVE})",)
    archives = f"{MATCH_KEY}log:.*"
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
        self._logs, self._queue, self._outbox = (
            ArchivedLogs(store, archive),
            ArchiveQueue(store),
            Outbox(store),
        )
        self._views = ViewStore(store, archive)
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

    def consume(self, match: Match) -> None:
        if self._archive.exists and match.ending:
            self._queue.add([match.id], AT_ONCE)

    def is_behind(self, match: Match) -> bool:
        return False  # `rebuild_match` does the work, without a list of all the matches in memory.

    def audit_match(self, match: Match) -> Iterator[str]:
        if not (self._archive.exists and match.ending) or self._queue.holds(match.id):
            return
        if not self._log.is_in_store(match.id):
            if not self._is_described(match):
                yield "what the archive keeps with its log differs from the log"
        elif self._queue.is_filled:
            yield "it is over, but is not on its way to the archive"

    def rebuild_match(self, match: Match) -> None:
        if not (self._archive.exists and match.ending):
            return
        if is_in_store := self._log.is_in_store(match.id):
            self._queue.add([match.id], self._store.estimate_now())
        copy, projection = self._logs.summaries([match.id]).get(match.id), self._queries.project(match)
        if copy is None or (is_in_store and copy.version > match.version):
            return
        if is_in_store or copy.view != pack_for_archive(projection) or not self._is_described(match):
            with self._archive.writing() as connection:
                if is_tip((entries := self._log.entries(match.id))[-1], match.version, match.head):
                    self._write(connection, [(projection, entries)])
                    self._logs.note_moved({} if is_in_store else {match.id: match.version})

    def audit(self) -> Iterator[Finding]:
        for match_id in self._unindexed():
            yield Finding(f"match {match_id}", "the archive holds it, but the store does not know that")
        for match_ids in batches(self._logs.moved_ids(), self.batch):
            for match_id in set(match_ids) - self._logs.summaries(match_ids).keys():
                if self._logs.moved([match_id]):
                    yield Finding(f"match {match_id}", "it was archived, but the archive does not hold it")

    def rebuild(self) -> list[Finding]:
        for match_id in self._unindexed():
            with self._archive.writing():
                self._logs.note_moved(
                    {one.match: one.version for one in self._logs.summaries([match_id]).values()}
                )
        return []

    def archived_keys(self) -> Iterator[SavedKey]:
        for match_ids in batches((one for batch in self._logs.match_ids() for one in batch), 32):
            with self._archive.reading() as connection:
                found = self._logs.read(connection, match_ids)
            yield from (SavedKey(log_key(self._store, one), "stream", log) for one, log in found.items())

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        copies = [Copy(one.key.rpartition(":")[2], list(one.items)) for one in keys]
        with self._archive.writing() as connection:
            self._logs.write(connection, copies)
        self._logs.note_moved({copy.match: version_of(copy.entries[-1]) for copy in copies})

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
            self._write(connection, changed)
        return saved

    def _write(self, connection: sa.Connection, changed: Sequence[tuple[Projection, list[Entry]]]) -> None:
        copies = [Copy(one.public.id, log, one.public, pack_for_archive(one)) for one, log in changed]
        self._logs.write(connection, copies)
        for observer in self._services.all(MatchObserver) if changed else ():
            observer.add_to_archive(connection, [projection.public for projection, _ in changed])

    def _is_described(self, match: Match) -> bool:
        """Return whether what is kept beside a log that has moved is true, its view aside."""
        copy, importer = (
            self._logs.summaries([match.id])[match.id],
            match.setup.imported and match.setup.creator,
        )
        return (
            (copy.position, copy.importer) == (position(match.created_at, match.id), importer or None)
            and is_tip(copy.last_entry, match.version, match.head)
            and self._logs.moved([match.id]) == {match.id: match.version}
        )

    def _unindexed(self) -> Iterable[str]:
        """Yield the archived matches of which the store has neither the log nor a note."""
        for match_ids in self._logs.match_ids():
            missing = set(match_ids) - self._logs.moved(match_ids).keys()
            yield from (one for one in missing if not self._log.exists(one) and self._logs.summaries([one]))
