"""Looking over the files of a store that is about to start, and saying why one has stopped."""

import os
import shutil
import time
from pathlib import Path

import click

from wye.operations.disk import Disk

_BLOCK = 1 << 16
_RESTORE = "Or move the whole data folder aside, and run `wye restore BACKUP --data {}`."


def prepare(data: Path) -> None:
    """Trim the zeros that a power cut can leave, and refuse files from which the store would start empty."""
    folder = data / "appendonlydir"
    files = sorted(folder.glob("appendonly.aof.*.aof"), key=_sequence)
    manifest = folder / "appendonly.aof.manifest"
    listed = manifest.read_bytes().strip(b"\0 \n") if manifest.exists() else b""
    if not listed and any(file.stat().st_size for file in files):
        base = [file for file in files if ".base." in file.name][-1:]
        later = [file for file in files if ".incr." in file.name]
        lines = [
            f"file {one.name} seq {_sequence(one)} type {one.name.split('.')[3][0]}" for one in base + later
        ]
        raise click.ClickException(
            f"The store's list of files, {manifest}, is missing or empty, so it would start blank. "
            "Write these lines to that file, and start again:\n"
            + "\n".join(lines)
            + "\n"
            + _RESTORE.format(data)
        )
    for last in [file for file in files if ".incr." in file.name][-1:]:
        _trim_zeros(last, data)


def why_stopped(data: Path, program: str) -> str:
    """Return the cause of the store's stopping with the next steps, as far as they can be told."""
    if (disk := Disk.of(data)).is_full:
        return f"{disk.warning} No acknowledged move is lost, and play goes on once there is room."
    log = data / "store.log"
    last_run = log.read_bytes()[-_BLOCK:].rpartition(b" is starting")[2] if log.exists() else b""
    if b"check-aof" in last_run or b"manifest" in last_run or b"doesn't exist" in last_run:
        path = Path(program)
        checker = path.with_name(path.name.replace("server", "check-aof"))
        return (
            f"Its files in {data / 'appendonlydir'} are damaged, as {log} says.\n"
            f"1. Keep a copy: cp -a {data} {data}.damaged\n"
            f"2. Run: {checker} --fix {data / 'appendonlydir' / 'appendonly.aof.manifest'}\n"
            "   It says how much it would drop, which is all that follows the damage, and asks first.\n"
            f"3. Start Wye, and run `wye audit --data {data}`.\n{_RESTORE.format(data)}"
        )
    return f"See {log}."


def _sequence(file: Path) -> int:
    return int(file.name.split(".")[2])


def _trim_zeros(file: Path, data: Path) -> None:
    """No command ends in a zero, so those at the end were never written, and never acknowledged."""
    with file.open("rb") as stored:
        size = end = stored.seek(0, os.SEEK_END)
        while end:
            start = stored.seek(max(0, end - _BLOCK))
            end = start + len(stored.read(end - start).rstrip(b"\0"))
            if end > start:
                break
    if end < size:
        copy = shutil.copy2(file, data / f"{file.name}.{time.strftime('%Y%m%d-%H%M%S')}.kept")
        os.truncate(file, end)
        click.echo(
            f"The store's file ended in {size - end:,} zero bytes, as after a power cut. They are trimmed. "
            f"The file as it was is kept in {copy}, which you can delete once `wye audit` passes.",
            err=True,
        )
