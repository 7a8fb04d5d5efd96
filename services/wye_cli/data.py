"""The data folder, and how a command reaches the store that belongs to it."""

import contextlib
import errno
import fcntl
import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from wye.core.settings import FILE, BadSettings, Settings
from wye.operations.disk import Disk
from wye_cli import store_files, valkey
from wye_cli.supervisor import Child, Supervisor

if TYPE_CHECKING:
    from wye.core.services import Services

USUAL_FOLDER = Path("wye-data")
_ANNOUNCED = ("archive_url", "broker_url", "store_url")
_LOCK_SECONDS = 2
"""How long the children of a `wye up` that was killed may take to let go."""

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help=f"The data folder of `wye up`. Without it: WYE_STORE_URL if set, else {USUAL_FOLDER}.",
)


class FolderInUse(click.ClickException):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.key_file = self.path / "keys.json"
        self.settings_file, self._url_file = self.path / FILE, self.path / "store.url"
        self._lock: int | None = None

    @property
    def has_store(self) -> bool:
        return (self.path / "appendonlydir").is_dir()

    @property
    def archive_url(self) -> str:
        """The address of the archive that goes with the folder's own store."""
        from wye.storage.sql import sqlite_url

        return sqlite_url(self.path / "archive.sqlite")

    def read_settings(self) -> Settings:
        """Read the folder's `wye.toml` and the variables. A path in the file is taken from the folder."""
        settings = read_settings(self.settings_text())

        def path(name: str, usual: str) -> str:
            base = Path() if os.environ.get(f"WYE_{name.upper()}", "").strip() else self.path
            return str((base / Path(getattr(settings, name) or usual).expanduser()).absolute())

        usual = {"key_file": self.key_file.name, "backup_dir": "backups", "data_dir": "."}
        return replace(settings, **{name: path(name, one) for name, one in usual.items()})

    def settings_text(self) -> str:
        from wye.core.refusals import Refusal
        from wye.records.reading import decode

        try:
            return decode(self.settings_file.read_bytes(), may_be_empty=True)
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except (OSError, Refusal) as error:
            cause = getattr(error, "strerror", error)
            raise click.ClickException(f"{self.settings_file} cannot be read: {cause}.") from None

    @contextlib.contextmanager
    def locked(self, wait: float = _LOCK_SECONDS) -> Iterator[None]:
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.path / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise click.ClickException(
                f"The data folder {self.path} cannot be used: {error.strerror}. Choose another with --data."
            ) from None
        try:
            self._take(self._lock, time.monotonic() + wait)
            self._url_file.unlink(missing_ok=True)
            yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise click.ClickException(Disk.of(self.path).warning or f"{error.strerror}.") from None
        finally:
            os.close(self._lock)

    def start_store(self, supervisor: Supervisor, program: str, settings: Settings) -> Settings:
        """Start the folder's own store and wait until it has loaded. Returns settings that lead to it."""
        assert self._lock is not None
        store_files.prepare(self.path)
        # The other half is for the services, and for the fork that rewrites the store's files.
        memory = (
            settings.store_memory_mb << 20 or os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
        )
        url = valkey.configure(self.path / "store.conf", *valkey.DURABLE, f"maxmemory {memory}")
        # The store holds the lock too, so that no second one can ever write to the same files.
        child = Child(
            "store", [program, "./store.conf"], cwd=self.path, inherits=[self._lock], stops_last=True
        )
        child.explain = partial(store_files.why_stopped, self.path, program)
        self._start(supervisor, child, url)
        return self.announce(
            replace(settings, store_url=url, archive_url=settings.archive_url or self.archive_url)
        )

    def start_broker(self, supervisor: Supervisor, program: str) -> str:
        """Start a server apart from the store, so that Celery's messages never wait for the disk."""
        url = valkey.configure(self.path / "broker.conf", "appendonly no")
        child = Child("broker", [program, "./broker.conf"], cwd=self.path, stops_last=True)
        child.explain = lambda: f"See {self.path / 'broker.log'}."
        self._start(supervisor, child, url)
        return url

    def announce(self, settings: Settings) -> Settings:
        """Let other commands with the same `--data` find the store, the broker and the archive."""
        for name in _ANNOUNCED:
            (file := self.path / name.replace("_", ".")).touch(0o600)
            file.write_text(getattr(settings, name) + "\n")
        return settings

    def announced(self, settings: Settings) -> Settings:
        """Return settings that lead to the servers which another process has announced."""
        with contextlib.suppress(FileNotFoundError):
            if self._url_file.read_text().strip():
                files = {name: self.path / name.replace("_", ".") for name in _ANNOUNCED}
                return replace(settings, **{name: file.read_text().strip() for name, file in files.items()})
        raise click.ClickException(f"The store in {self.path} is still starting. Try again in a moment.")

    def _take(self, lock: int, until: float) -> None:
        while True:
            try:
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() >= until:
                    raise FolderInUse(
                        f"The data folder {self.path} is in use by another Wye. "
                        "Stop that one, or choose another folder with --data."
                    ) from None
                time.sleep(0.05)

    def _start(self, supervisor: Supervisor, child: Child, url: str) -> None:
        from wye.storage.connection import answers

        supervisor.start(child)
        supervisor.watch(until=lambda: answers(url), restart=False)


