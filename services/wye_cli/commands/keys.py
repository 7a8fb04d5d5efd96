from datetime import UTC, datetime
from pathlib import Path

import click

from wye_cli.data import USUAL_FOLDER, DataFolder, read_settings


@click.command("keys")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help=f"The data folder of `wye up`; {USUAL_FOLDER} if not given. WYE_KEY_FILE overrides it.",
)
@click.option("--rotate", is_flag=True, help="Sign with a new key from now on. Old records still verify.")
def command(data: Path | None, rotate: bool) -> None:
    """List the keys that sign records, or make a new one.

    A running server takes up the new key at once.

    \b
    Example:
      wye keys --rotate --data club
    """
    from wye.records.keys import BadKeyFile, KeyFile

    path = read_settings().key_file
    if not (path or data or USUAL_FOLDER.is_dir()):
        raise click.ClickException(f"There is no {USUAL_FOLDER} here. Give --data, or set WYE_KEY_FILE.")
    keys = KeyFile(path or DataFolder(data or USUAL_FOLDER).key_file)
    try:
        if rotate:
            keys.rotate()
        published = keys.published()
    except BadKeyFile as error:
        raise click.ClickException(str(error)) from None
    for index, key in enumerate(published):
        made = datetime.fromtimestamp(key.created_at // 1000, UTC)
        click.echo(f"{key.id}  {made:%Y-%m-%d}  {'retired' if index else 'signing'}  {key.public_key}")
