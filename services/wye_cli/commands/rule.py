import re
from pathlib import Path
from typing import cast

import click

from wye_cli.data import data_option, opened_services
from wye_cli.staff import by_option

_DONE = {
    "add-time": "The time is added",
    "pause": "The match is paused",
    "resume": "The match goes on",
    "void": "The match is void, and any change of rating is refunded",
    "award": "The result is set, and ratings follow it",
}


@click.command("rule")
@click.argument("ruling", type=click.Choice(list(_DONE), case_sensitive=False), metavar="RULING")
@click.argument("match_id", metavar="MATCH")
@click.option("--why", required=True, help="The reason. It is public, and stays in the record for ever.")
@by_option
@click.option("--seat", type=int, help="For add-time: who gets it, from 0.")
@click.option("--seconds", type=int, help="For add-time: how much.")
@click.option("--places", metavar="N,N", help="For award: each seat's place, so 1,1 is a draw.")
@data_option
def command(
    ruling: str,
    match_id: str,
    why: str,
    by: str,
    seat: int | None,
    seconds: int | None,
    places: str | None,
    data: Path | None,
) -> None:
    """Add time to a match, pause it, resume it, void it or set its result.

    RULING is add-time, pause, resume, void or award. It is appended to the match's log, where all can read
    who made it and why.

    \b
    Examples:
      wye rule add-time MATCH --seat 1 --seconds 120 --why "Fire alarm"
      wye rule void MATCH --why "Engine use" --by Ada --data club
      wye rule award MATCH --places 2,1 --why "Seat 0 was helped"
    """
    from wye.matches.model import events as ev
    from wye.moderation.arbiter import Arbiter

    if ruling == "add-time" and None in (seat, seconds):
        raise click.UsageError("add-time needs --seat and --seconds.")
    if places is not None and not re.fullmatch(r"\s*[1-9](\s*[, ]\s*[1-9])*\s*", places):
        raise click.UsageError("--places takes a number for each seat, as in 2,1.")
    order = None if places is None else [int(one) for one in re.findall("[1-9]", places)]
    kind = cast(ev.Ruling, ruling.replace("-", "_"))
    with opened_services(data) as services:
        match = services[Arbiter].rule(by.strip(), match_id.strip().lower(), kind, why, seat, seconds, order)
    click.echo(f"{_DONE[ruling]}. Its log has {match.version} events and the head {match.head}.")
