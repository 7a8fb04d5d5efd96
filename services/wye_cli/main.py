"""The `wye` command."""

import importlib
import keyword
import pkgutil
import sys
from typing import Any

import click

from wye import __version__
from wye_cli import commands


class _Commands(click.Group):
    """Imports only the subcommand that is asked for, and gives a mistake one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{name}{'_' * keyword.iskeyword(name)}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            where = (error.ctx or ctx).command_path
            click.echo(f"Error: {' '.join(error.format_message().split())} See `{where} --help`.", err=True)
            sys.exit(error.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="wye")
def main() -> None:
    """A server for YINSH, Yoté and Yspahan.

    \b
    Example:
      wye up --port 8000
    """
