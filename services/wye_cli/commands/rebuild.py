import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services


@click.command("rebuild")
@data_option
def command(data: Path | None) -> None:
    """Make every view, list, deadline and rating again from the logs.

    Play can go on. Exits with 1 if a log is broken, after rebuilding all the rest.

    \b
    Example:
      wye rebuild --data club
    """
    from wye.operations.service import UpkeepService
    from wye_cli import reporting

    with opened_services(data) as services:
        total = services[UpkeepService].count_matches()
        broken = reporting.report(services[UpkeepService].rebuild(reporting.progress("Rebuilding", total)))
    but = f", but for {reporting.counted(broken, 'broken log', 'broken logs')}" if broken else ""
    click.echo(f"Rebuilt the projections of {reporting.counted(total)}{but}.")
    sys.exit(1 if broken else 0)
