import secrets
from pathlib import Path

import click

from wye_cli.data import data_option, opened_backend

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
    with opened_backend(data) as backend:
        player = backend.accounts.require(who)
        backend.accounts.mark(player.id, "banned")
        backend.lobby.cancel_where(player.id)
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
    with opened_backend(data) as backend:
        player = backend.accounts.require(who)
        backend.accounts.mark(player.id, "banned", on=False)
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
    from wye_command import passwords

    password = secrets.token_urlsafe(12)
    with opened_backend(data) as backend:
        player = backend.accounts.require(who)
        if player.guest:
            raise click.ClickException(f"{player.name} is a guest, and has no password.")
        held = backend.accounts.credentials(player.id)
        backend.accounts.change_password(held, passwords.protect(password), asked_with=None)
    click.echo(password)
