from typing import BinaryIO

import click

from wye_cli.files import contents, file_argument


@click.command("import")
@file_argument
@click.option("--game", metavar="NAME", help="The game, if the file does not say.")
@click.option("--options", default="", metavar="LIST", help="Such as players=3,long_days=true.")
def command(file: BinaryIO, game: str | None, options: str) -> None:
    """Print a Wye record made from another format.

    FILE is Boardspace SGF, YINSH notation, a list of actions or a Wye export, or - for standard input.
    Exits with 2, and gives the line and the cause, if it cannot be read.

    \b
    Example:
      wye import game.sgf > game.json
    """
    from wye.records import export, importers
    from wye.records.reading import read_options

    with contents(file) as data:
        steps = importers.read(data, game, read_options(options)).steps()
    click.echo(export.pretty(export.export(steps, {})), nl=False)
