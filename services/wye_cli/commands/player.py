import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wye_cli.data import data_option, opened_services

if TYPE_CHECKING:
    from wye.players.model import Player
    from wye.players.service import AccountService

_who = click.argument("who", metavar="NAME_OR_ID")


@click.group("player")
def command() -> None:
    """Ban a player, or reset a password.

    \b
    Example:
      wye player ban 'Some Name' --data wye-data
    """


@command.command()
@_who
@data_option
def ban(who: str, data: Path | None) -> None:
    """Refuse the player's tokens and sign-ins, and take them off the leaderboards.

    \b
    Example:
      wye player ban 'Some Name'
    """
    with _account(who, data) as (accounts, player):
        accounts.set_banned(player.id, True)
    click.echo(f"{player.name} ({player.id}) is banned.")


@command.command()
@_who
@data_option
def unban(who: str, data: Path | None) -> None:
    """Lift a ban.

    \b
    Example:
      wye player unban 'Some Name'
    """
    with _account(who, data) as (accounts, player):
        accounts.set_banned(player.id, False)
    click.echo(f"{player.name} ({player.id}) may play again.")


@command.command()
@_who
@data_option
def reset_password(who: str, data: Path | None) -> None:
    """Print a new password for the account, and revoke all its tokens.

    \b
    Example:
      wye player reset-password 'Some Name'
    """
    with _account(who, data) as (accounts, player):
        click.echo(accounts.reset_password(player))


@contextlib.contextmanager
def _account(who: str, data: Path | None) -> Iterator[tuple["AccountService", "Player"]]:
    from wye.players.directory import PlayerDirectory
    from wye.players.service import AccountService

    with opened_services(data) as services:
        yield services[AccountService], services[PlayerDirectory].get_by_name_or_id(who)
