"""The file of signing keys. The newest signs, and the public half of each older one stays published."""

import fcntl
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta, Struct

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
ON_LOST_KEYS = "`wye keys --restore BACKUP` brings the keys back from a backup."


class BadKeyFile(Exception):
    """The key file cannot be used. The message names it and says what to do."""


class PublicKey(Struct, frozen=True):
    """An Ed25519 key that has signed this server's records."""

    id: str
    public_key: Hex32
    created_at: int


class Key(PublicKey, frozen=True, omit_defaults=True):
    private_key: Hex32 | None = None

    @classmethod
    def from_seed(cls, seed: bytes, now: int) -> "Key":
        public = Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw().hex()
        return cls(key_id(public), public, now, seed.hex())

    def sign(self, message: bytes) -> str:
        assert self.private_key, "only the newest key signs"
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.private_key)).sign(message).hex()


class _Contents(Struct):
    keys: Annotated[list[Key], Meta(min_length=1)]


def key_id(public_key: str) -> str:
    return hashlib.sha256(bytes.fromhex(public_key)).hexdigest()[:16]


def has_signed(public_key: str, signature: str, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(
            bytes.fromhex(signature), message
        )
    except (InvalidSignature, ValueError):
        return False
    return True


class KeyFile:
    """The file of keys. It is read for each use, so that a rotation needs no restart."""

    def __init__(self, path: str | Path) -> None:
        if not path:
            raise BadKeyFile("Set WYE_KEY_FILE to the path of the signing keys. It is made on first use.")
        self._path = Path(path)

    def signing_key(self) -> Key:
        return self._keys()[0]

    def published(self) -> list[PublicKey]:
        return [PublicKey(key.id, key.public_key, key.created_at) for key in self._keys()]

    def rotate(self) -> Key:
        return self._change(lambda keys: [_new_key(), *keys])[0]

    def adopt(self, restored: Sequence[Key]) -> None:
        """Take in the keys of a backup. A key that is here already goes on signing."""
        self._change(lambda keys: [*keys, *(key for key in restored if key.id not in {k.id for k in keys})])

    def set_aside_if_damaged(self) -> None:
        try:
            self.read()
        except BadKeyFile as fault:
            if isinstance(fault.__context__, OSError):
                raise  # A file that this user cannot read may be sound.
            try:
                self._path.replace(self._path.with_name(f"{self._path.name}.{time.time_ns()}.damaged"))
            except OSError as error:
                raise BadKeyFile(f"The key file {self._path} cannot be moved: {error.strerror}.") from None

    def read(self) -> list[Key]:
        """Return the keys, newest first, or none if the file has not been made yet."""
        try:
            keys = msgspec.json.decode(self._path.read_bytes(), type=_Contents).keys
        except FileNotFoundError:
            return []
        except OSError as error:
            raise BadKeyFile(f"The key file {self._path} cannot be read: {error.strerror}.") from None
        except (msgspec.DecodeError, UnicodeError):
            keys = []
        seed = bytes.fromhex(keys[0].private_key or "") if keys else b""
        if not seed or Key.from_seed(seed, keys[0].created_at) != keys[0]:
            raise BadKeyFile(f"The key file {self._path} is damaged. {ON_LOST_KEYS}")
        return keys

    def _keys(self) -> list[Key]:
        return self.read() or self._change(lambda keys: keys or [_new_key()])

    def _change(self, change: Callable[[list[Key]], list[Key]]) -> list[Key]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            folder = os.open(self._path.parent, os.O_RDONLY)
            try:
                # The file is replaced whole, so it is the folder that writers lock, and readers need no lock.
                fcntl.flock(folder, fcntl.LOCK_EX)
                newest, *older = change(self.read())
                keys = [newest, *(msgspec.structs.replace(key, private_key=None) for key in older)]
                self._write(keys)
                os.fsync(folder)
            finally:
                os.close(folder)
        except OSError as error:
            raise BadKeyFile(f"The key file {self._path} cannot be written: {error.strerror}.") from None
        return keys

    def _write(self, keys: list[Key]) -> None:
        with tempfile.NamedTemporaryFile(dir=self._path.parent, prefix=".keys-", delete=False) as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(_Contents(keys))) + b"\n")
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(self._path)


def _new_key() -> Key:
    return Key.from_seed(os.urandom(32), time.time_ns() // 1_000_000)
