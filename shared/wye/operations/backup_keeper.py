"""Writing verified backups to disk, on request or on a schedule, and noting how the last one went."""

import contextlib
import logging
import os
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from wye.core.clock import MINUTE
from wye.core.refusals import Conflict, Refusal
from wye.core.services import Finding
from wye.core.settings import Settings
from wye.operations import backup_file
from wye.operations.backup import BackupService
from wye.operations.disk import Disk
from wye.operations.service import Progress
from wye.records.keyring import KeyRing
from wye.records.keys import BadKeyFile
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import META, Store

_NAME, _NAMES = "wye-%Y%m%d-%H%M%S.backup", f"wye-{'[0-9]' * 8}-{'[0-9]' * 6}.backup"
_DRAFTS = ".wye-draft-"
_RETRY_MS = 15 * MINUTE

logger = logging.getLogger(__name__)


class Saved(NamedTuple):
    file: Path
    matches: int
    keys: int
    broken: list[Finding]


class BackupKeeper:
    def __init__(self, store: Store, backups: BackupService, keys: KeyRing, settings: Settings) -> None:
        self._store, self._backups, self._keys, self._settings = store, backups, keys, settings
        self._retry_at = 0

    def save(self, file: Path, progress: Progress = iter) -> Saved:
        """Write a backup and read it back. One with a broken log gets another name, to spare a sound one."""
        require_replaceable(file)
        keys = self._keys.read() if self._keys.path else []
        with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=file.parent) as aside:
            with (draft := Path(aside, "backup")).open("w+b") as output:
                draft.chmod(0o600)
                matches, broken = self._backups.save(output, msgspec.json.encode(keys), progress)
                output.flush()
                os.fsync(output.fileno())
                if backup_file.inspect(output)[1] != matches:
                    raise Conflict("bad_backup", "The backup does not read back as it was written.")
            if broken and file.exists():
                require_replaceable(file := file.with_name(f"{file.name}.broken"))
            draft.replace(file)
        if not broken:
            self._note(backup_at=self._store.now(), backup_fault="")
        return Saved(file, matches, len(keys), broken)

    def last(self) -> tuple[int | None, str | None]:
        """Return when the last good backup was made, and why the schedule has failed since, if it has."""
        at, fault = self._store.client.hmget(META, "backup_at", "backup_fault")
        return int(at) if at else None, fault.decode() if fault else None

    def keep_schedule(self) -> None:
        """Make a backup if one is due, and then delete all but the last few."""
        folder, now = Path(self._settings.backup_dir), self._store.estimate_now()
        due = self._settings.backup_hours * 60 * MINUTE
        try:
            older = sorted(folder.glob(_NAMES))
            if now < self._retry_at or (older and 0 <= now - 1000 * older[-1].stat().st_mtime < due):
                return
            file = folder / datetime.fromtimestamp(now // 1000, UTC).strftime(_NAME)
            self._save_on_schedule(file, older[-1].stat().st_size if older else 0)
            for old in older[: max(0, len(older) + 1 - self._settings.backups_kept)]:
                old.unlink()
        except (OSError, Refusal, BadKeyFile, *STORE_FAULTS) as error:
            logger.error("the scheduled backup failed: %s", error)
            self._retry_at = now + round(min(due, _RETRY_MS))
            self._note(backup_fault=str(error))

    def _save_on_schedule(self, file: Path, last_size: int) -> None:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        for draft in file.parent.glob(f"{_DRAFTS}*"):  # Left by a run that was killed.
            shutil.rmtree(draft)
        disk = Disk.of(file.parent)
        if Disk(disk.path, disk.free - last_size, disk.total).is_low:
            raise Conflict("disk_full", f"Another backup would nearly fill the disk that holds {disk.path}.")
        if broken := self.save(file).broken:
            file.replace(file.with_name("wye-latest.backup.broken"))
            raise Conflict("broken_log", f"{len(broken)} of the logs are broken. `wye audit` names them.")

    def _note(self, **fields: object) -> None:
        with contextlib.suppress(*STORE_FAULTS):  # A full store must still be backed up.
            self._store.client.hset(META, mapping=fields)


def require_replaceable(file: Path) -> None:
    """Refuse to write a backup over anything but an older one."""
    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as older:
            if file.stat().st_size == 0 or backup_file.is_backup(older):
                return
    raise Conflict("not_a_backup", f"{file} exists and is not a backup. Choose another name.")
