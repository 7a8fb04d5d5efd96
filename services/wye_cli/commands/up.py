import contextlib
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from wye.core.settings import FILE, ROLES, Settings, in_file
from wye_cli import valkey
from wye_cli.data import USUAL_FOLDER, DataFolder, store_errors
from wye_cli.listening import answers_ok, host_option, listen, port_option, url_of
from wye_cli.supervisor import Child, Supervisor, wye

if TYPE_CHECKING:
    from wye.matches.service.archiver import Archiver
    from wye.operations.health import HealthService
    from wye.operations.status import StatusService

_MAX_START_SECONDS = 60
_LOOK_SECONDS = 10


@click.command("up")
@host_option
@port_option
@click.option(
    "--data",
    default=USUAL_FOLDER,
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where everything that must last is kept.",
)
def command(host: str, port: int, data: Path) -> None:
    """Run the store, both services, the workers and the web page on one port.

    The store is Valkey or Redis from PATH, else Valkey from conda-forge. Set WYE_STORE_URL to use your own.
    Settings that should last go into wye.toml in the data folder.

    \b
    Example:
      wye up --host 0.0.0.0 --port 8080 --data club
    """
    from wye import ai, wiring
    from wye.matches.service.archiver import Archiver
    from wye.operations.backup import BackupService
    from wye.operations.health import HealthService, notes
    from wye.operations.status import StatusService

    settings = (folder := DataFolder(data)).read_settings()
    with folder.locked(), listen(host, port) as listener:
        program = "" if settings.store_url else valkey.find()
        with Supervisor(patience=3) as supervisor:
            supervisor.stop_on_signals()
            settings = _with_stores(settings, folder, supervisor, program)
            with store_errors():
                services = wiring.connect(settings)
                services[BackupService].require_complete()
                services[Archiver].queue_earlier_matches()
                backlog = services[Archiver].backlog()
            env, socket = _environment(settings, folder), listener.fileno()
            supervisor.start(
                Child("web server", wye("serve", "web", f"--socket={socket}"), env, inherits=[socket])
            )
            for role in ROLES:
                supervisor.start(Child(f"{role} worker", wye("serve", "worker", "--role", role), env))
            url = url_of(listener)
            if settings.backup_hours:
                supervisor.start(Child("backup schedule", wye("serve", "backups"), env))
            with store_errors():
                ready = _wait_until_ready(supervisor, services[HealthService], url)
            for note in [*notes(ai.compiled()), *_unsaved(settings, folder)]:
                click.echo(note, err=True)
            state = "is ready at" if ready else "is still catching up (/readyz says why) at"
            click.echo(f"Wye {state} {url}\nIts data is in {folder.path}. Ctrl-C stops it.")
            if backlog:
                _show_archiving(supervisor, services[Archiver], backlog)
            _keep_warning(supervisor, services[StatusService])


def _wait_until_ready(supervisor: Supervisor, health: "HealthService", url: str) -> bool:
    began, until = health.estimate_now(), time.monotonic() + _MAX_START_SECONDS

    def ready() -> bool:
        # After a quick restart, the last run's heartbeat satisfies /readyz for a few seconds.
        return answers_ok(url, "/readyz") and health.has_beaten_since(began)

    supervisor.watch(until=lambda: ready() or time.monotonic() > until, restart=False)
    return time.monotonic() <= until


def _with_stores(settings: Settings, folder: DataFolder, supervisor: Supervisor, program: str) -> Settings:
    if settings.store_url:
        return folder.announce(settings)
    settings = folder.start_store(supervisor, program, settings)
    broker_url = settings.broker_url or folder.start_broker(supervisor, program)
    return folder.announce(replace(settings, broker_url=broker_url))


def _show_archiving(supervisor: Supervisor, archiver: "Archiver", total: int) -> None:
    """Show how far the workers have come with the matches that were waiting for the archive at the start."""
    from wye.storage.connection import STORE_FAULTS
    from wye_cli import reporting

    with reporting.bar("Archiving", total) as bar:

        def is_done() -> bool:
            with contextlib.suppress(*STORE_FAULTS):
                bar.update(max(0, total - archiver.backlog() - bar.n))
            return bool(bar.n >= total)

        supervisor.watch(until=is_done)


def _keep_warning(supervisor: Supervisor, status: "StatusService") -> None:
    """Look after the children for ever, and print each warning when it first holds."""
    said: dict[str, str] = {}
    while True:
        warnings = status.warnings()
        with contextlib.suppress(OSError):  # The log may lie on the disk that is full.
            for subject in warnings.keys() - said.keys():
                click.echo(f"Warning: {warnings[subject]}", err=True)
        said, until = warnings, time.monotonic() + _LOOK_SECONDS
        supervisor.watch(until=lambda: time.monotonic() > until)  # noqa: B023


def _unsaved(settings: Settings, folder: DataFolder) -> list[str]:
    saved = in_file(folder.settings_text())
    return [
        f"Only a variable sets {name}, so a start without it would open the club. Put it into {FILE}."
        for name in ("club_code", "members_only")
        if getattr(settings, name) and not saved.get(name)
    ]


def _environment(settings: Settings, folder: DataFolder) -> dict[str, str]:
    is_chosen = os.environ.get("WYE_LOG_LEVEL") or "log_level" in in_file(folder.settings_text())
    return (settings if is_chosen else replace(settings, log_level="warning")).as_variables()
