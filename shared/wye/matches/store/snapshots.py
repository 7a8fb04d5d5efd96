"""Snapshots: each match's latest state, so that a process that has not seen the match need not replay it.

A snapshot is disposable. It is used only if the log has its hash, and only by the code that made it.
"""

import io
import pickle
import zlib
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from wye import games
from wye.matches import model
from wye.matches.model.match import Match

SECONDS_IN_PLAY = 31 * 86_400
"""Longer than a match can go without an event."""
SECONDS_WHEN_OVER = 600

_PACKAGES = (games, model)
_PREFIXES = tuple(f"{package.__name__}." for package in _PACKAGES)
_COMPRESSED_FROM = 4096
"""Only the checkpoints for takebacks make a snapshot this large."""
_PICKLE_START = pickle.PROTO


def pack(match: Match) -> bytes:
    body = pickle.dumps(match, pickle.HIGHEST_PROTOCOL)
    body = zlib.compress(body, 1) if len(body) > _COMPRESSED_FROM else body
    return _checksum(body) + body


def unpack(stored: bytes | None) -> Match | None:
    """Return the match in a snapshot, unless it is missing, damaged or made by other code."""
    if not stored or _checksum(body := stored[4:]) != stored[:4]:
        return None
    try:
        body = body if body.startswith(_PICKLE_START) else zlib.decompress(body)
        match = _ModelsOnly(io.BytesIO(body)).load()
    except (pickle.UnpicklingError, zlib.error):
        return None
    return match if isinstance(match, Match) else None


def differ(one: Match, other: Match) -> bool:
    """Compare two matches field by field, since a game's state need not define equality."""
    plain = partial(msgspec.to_builtins, order="deterministic", enc_hook=lambda state: state.__getstate__())
    return bool(plain(one) != plain(other))


def lifetime(match: Match) -> int:
    return SECONDS_WHEN_OVER if match.ending else SECONDS_IN_PLAY


class _ModelsOnly(pickle.Unpickler):
    """Builds only the pure classes of games and matches, so that a snapshot can run nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module.startswith(_PREFIXES) else None
        if not (isinstance(found, type) and found.__module__ == module):
            raise pickle.UnpicklingError(f"a snapshot cannot hold {module}.{name}")
        return found


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body, _code_checksum()).to_bytes(4)


@cache
def _code_checksum() -> int:
    files = (file for package in _PACKAGES for file in sorted(Path(package.__path__[0]).rglob("*.py")))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))
