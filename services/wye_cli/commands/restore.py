import json
import sys
from collections import deque
from pathlib import Path

import click

from wye.core.settings import FILE, Settings
from wye_cli.data import data_option, opened_services, store_errors


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--match", "match_id", metavar="ID", help="Bring back only this match, whose log is broken.")
@data_option
def command(file: Path, match_id: str | None, data: Path | None) -> None:
    """Fill an empty store from a backup, and rebuild its projections.

    The store may be another version of Redis or Valkey, or a cluster, and its archive may be another kind of
    database. If this is cut off, run it again.

    \b
    Example:
      wye restore club.wye --data club
    """
    from wye.matches.service.archiver import Archiver
    from wye.operations import backup_file
    from wye.operations.backup import BackupService
    from wye_cli import reporting

    if match_id is not None:
        _restore_match(file, match_id.strip().lower(), data)
        return
    with file.open("rb") as saved, store_errors():
        header, total = backup_file.inspect(saved)
        with opened_services(data, create=True) as services:
            services[BackupService].require_empty()
            _restore_keys(header.signing_keys, services[Settings].key_file, file)
            _restore_settings(header.club, services[Settings])
            bars = reporting.progress("Copying", total), reporting.progress("Rebuilding", total)
            broken = reporting.report(services[BackupService].restore(saved, *bars))
            if backlog := services[Archiver].backlog():
                deque(reporting.bar("Archiving", backlog, services[Archiver].work_off()), maxlen=0)
    click.echo(f"Restored the store, with {reporting.counted(total)}. `wye audit` checks it.")
    sys.exit(1 if broken else 0)


def _restore_match(file: Path, match_id: str, data: Path | None) -> None:
    from wye.operations.repair import RepairService
    from wye_cli.reporting import counted

    with file.open("rb") as saved, opened_services(data) as services:
        match, lost = services[RepairService].restore(match_id, saved)
    loss = f" {counted(lost, 'later command', 'later commands')} could not be kept." if lost else ""
    click.echo(f"Restored the match. Its log has {match.version} events and the head {match.head}.{loss}")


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


def _restore_settings(club: dict[str, str | bool], present: Settings) -> None:
    missing = {name: value for name, value in club.items() if not getattr(present, name, True)}
    if missing and present.data_dir and not (file := Path(present.data_dir, FILE)).exists():
        file.touch(0o600)
        lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in club.items()]
        file.write_text("".join(lines), "utf-8")
        click.echo(
            f"Wrote the club's settings to {file}. Those of the machine, such as backups, are yours to add."
        )
    elif missing:
        click.echo(f"Warning: the server that was backed up had {', '.join(missing)} set.", err=True)
