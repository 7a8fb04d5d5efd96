from pathlib import Path

import click

from wye_cli.data import data_option, opened_services


@click.command("set-aside")
@click.argument("match_id", metavar="MATCH")
@data_option
def command(match_id: str, data: Path | None) -> None:
    """Take a match or a tournament whose log is broken out of use, so that audits and backups pass again.

    The broken log is kept, and `wye restore FILE --match MATCH` can still bring a match back.

    \b
    Example:
      wye set-aside MATCH --data club
    """
    from wye.operations.repair import RepairService
    from wye.tournaments.service.upkeep import TournamentUpkeep

    with opened_services(data) as services:
        wanted = match_id.strip().lower()
        kind = "tournament" if services[TournamentUpkeep].set_aside(wanted) else "match"
        if kind == "match":
            services[RepairService].set_aside(wanted)
    click.echo(f"The {kind} is set aside. Its players now find no such {kind}.")
