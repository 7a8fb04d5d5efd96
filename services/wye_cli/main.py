"""The `wye` command."""

import contextlib
import importlib
import keyword
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

import click

from wye import __version__
from wye_cli import commands


class _Commands(click.Group):
    """Imports only the subcommand that is asked for, and gives a mistake one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            module.name.rstrip("_").replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)
        )

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        file = name.replace("-", "_") + "_" * keyword.iskeyword(name)
        module = importlib.import_module(f"{commands.__name__}.{file}")
        command: click.Command = module.command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line(ctx):
            return super().invoke(ctx)


@contextlib.contextmanager
def _one_line(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        words = " ".join(error.format_message().split()).replace("a valid integer range", "a whole number")
        words = words.replace("a valid float range", "a number")
        stop = "" if words.endswith((".", "?", "?)")) else "."
        click.echo(f"Error: {words}{stop} See `{(error.ctx or ctx).command_path} --help`.", err=True)
        sys.exit(error.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="wye")
def main() -> None:
    """A server for YINSH, Yoté and Yspahan.

    \b
    Example:
      wye up --port 8000
    """
