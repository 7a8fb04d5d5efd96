import os
import sys
import tempfile
from pathlib import Path

import click

from wye_cli.data import data_option, opened_services


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Write matches, players, credentials, ratings and signing keys to one file.

    Play can go on. The file holds secrets, so only you can read it. It replaces an older backup of that name
    once it is complete. If a log is broken, the older backup is kept, the new one gets `.broken` added to its
    name, and the exit code is 1.

    \b
    Example:
      wye backup club.wye --data club
    """
    import msgspec

    from wye.core.settings import Settings
    from wye.operations.backup import BackupService
    from wye.operations.service import UpkeepService
    from wye.records.keys import BadKeyFile, KeyFile
    from wye_cli import reporting

    try:
        _refuse_to_overwrite(file)
        with opened_services(data) as services, tempfile.TemporaryDirectory(dir=file.parent) as aside:
            key_file = services[Settings].key_file
            keys = KeyFile(key_file).read() if key_file else []
            with (draft := Path(aside, "backup")).open("wb") as output:
                draft.chmod(0o600)
                progress = reporting.progress("Copying", services[UpkeepService].count_matches())
                matches, broken = services[BackupService].save(output, msgspec.json.encode(keys), progress)
                output.flush()
                os.fsync(output.fileno())
            if broken and file.exists():
                _refuse_to_overwrite(file := file.with_name(f"{file.name}.broken"))
            draft.replace(file)
    except BadKeyFile as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from None
    if not key_file:
        click.echo("Warning: WYE_KEY_FILE is not set, so the backup has no signing keys.", err=True)
    held = f"{reporting.counted(matches)} and {reporting.counted(len(keys), 'signing key', 'signing keys')}"
    click.echo(f"Saved the store, with {held}, to {file}.")
    if reporting.report(broken):
        logs = reporting.counted(len(broken), "broken log", "broken logs")
        click.echo(f"It holds {logs}, so it has replaced no sound backup. {reporting.ON_BROKEN_LOGS}")
        sys.exit(1)


def _refuse_to_overwrite(file: Path) -> None:
    from wye.operations.backup_file import is_backup

    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as older:
            if file.stat().st_size == 0 or is_backup(older):
                return
    raise click.ClickException(f"{file} exists and is not a backup. Choose another name.")
