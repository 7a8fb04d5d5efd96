from pathlib import Path

import click

from wye_cli.data import data_option, opened_services


@click.command("set-aside")
@click.argument("match_id", metavar="MATCH")
@data_option
def command(match_id: str, data: Path | None) -> None:
    """Take a match whose log is broken out of use, so that audits and backups pass again.

    The broken log is kept, and `wye restore FILE --match MATCH` can still bring the match back.

    \b
    Example:
      wye set-aside MATCH --data club
    """
    from wye.operations.repair import RepairService

    with opened_services(data) as services:
        services[RepairService].set_aside(match_id.strip().lower())
    click.echo("The match is set aside. Its players now find no such match.")
