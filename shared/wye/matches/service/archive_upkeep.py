"""Queueing matches for the archive as they end, and its logs' part in audit, rebuild and backup."""

from collections.abc import Iterable, Iterator, Sequence

from wye.core.batches import batches
from wye.core.services import Finding, SavedKey
from wye.matches.hooks import FeedConsumer, MatchObserver
from wye.matches.model.match import Match
from wye.matches.model.view import position
from wye.matches.service.archiver import Archiver
from wye.matches.service.queries import MatchQueries
from wye.matches.store.archive_queue import AT_ONCE, ArchiveQueue
from wye.matches.store.archived_logs import Copy, version_of
from wye.matches.store.codec import is_tip
from wye.matches.store.keys import ARCHIVED, TO_ARCHIVE, log_key
from wye.matches.store.stored_log import StoredMatchLog
from wye.matches.store.views import pack_for_archive
from wye.storage.archive import Archive
from wye.storage.store import MATCH_KEY, Store

_LOGS_AT_ONCE = 32


class ArchiveUpkeep(MatchObserver, FeedConsumer):
    consumer_name = "archive"
    milestones = frozenset({"ended", "ruled"})
    disposable_keys = (f"{MATCH_KEY}({ARCHIVED}|{TO_ARCHIVE})",)
    archives = f"{MATCH_KEY}log:.*"

    def __init__(
        self, store: Store, archive: Archive, log: StoredMatchLog, queries: MatchQueries, archiver: Archiver
    ) -> None:
        self._store, self._archive, self._log, self._queries = store, archive, log, queries
        self._logs, self._queue, self._archiver = log.archived, ArchiveQueue(store), archiver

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
                    self._archiver.write(connection, [(projection, entries)])
                    self._logs.note_moved({} if is_in_store else {match.id: match.version})

    def audit(self) -> Iterator[Finding]:
        for match_id in self._unindexed():
            yield Finding(f"match {match_id}", "the archive holds it, but the store does not know that")
        for match_ids in batches(self._logs.moved_ids(), self._archiver.batch):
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
        for match_ids in batches((one for batch in self._logs.match_ids() for one in batch), _LOGS_AT_ONCE):
            with self._archive.reading() as connection:
                found = self._logs.read(connection, match_ids)
            yield from (SavedKey(log_key(self._store, one), "stream", log) for one, log in found.items())

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        copies = [Copy(one.key.rpartition(":")[2], list(one.items)) for one in keys]
        with self._archive.writing() as connection:
            self._logs.write(connection, copies)
        self._logs.note_moved({copy.match: version_of(copy.entries[-1]) for copy in copies})

    def _is_described(self, match: Match) -> bool:
        """Return whether what is kept beside a log that has moved is true, its view aside."""
        if not (copy := self._logs.summaries([match.id]).get(match.id)):
            return False
        importer = match.setup.creator if match.setup.imported else None
        return (
            (copy.position, copy.importer) == (position(match.created_at, match.id), importer)
            and is_tip(copy.last_entry, match.version, match.head)
            and self._logs.moved([match.id]) == {match.id: match.version}
        )

    def _unindexed(self) -> Iterable[str]:
        """Yield the archived matches of which the store has neither the log nor a note."""
        for match_ids in self._logs.match_ids():
            missing = set(match_ids) - self._logs.moved(match_ids).keys()
            yield from (one for one in missing if not self._log.exists(one) and self._logs.summaries([one]))
