"""How much room is left on a disk."""

import shutil
from pathlib import Path

from msgspec import Struct

_MB = 1 << 20
_FULL_BELOW, _LOW_BELOW, _LOW_SHARE = _MB, 2000 * _MB, 0.1


class Disk(Struct, frozen=True):
    path: str
    free: int
    total: int

    @classmethod
    def of(cls, path: str | Path) -> "Disk":
        usage = shutil.disk_usage(path)
        return cls(str(path), usage.free, usage.total)

    @property
    def is_full(self) -> bool:
        return self.free < _FULL_BELOW

    @property
    def is_low(self) -> bool:
        return self.free < max(_FULL_BELOW, min(_LOW_BELOW, _LOW_SHARE * self.total))

    @property
    def warning(self) -> str | None:
        if not self.is_low:
            return None
        state = "is full" if self.is_full else "is nearly full"
        left = f"{self.free // _MB:,} of {self.total // _MB:,} MB are free"
        return (
            f"The disk that holds {self.path} {state}: {left}. Make room on it, but keep the store's files."
        )
