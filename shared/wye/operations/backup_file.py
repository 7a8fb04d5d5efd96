"""A backup's file: in gzip, a title line, MessagePack parts each after its length, and a length of zero."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from wye.core.refusals import Invalid
from wye.storage.store import LAYOUT

_TITLE = b"wye-backup-1\n"
_MAX_PART_BYTES = 256 * 1024 * 1024


class Header(Struct, frozen=True):
    layout: int
    made_at: int
    pulses: list[dict[bytes, bytes]]
    """Each partition's last heartbeat. The time since then is an outage, which costs nobody clock time."""
    signing_keys: bytes
    club: dict[str, str | bool] = {}
    """The settings that go with the data, so that a restore does not open a closed club."""


class Piece(Struct, frozen=True, array_like=True):
    """A key, or some of a large one's contents."""

    key: str
    kind: Literal["string", "hash", "set", "zset", "stream"]
    first: bool
    expires_at: int
    items: list[Any]
    archived: bool = False
    """Whether it was in the archive, where a restore puts it again if there is one."""

    @property
    def starts_log(self) -> bool:
        return self.first and ":log:" in self.key


def write(file: IO[bytes], header: Header, pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Write a backup, and yield each piece once it is written."""
    with gzip.GzipFile("", "wb", 6, file) as packed:
        packed.write(_TITLE + _framed(header))
        for piece in pieces:
            packed.write(_framed(piece))
            yield piece
        packed.write(bytes(4))


def read(file: IO[bytes]) -> tuple[Header, Iterator[Piece]]:
    file.seek(0)
    if not is_backup(file):
        raise Invalid("bad_backup", "The file is not one that `wye backup` wrote, or it needs a newer Wye.")
    file.seek(0)
    parts = _parts(gzip.GzipFile(fileobj=file, mode="rb"))
    header = next(parts)
    if header.layout > LAYOUT:
        raise Invalid("bad_backup", "The backup was made by a newer Wye. Upgrade this one.")
    return header, parts


def inspect(file: IO[bytes]) -> tuple[Header, int]:
    """Read a whole backup to find any damage, and return its header and its number of matches."""
    header, pieces = read(file)
    return header, sum(piece.starts_log for piece in pieces)


def is_backup(file: IO[bytes]) -> bool:
    try:
        return gzip.GzipFile(fileobj=file, mode="rb").read(len(_TITLE)) == _TITLE
    except (OSError, EOFError, zlib.error):
        return False


def _framed(part: Struct) -> bytes:
    data = msgspec.msgpack.encode(part)
    return len(data).to_bytes(4) + data


def _parts(packed: gzip.GzipFile) -> Iterator[Any]:
    try:
        packed.read(len(_TITLE))
        kind: type[Struct] = Header
        while (length := packed.read(4)) != bytes(4) or kind is Header:
            yield msgspec.msgpack.decode(packed.read(min(int.from_bytes(length), _MAX_PART_BYTES)), type=kind)
            kind = Piece
        packed.read(1)  # Reaching the end is what checks gzip's CRC.
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeError, TypeError):
        raise Invalid("bad_backup", "The backup is damaged or cut short. Use another copy.") from None
