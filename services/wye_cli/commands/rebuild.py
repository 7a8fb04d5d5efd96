import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_backend


@click.command("rebuild")
@data_option
def command(data: Path | None) -> None:
    """Make every view, list, deadline and rating again from the logs.

    Play can go on. Exits with 1 if a log is broken, after rebuilding all the rest.

    \b
    Example:
      wye rebuild --data club
    """
    from wye_cli import upkeep

    with opened_backend(data) as backend:
        total = upkeep.count_matches(backend)
        broken = upkeep.report(upkeep.rebuild(backend, total))
    but = f", but for {upkeep.counted(broken, 'broken log', 'broken logs')}" if broken else ""
    click.echo(f"Rebuilt the projections of {upkeep.counted(total)}{but}.")
    sys.exit(1 if broken else 0)
