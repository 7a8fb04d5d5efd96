import sys
from pathlib import Path

import click

from wye_cli.data import data_option, opened_backend, store_errors


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Fill an empty store from a backup, and rebuild its projections.

    The store may be another version of Redis or Valkey, or a cluster. If this is cut off, run it again.

    \b
    Example:
      wye restore club.wye --data club
    """
    from wye.store import backup
    from wye_cli import upkeep

    with file.open("rb") as saved, store_errors():
        header, total = backup.inspect(saved)
        with opened_backend(data, create=True) as backend:
            backup.require_empty(backend.store)
            _restore_keys(header.signing_keys, backend.settings.key_file, file)
            logs = (piece for piece in backup.load(backend.store, saved) if piece.starts_log)
            for _ in upkeep.progress(logs, "Copying", total):
                pass
            broken = upkeep.report(upkeep.rebuild(backend, total))
            backup.finish(backend.store)
    click.echo(f"Restored the store, with {upkeep.counted(total)}. `wye audit` checks it.")
    sys.exit(1 if broken else 0)


def _restore_keys(saved: bytes, key_file: str, backup: Path) -> None:
    import msgspec

    from wye.records.keys import BadKeyFile, Key, KeyFile

    if not (keys := msgspec.json.decode(saved, type=list[Key])):
        return
    path = key_file or f"{backup}.keys.json"
    try:
        KeyFile(path).adopt(keys)
    except BadKeyFile as error:
        raise click.ClickException(f"{error} Set WYE_KEY_FILE to where the keys belong.") from None
    if not key_file:
        click.echo(f"Warning: WYE_KEY_FILE is not set. Point it at {path}, which has the keys.", err=True)
