"""Reading the file that a command is given."""

import contextlib
import os
from collections.abc import Iterator
from typing import BinaryIO

import click

from wye.core.refusals import Refusal

BLOCK_BYTES = 64 * 1024

file_argument = click.argument("file", type=click.File("rb"))


class Unusable(click.ClickException):
    exit_code = 2


@contextlib.contextmanager
def contents(file: BinaryIO) -> Iterator[bytes]:
    """Read a file up to just past the size limit. A refusal of it becomes one line and exit code 2."""
    from wye.records.reading import MAX_BYTES

    with _naming(file):
        yield _read(file, MAX_BYTES + 1)


@contextlib.contextmanager
def blocks(file: BinaryIO) -> Iterator[Iterator[bytes]]:
    """Read a file of any length in blocks, with a progress bar on a terminal. A refusal exits with 2."""
    from tqdm import tqdm

    def read() -> Iterator[bytes]:
        while block := _read(file, BLOCK_BYTES):
            bar.update(len(block))
            yield block

    with _naming(file), tqdm(total=_size(file), unit="B", unit_scale=True, leave=False, disable=None) as bar:
        yield read()


def echo(line: str) -> None:
    """Print a line above the progress bar."""
    from tqdm import tqdm

    with tqdm.external_write_mode():
        click.echo(line)


@contextlib.contextmanager
def _naming(file: BinaryIO) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _unusable(file, refusal.detail) from None


def _read(file: BinaryIO, size: int) -> bytes:
    try:
        return file.read(size)
    except OSError as error:
        raise _unusable(file, str(error.strerror)) from None


def _size(file: BinaryIO) -> int | None:
    """Return a file's length, or None for a pipe."""
    try:
        return os.fstat(file.fileno()).st_size if file.seekable() else None
    except OSError:
        return None


def _unusable(file: BinaryIO, cause: str) -> Unusable:
    return Unusable(f"{getattr(file, 'name', '<stdin>')}: {cause.rstrip('.')}.")
