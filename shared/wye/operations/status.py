"""How the server is, at a glance: for `wye status`, the staff's page and the warnings of `wye up`."""

import contextlib
from typing import Annotated

from msgspec import Meta, Struct

from wye.core.clock import MINUTE
from wye.core.settings import ROLES, Settings
from wye.matches.service.archiver import Archiver
from wye.matches.store.aside import AsideLogs
from wye.operations.backup_keeper import BackupKeeper
from wye.operations.disk import Disk
from wye.operations.health import HealthService
from wye.records.keyring import KeyRing
from wye.records.keys import BadKeyFile
from wye.storage.archive import Archive
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store

_MEMORY_LOW_FROM = 0.8
_MAX_FEED_LAG_SECONDS = 60


class Status(Struct, frozen=True):
    troubles: Annotated[list[str], Meta(description="What keeps matches from being played.")]
    warnings: Annotated[list[str], Meta(description="What needs attention, though play goes on.")]
    queues: Annotated[dict[str, int], Meta(description="How many tasks wait for each kind of worker.")]
    lag: Annotated[dict[str, float], Meta(description="Seconds, for `views`, the `ai` and the `feed`.")]
    disk: Annotated[Disk | None, Meta(description="In bytes. Null unless WYE_DATA_DIR names a folder.")]
    memory: Annotated[float, Meta(description="The share of the store's limit that is used; 0 with none.")]
    archive_up: Annotated[bool | None, Meta(description="Null on a server with no archive.")]
    archive_backlog: int
    backup_at: Annotated[int | None, Meta(description="When the last good backup was made.")]
    set_aside: Annotated[list[str], Meta(description="The matches whose broken logs were set aside.")]
    feed_set_aside: Annotated[int, Meta(description="How many pieces of work on matches keep failing.")]


class StatusService:
    def __init__(
        self,
        store: Store,
        archive: Archive,
        archiver: Archiver,
        health: HealthService,
        backups: BackupKeeper,
        keys: KeyRing,
        settings: Settings,
    ) -> None:
        self._store, self._archive, self._archiver, self._health = store, archive, archiver, health
        self._backups, self._keys, self._settings = backups, keys, settings

    def status(self) -> Status:
        health, queues = self._health, {}
        with contextlib.suppress(*STORE_FAULTS):  # The troubles say that the broker is down.
            queues = {role: health.queue_length(role) for role in ROLES}
        return Status(
            troubles=health.troubles(),
            warnings=list(self.warnings().values()),
            queues=queues,
            lag={"views": health.projection_lag(), "ai": health.ai_lag(), "feed": health.feed_lag()},
            disk=self.disk(),
            memory=self._store.memory_used(),
            archive_up=self._archive.answers() if self._archive.exists else None,
            archive_backlog=self._archiver.backlog(),
            backup_at=self.backup_at(),
            set_aside=AsideLogs(self._store).match_ids(),
            feed_set_aside=health.count_set_aside(),
        )

    def warnings(self) -> dict[str, str]:
        """Say what needs attention and what to do about it, by subject. What cannot be read is left out."""
        disk = self.disk()
        found = {"full disk" if disk.is_full else "disk": disk.warning} if disk else {}
        with contextlib.suppress(*STORE_FAULTS):
            found["keys"] = self.key_fault()
            found["backup"] = self._backup_fault()
            if (used := self._store.memory_used()) >= _MEMORY_LOW_FROM:
                found["memory"] = (
                    f"The store uses {used:.0%} of its memory, and refuses commands once that is full. "
                    "Raise `store_memory_mb`, or `maxmemory` on a store of your own."
                )
            if self._health.count_set_aside():
                found["feed"] = (
                    "Work on a match keeps failing. `wye audit` names it, and `wye rebuild` retries."
                )
            elif self._health.feed_lag() > _MAX_FEED_LAG_SECONDS:
                found["feed"] = "Ratings and tournaments are behind their matches. Look at the `tend` worker."
            if self._archive.exists and not self._archive.answers():
                found["archive"] = "The archive cannot be used. Matches that are over wait in the store."
        return {subject: words for subject, words in found.items() if words}

    def disk(self) -> Disk | None:
        with contextlib.suppress(OSError):
            return Disk.of(self._settings.data_dir) if self._settings.data_dir else None
        return None

    def backup_at(self) -> int | None:
        return self._backups.last()[0]

    def key_fault(self) -> str | None:
        try:
            if self._keys.path:
                self._keys.read()
        except BadKeyFile as error:
            return f"Records cannot be signed, nor backups made. {error}"
        return None

    def _backup_fault(self) -> str | None:
        (at, fault), hours = self._backups.last(), self._settings.backup_hours
        if fault:
            return f"The scheduled backup failed. {fault}"
        if at and hours and self._store.now() - at > (2 * hours + 1) * 60 * MINUTE:
            return "The last good backup is overdue."
        return None