def read_settings(file: str = "") -> Settings:
    try:
        return Settings.read(file=file)
    except BadSettings as error:
        raise click.ClickException(str(error)) from None


@contextlib.contextmanager
def store_errors() -> Iterator[None]:
    """Turn what can go wrong with a store into one line."""
    from wye.core.refusals import Refusal
    from wye.matches.log import BrokenLog
    from wye.storage.connection import STORE_FAULTS, ArchiveUnavailable
    from wye.storage.store import UnfitStore
    from wye_cli.reporting import ON_BROKEN_LOGS

    try:
        yield
    except (UnfitStore, Refusal) as error:
        raise click.ClickException(str(error)) from None
    except BrokenLog as error:
        raise click.ClickException(f"{str(error).capitalize()}. {ON_BROKEN_LOGS}") from None
    except ArchiveUnavailable as fault:
        raise click.ClickException(
            f"The archive failed: {fault}. Check that it runs, and WYE_ARCHIVE_URL."
        ) from None
    except STORE_FAULTS as fault:
        raise click.ClickException(
            f"The store failed: {fault} Check that it runs, and WYE_STORE_URL."
        ) from None


@contextlib.contextmanager
def opened_services(data: Path | None, *, create: bool = False, start: bool = True) -> Iterator["Services"]:
    """Connect an operator's tool. If no `wye up` runs in the folder, `start` runs its store for the while."""
    from wye import wiring
    from wye.storage.archive import Archive

    settings = read_settings()
    with contextlib.ExitStack() as stack:
        stack.enter_context(store_errors())
        if data or not settings.store_url:
            folder = DataFolder(data or USUAL_FOLDER)
            settings = _reach(folder, stack, folder.read_settings(), create, start)
        # A tool sends Celery nothing, so it needs no broker of its own.
        services = wiring.connect(replace(settings, broker_url=settings.broker_url or settings.store_url))
        stack.callback(services[Archive].disconnect)
        yield services


def _reach(
    folder: DataFolder, stack: contextlib.ExitStack, settings: Settings, create: bool, start: bool
) -> Settings:
    missing = click.ClickException(
        f"There is no Wye data in {folder.path}. Give --data, or set WYE_STORE_URL."
    )
    if not (create or folder.path.is_dir()):
        raise missing
    try:
        stack.enter_context(folder.locked(wait=0))
    except FolderInUse:
        return folder.announced(settings)
    if not folder.has_store and settings.store_url:
        return settings
    if not (create or folder.has_store):
        raise missing
    if not start:
        raise click.ClickException(
            f"Wye is not running in {folder.path}. {Disk.of(folder.path).warning or ''}"
        )
    return folder.start_store(stack.enter_context(Supervisor(patience=30)), valkey.find(), settings)
