import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_backend


@click.command("audit")
@data_option
def command(data: Path | None) -> None:
    """Replay every match, and report each broken log and whatever differs from the logs.

    It changes nothing, and play can go on. Exits with 1 if it finds a fault.

    \b
    Example:
      wye audit --data club
    """
    from wye_cli import upkeep

    with opened_backend(data) as backend:
        total = upkeep.count_matches(backend)
        found = upkeep.report(upkeep.check(backend, total))
    faults = upkeep.counted(found, "fault", "faults") if found else "no faults"
    advice = " `wye rebuild` mends projections, and a backup mends logs." if found else ""
    click.echo(f"Audited {upkeep.counted(total)}: {faults}.{advice}")
    sys.exit(1 if found else 0)
