"""The options with which an operator's acts go into the moderation log."""

import getpass

import click


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "operator"


by_option = click.option("--by", default=_login, show_default="your login name", help="Who does this.")
why_option = click.option("--why", default="No reason was given.", help="For the moderation log.")
