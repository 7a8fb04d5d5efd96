"""Broken logs that an operator has set aside. To everything else, such a match does not exist."""

from collections.abc import Iterator, Sequence

from wye.core.ids import is_id
from wye.matches.store.codec import Entry
from wye.matches.store.keys import log_key
from wye.storage.connection import Script
from wye.storage.store import Store

_PUT_BACK = Script(__file__, "put_back")


class AsideLogs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, match_id: str) -> None:
        key = log_key(self._store, match_id)
        self._store.durably(key, "RENAME", key, self._key(match_id))

    def holds(self, match_id: str) -> bool:
        return is_id(match_id) and bool(self._store.client.exists(self._key(match_id)))

    def entries(self, match_id: str) -> Iterator[Entry]:
        return self._store.scan_stream(self._key(match_id))

    def put_back(self, match_id: str, entries: Sequence[Entry]) -> bool:
        """Make these entries the match's log, and drop the broken copy. False if it has a log already."""
        parts = [part for entry, fields in entries for part in (entry, fields[b"h"], fields[b"e"])]
        return bool(self._store.run(_PUT_BACK, [log_key(self._store, match_id), self._key(match_id)], parts))

    def _key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "aside")
