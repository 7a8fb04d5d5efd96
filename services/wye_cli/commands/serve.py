import os
import subprocess
import time

import click

from wye.core import logs
from wye.core.settings import ROLES, Settings
from wye_cli import servers
from wye_cli.data import read_settings, store_errors
from wye_cli.listening import host_option, listen, port_option
from wye_cli.supervisor import Child, Supervisor, wye


@click.group("serve")
def command() -> None:
    """Run one service, with settings from WYE_* variables.

    \b
    Example:
      WYE_STORE_URL=redis://localhost wye serve command --port 8001
    """


@command.command("command")
@host_option
@port_option
def commands(host: str, port: int) -> None:
    """Run the command API: every POST and DELETE.

    \b
    Example:
      wye serve command --host 0.0.0.0 --port 8001
    """
    settings = _checked_settings()
    servers.serve(listen(host, port).detach(), settings, servers.command_app)


@command.command()
@host_option
@port_option
def query(host: str, port: int) -> None:
    """Run the query service: every GET, the streams and the web page.

    \b
    Example:
      wye serve query --host 0.0.0.0 --port 8002
    """
    settings = _checked_settings()
    servers.serve(listen(host, port).detach(), settings, servers.query_app)


@command.command()
@click.option(
    "--role", "roles", multiple=True, type=click.Choice(ROLES), help="May be repeated. Default: all."
)
def worker(roles: tuple[str, ...]) -> None:
    """Run Celery workers.

    `project` writes the views, `tend` pairs players and sweeps up what is overdue, `think` plays the AI
    seats, `analyse` reviews finished matches, `archive` moves them to the archive, `organise` runs
    tournaments, and `alert` sends push messages and e-mail.

    \b
    Example:
      wye serve worker --role think
    """
    if len(set(roles)) == 1:
        from wye_worker.jobs import services_of
        from wye_worker.worker import run

        _settings()
        with store_errors():
            services_of(os.getpid())
        # The log is on standard error. Celery prints its farewell here, and not as JSON.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return run(roles[0])
    _checked_settings()
    with Supervisor(patience=servers.DRAIN_SECONDS) as supervisor:
        supervisor.stop_on_signals()
        for role in set(roles or ROLES):
            supervisor.start(Child(f"{role} worker", wye("serve", "worker", "--role", role)))
        supervisor.watch()
    return None


@command.command(hidden=True)
@click.option("--socket", "descriptor", type=int, required=True)
def web(descriptor: int) -> None:
    """Run both web services on a socket that `wye up` opened."""
    servers.serve(descriptor, _settings(), servers.whole_app)


@command.command(hidden=True)
def side() -> None:
    """Do the heavy work of the web process that started this one."""
    import wye_api
    from wye import wiring
    from wye_http import side_process

    wye_api.features()
    side_process.serve(lambda: wiring.connect_when_up(_settings()))


@command.command(hidden=True)
def backups() -> None:
    """Keep the schedule of backups for `wye up`."""
    from wye import wiring
    from wye.operations.backup_keeper import BackupKeeper

    os.nice(19)
    keeper = wiring.connect_when_up(_settings())[BackupKeeper]
    while True:
        keeper.keep_schedule()
        time.sleep(1)


@command.command(hidden=True)
def check() -> None:
    """Wait for the store, and fail if it is unfit or only partly restored."""
    from wye import wiring
    from wye.operations.backup import BackupService

    with store_errors():
        wiring.connect_when_up(_settings())[BackupService].require_complete()


def _settings() -> Settings:
    settings = read_settings()
    logs.configure(settings.log_level)
    return settings


def _checked_settings() -> Settings:
    """Read the settings, and try the store in another process, since gevent must patch this one first."""
    settings = _settings()
    if subprocess.run(wye("serve", "check"), check=False).returncode:
        raise SystemExit(1)
    return settings
