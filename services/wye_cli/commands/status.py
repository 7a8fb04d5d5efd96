import sys
import time
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services

_WARNING, _TROUBLE = 1, 2


@click.command("status")
@click.option("--quiet", is_flag=True, help="Print nothing if all is well, so that cron mails only bad news.")
@data_option
def command(quiet: bool, data: Path | None) -> None:
    """Say whether all is well.

    The exit code is 0 if it is, 1 if something needs attention, and 2 if matches cannot be played.

    \b
    Example:
      wye status --quiet --data club
    """
    from wye.operations.status import StatusService

    try:
        with opened_services(data, start=False) as services:
            status = services[StatusService].status()
    except click.ClickException as error:
        error.show()
        sys.exit(_TROUBLE)
    code = _TROUBLE if status.troubles else _WARNING if status.warnings else 0
    if quiet and not code:
        return
    archive = {None: "none", False: "down", True: f"{status.archive_backlog:,} matches waiting"}
    backup = status.backup_at and time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(status.backup_at // 1000))
    figures = {
        "Queues": ", ".join(f"{role} {length:,}" for role, length in status.queues.items()),
        "Lag": ", ".join(f"{part} {seconds:.0f} s" for part, seconds in status.lag.items()),
        "Disk": status.disk and f"{status.disk.free >> 20:,} of {status.disk.total >> 20:,} MB free",
        "Memory": f"{status.memory:.0%} of the store's limit" if status.memory else "the store has no limit",
        "Archive": archive[status.archive_up],
        "Backup": backup or "none yet",
        "Set aside": ", ".join(status.set_aside),
    }
    click.echo("\n".join([*status.troubles, *status.warnings]) or "All is well.")
    click.echo("\n".join(f"{name:<10} {figure}" for name, figure in figures.items() if figure))
    sys.exit(code)
