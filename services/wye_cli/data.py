"""The data folder, and how a command reaches the store that belongs to it."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from wye.core.settings import BadSettings, Settings
from wye_cli import valkey
from wye_cli.supervisor import Child, Supervisor

if TYPE_CHECKING:
    from wye.core.services import Services

USUAL_FOLDER = Path("wye-data")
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
        self._url_file, self._archive_url_file = self.path / "store.url", self.path / "archive.url"
        self._lock: int | None = None

    @property
    def has_store(self) -> bool:
        return (self.path / "appendonlydir").is_dir()

    @property
    def archive_url(self) -> str:
        """The address of the archive that goes with the folder's own store."""
        from wye.storage.sql import sqlite_url

        return sqlite_url(self.path / "archive.sqlite")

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
        finally:
            os.close(self._lock)

    def start_store(self, supervisor: Supervisor, program: str, settings: Settings) -> Settings:
        """Start the folder's own store and wait until it has loaded. Returns settings that lead to it."""
        assert self._lock is not None
        url = valkey.configure(self.path / "store.conf", *valkey.DURABLE)
        # The store holds the lock too, so that no second one can ever write to the same files.
        child = Child(
            "store", [program, "./store.conf"], cwd=self.path, inherits=[self._lock], stops_last=True
        )
        self._start(supervisor, child, url)
        return self.announce(
            replace(settings, store_url=url, archive_url=settings.archive_url or self.archive_url)
        )

    def start_broker(self, supervisor: Supervisor, program: str) -> str:
        """Start a server apart from the store, so that Celery's messages never wait for the disk."""
        url = valkey.configure(self.path / "broker.conf", "appendonly no")
        self._start(
            supervisor, Child("broker", [program, "./broker.conf"], cwd=self.path, stops_last=True), url
        )
        return url

    def announce(self, settings: Settings) -> Settings:
        """Let other commands with the same `--data` find the store and the archive."""
        for file, url in (
            (self._archive_url_file, settings.archive_url),
            (self._url_file, settings.store_url),
        ):
            file.touch(0o600)
            file.write_text(url + "\n")
        return settings

    def announced(self, settings: Settings) -> Settings:
        """Return settings that lead to the store and the archive which another process has announced."""
        with contextlib.suppress(FileNotFoundError):
            if url := self._url_file.read_text().strip():
                return replace(
                    settings, store_url=url, archive_url=self._archive_url_file.read_text().strip()
                )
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
        try:
            supervisor.watch(until=lambda: answers(url), restart=False)
        except click.ClickException as error:
            raise click.ClickException(f"{error.message} See {self.path / child.name}.log.") from None


def read_settings() -> Settings:
    try:
        return Settings.read()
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
def opened_services(data: Path | None, *, create: bool = False) -> Iterator["Services"]:
    """Connect an operator's tool. If no `wye up` runs in the folder, its store is started for the while."""
    from wye import wiring
    from wye.storage.archive import Archive

    settings = read_settings()
    with contextlib.ExitStack() as stack:
        stack.enter_context(store_errors())
        if data or not settings.store_url:
            folder = DataFolder(data or USUAL_FOLDER)
            settings = _reach(folder, stack, settings, create)
            settings = replace(settings, key_file=settings.key_file or str(folder.key_file))
        # A tool sends Celery nothing, so it needs no broker of its own.
        services = wiring.connect(replace(settings, broker_url=settings.broker_url or settings.store_url))
        stack.callback(services[Archive].disconnect)
        yield services


def _reach(folder: DataFolder, stack: contextlib.ExitStack, settings: Settings, create: bool) -> Settings:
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
    return folder.start_store(stack.enter_context(Supervisor(patience=30)), valkey.find(), settings)
