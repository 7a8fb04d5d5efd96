import getpass
from pathlib import Path
from typing import cast

import click

from wye_cli.data import data_option, opened_services

_DONE = {
    "add-time": "The time is added",
    "pause": "The match is paused",
    "resume": "The match goes on",
    "void": "The match is void, and any change of rating is refunded",
}


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "operator"


@click.command("rule")
@click.argument("ruling", type=click.Choice(list(_DONE), case_sensitive=False), metavar="RULING")
@click.argument("match_id", metavar="MATCH")
@click.option("--why", required=True, help="The reason. It is public, and stays in the record for ever.")
@click.option("--by", default=_login, show_default="your login name", help="Who rules. Also public.")
@click.option("--seat", type=int, help="For add-time: who gets it, from 0.")
@click.option("--seconds", type=int, help="For add-time: how much.")
@data_option
def command(
    ruling: str, match_id: str, why: str, by: str, seat: int | None, seconds: int | None, data: Path | None
) -> None:
    """Add time to a match, pause it, resume it or void it.

    RULING is add-time, pause, resume or void. It is appended to the match's log with who made it and why.

    \b
    Examples:
      wye rule add-time MATCH --seat 1 --seconds 120 --why "Fire alarm"
      wye rule void MATCH --why "Engine use" --by Ada --data club
    """
    from wye.matches.model import events as ev
    from wye.matches.service.commands import MatchCommands

    if ruling == "add-time" and None in (seat, seconds):
        raise click.UsageError("add-time needs --seat and --seconds.")
    ms = None if seconds is None else seconds * 1000
    ruled = ev.Ruled(cast(ev.Ruling, ruling.replace("-", "_")), by.strip(), why.strip(), seat, ms)
    with opened_services(data) as services:
        match = services[MatchCommands].rule(match_id.strip().lower(), ruled)
    click.echo(f"{_DONE[ruling]}. Its log has {match.version} events and the head {match.head}.")
