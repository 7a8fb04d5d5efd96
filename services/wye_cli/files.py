"""Reading the file that a command is given."""

import contextlib
from collections.abc import Iterator
from typing import BinaryIO

import click

from wye.core.refusals import Refusal

file_argument = click.argument("file", type=click.File("rb"))


class Unusable(click.ClickException):
    exit_code = 2


@contextlib.contextmanager
def contents(file: BinaryIO) -> Iterator[bytes]:
    """Read a file up to just past the size limit. A refusal of it becomes one line and exit code 2."""
    from wye.records.reading import MAX_BYTES

    name = getattr(file, "name", "<stdin>")
    try:
        data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unusable(f"{name}: {error.strerror}.") from None
    try:
        yield data
    except Refusal as refusal:
        raise Unusable(f"{name}: {refusal.detail.rstrip('.')}.") from None
