import os
import sys
from functools import partial
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services

_MATCHES_WORTH_A_PROCESS = 200


@click.command("audit")
@data_option
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="How many processes share the work.  [default: one a core]"
)
def command(data: Path | None, jobs: int | None) -> None:
    """Replay every match, and report each broken log and whatever differs from the logs.

    It changes nothing, and play can go on. Exits with 1 if it finds a fault.

    \b
    Example:
      wye audit --data club
    """
    from wye.core.settings import Settings
    from wye.operations.service import UpkeepService
    from wye_cli import reporting
    from wye_cli.auditors import audit_in_processes

    with opened_services(data) as services:
        total = services[UpkeepService].count_matches()
        jobs = jobs or min(os.cpu_count() or 1, 1 + total // _MATCHES_WORTH_A_PROCESS)
        run = partial(audit_in_processes, services[Settings], jobs) if jobs > 1 else None
        found = reporting.report(services[UpkeepService].audit(reporting.progress("Auditing", total), run))
    faults = reporting.counted(found, "fault", "faults") if found else "no faults"
    advice = f" `wye rebuild` repairs projections. {reporting.ON_BROKEN_LOGS}" if found else ""
    click.echo(f"Audited {reporting.counted(total)}: {faults}.{advice}")
    sys.exit(1 if found else 0)
