"""The server's signing keys. The store notes that they exist, so that lost ones are never replaced unseen."""

import contextlib

from wye.records.keys import ON_LOST_KEYS, BadKeyFile, Key, KeyFile, PublicKey
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import META, Store

_HAS_KEYS = "has_keys"


class KeyRing:
    """Each method raises `BadKeyFile` if the file is lost or cannot be used."""

    def __init__(self, store: Store, path: str) -> None:
        self._store, self.path, self._is_noted = store, path, False

    def signing_key(self) -> Key:
        return (self.read() or self._first())[0]

    def published(self) -> list[PublicKey]:
        return [PublicKey(key.id, key.public_key, key.created_at) for key in self.read() or self._first()]

    def read(self) -> list[Key]:
        """Return the keys, newest first, or none if nothing has been signed yet."""
        keys = KeyFile(self.path).read()
        if keys and not self._is_noted:
            with contextlib.suppress(*STORE_FAULTS):
                self._store.client.hsetnx(META, _HAS_KEYS, 1)
                self._is_noted = True
        # Read again, since another process may have made the first key meanwhile.
        if (
            not keys
            and self._store.client.hexists(META, _HAS_KEYS)
            and not (keys := KeyFile(self.path).read())
        ):
            raise BadKeyFile(
                f"The key file {self.path} is missing. {ON_LOST_KEYS} Without one, `wye keys --rotate` makes "
                "a new key, and the server no longer vouches for the records that the old ones signed."
            )
        return keys

    def _first(self) -> list[Key]:
        KeyFile(self.path).signing_key()
        return self.read()
