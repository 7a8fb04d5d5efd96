import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wye_cli.data import data_option, opened_services
from wye_cli.staff import by_option, why_option

if TYPE_CHECKING:
    from wye.moderation.members import MemberAdmin
    from wye.players.model import Player


@click.group("player")
def command() -> None:
    """Look after members, as staff do on the page. Each act goes into the moderation log.

    \b
    Example:
      wye player promote 'Some Name' --data wye-data
    """


def _on_a_player(function: Callable[..., None]) -> click.Command:
    who = click.argument("who", metavar="NAME_OR_ID")
    return command.command()(who(why_option(by_option(data_option(function)))))


@_on_a_player
def ban(who: str, why: str, by: str, data: Path | None) -> None:
    """Refuse the player's tokens and sign-ins, and clear their tables, tickets and invitations.

    \b
    Example:
      wye player ban 'Some Name' --why 'Abuse'
    """
    with _member(who, data) as (members, player):
        members.set_banned(by, player.id, True, why)
    click.echo(f"{player.name} ({player.id}) is banned.")


@_on_a_player
def unban(who: str, why: str, by: str, data: Path | None) -> None:
    """Lift a ban.

    \b
    Example:
      wye player unban 'Some Name'
    """
    with _member(who, data) as (members, player):
        members.set_banned(by, player.id, False, why)
    click.echo(f"{player.name} ({player.id}) may play again.")


@_on_a_player
def reset_password(who: str, why: str, by: str, data: Path | None) -> None:
    """Print a new password for the account, and revoke all its tokens.

    \b
    Example:
      wye player reset-password 'Some Name'
    """
    with _member(who, data) as (members, player):
        click.echo(members.reset_password(by, player.id, why))


@_on_a_player
def promote(who: str, why: str, by: str, data: Path | None) -> None:
    """Make the player an admin, who can appoint moderators on the page.

    \b
    Example:
      wye player promote 'Some Name'
    """
    with _member(who, data) as (members, player):
        members.appoint(by, player.id, "admin", why)
    click.echo(f"{player.name} ({player.id}) is an admin. The staff's page is at /#/admin.")


@_on_a_player
def demote(who: str, why: str, by: str, data: Path | None) -> None:
    """Make an admin or a moderator a plain member again.

    \b
    Example:
      wye player demote 'Some Name'
    """
    with _member(who, data) as (members, player):
        members.appoint(by, player.id, "member", why)
    click.echo(f"{player.name} ({player.id}) is not staff.")


@command.command()
@why_option
@by_option
@data_option
def invite(why: str, by: str, data: Path | None) -> None:
    """Print the end of a link with which one person joins. Put the server's address before it.

    \b
    Example:
      wye player invite --data club
    """
    from wye.moderation.members import MemberAdmin

    with opened_services(data) as services:
        click.echo(f"/#/join/{services[MemberAdmin].invite(by, why)[1]}")


@contextlib.contextmanager
def _member(who: str, data: Path | None) -> Iterator[tuple["MemberAdmin", "Player"]]:
    from wye.moderation.members import MemberAdmin
    from wye.players.directory import PlayerDirectory

    with opened_services(data) as services:
        yield services[MemberAdmin], services[PlayerDirectory].get_by_name_or_id(who)
