import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services


@click.command("audit")
@data_option
def command(data: Path | None) -> None:
    """Replay every match, and report each broken log and whatever differs from the logs.

    It changes nothing, and play can go on. Exits with 1 if it finds a fault.

    \b
    Example:
      wye audit --data club
    """
    from wye.operations.service import UpkeepService
    from wye_cli import reporting

    with opened_services(data) as services:
        total = services[UpkeepService].count_matches()
        found = reporting.report(services[UpkeepService].audit(reporting.progress("Auditing", total)))
    faults = reporting.counted(found, "fault", "faults") if found else "no faults"
    advice = f" `wye rebuild` repairs projections. {reporting.ON_BROKEN_LOGS}" if found else ""
    click.echo(f"Audited {reporting.counted(total)}: {faults}.{advice}")
    sys.exit(1 if found else 0)
