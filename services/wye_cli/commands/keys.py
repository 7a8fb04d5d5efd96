from datetime import UTC, datetime
from pathlib import Path

import click

from wye_cli.data import USUAL_FOLDER, DataFolder, opened_services, read_settings, store_errors


@click.command("keys")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help=f"The data folder of `wye up`; {USUAL_FOLDER} if not given. WYE_KEY_FILE overrides it.",
)
@click.option("--rotate", is_flag=True, help="Sign with a new key from now on. Old records still verify.")
@click.option(
    "--restore",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="BACKUP",
    help="Take the keys of a backup. A damaged key file is kept under another name.",
)
def command(data: Path | None, rotate: bool, restore: Path | None) -> None:
    """List the keys that sign records, make a new one, or bring lost ones back.

    A running server takes up the new key at once.

    \b
    Example:
      wye keys --rotate --data club
    """
    import msgspec

    from wye.operations import backup_file
    from wye.records.keyring import KeyRing
    from wye.records.keys import BadKeyFile, Key, KeyFile

    path = read_settings().key_file
    if not (path or data or USUAL_FOLDER.is_dir()):
        raise click.ClickException(f"There is no {USUAL_FOLDER} here. Give --data, or set WYE_KEY_FILE.")
    folder = DataFolder(data or USUAL_FOLDER)
    keys = KeyFile(path or folder.read_settings().key_file)
    try:
        if restore:
            with restore.open("rb") as saved, store_errors():
                found = msgspec.json.decode(backup_file.read(saved)[0].signing_keys, type=list[Key])
            if not found:
                raise click.ClickException("That backup has no signing keys.")
            keys.set_aside_if_damaged()
            keys.adopt(found)
        if rotate:
            keys.rotate()
        if not (path or keys.read()) and folder.has_store:
            with opened_services(data) as services:
                services[KeyRing].read()  # Or listing would replace keys that are lost.
        published = keys.published()
    except BadKeyFile as error:
        raise click.ClickException(str(error)) from None
    for index, key in enumerate(published):
        made = datetime.fromtimestamp(key.created_at // 1000, UTC)
        click.echo(f"{key.id}  {made:%Y-%m-%d}  {'retired' if index else 'signing'}  {key.public_key}")
