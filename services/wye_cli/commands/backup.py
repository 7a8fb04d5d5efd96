import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services, store_errors


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Write matches, players, credentials, ratings and signing keys to one file.

    Play can go on. The file holds secrets, so only you can read it. It replaces an older backup of that name
    once it has been read back. If a log is broken, the older backup is kept, the new one gets `.broken` added
    to its name, and the exit code is 1.

    \b
    Example:
      wye backup club.wye --data club
    """
    from wye.operations.backup_keeper import BackupKeeper, require_replaceable
    from wye.operations.service import UpkeepService
    from wye.records.keyring import KeyRing
    from wye.records.keys import BadKeyFile
    from wye_cli import reporting

    try:
        with store_errors():
            require_replaceable(file)
        with opened_services(data) as services:
            progress = reporting.progress("Copying", services[UpkeepService].count_matches())
            file, matches, keys, broken = services[BackupKeeper].save(file, progress)
    except BadKeyFile as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from None
    if not services[KeyRing].path:
        click.echo("Warning: WYE_KEY_FILE is not set, so the backup has no signing keys.", err=True)
    held = f"{reporting.counted(matches)} and {reporting.counted(keys, 'signing key', 'signing keys')}"
    click.echo(f"Saved the store, with {held}, to {file}.")
    if reporting.report(broken):
        logs = reporting.counted(len(broken), "broken log", "broken logs")
        click.echo(f"It holds {logs}, so it has replaced no sound backup. {reporting.ON_BROKEN_LOGS}")
        sys.exit(1)
