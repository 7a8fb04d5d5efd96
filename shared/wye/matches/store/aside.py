"""Broken logs that an operator has set aside. To everything else, such a match does not exist."""

from collections.abc import Iterator, Sequence

from wye.core.ids import is_id
from wye.matches.store.codec import Entry
from wye.matches.store.stored_log import put_back
from wye.storage.store import Store


class AsideLogs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, match_id: str, entries: Sequence[Entry]) -> None:
        """Keep a copy of a broken log, even of one that has no entries left."""
        key, entries = self._key(match_id), entries or [(b"1-0", {b"e": b""})]
        copied = [("XADD", key, entry, *sum(fields.items(), ())) for entry, fields in entries]
        self._store.all_durably([("DEL", key), *copied])

    def holds(self, match_id: str) -> bool:
        return is_id(match_id) and bool(self._store.client.exists(self._key(match_id)))

    def match_ids(self) -> list[str]:
        keys = self._store.client.scan_iter("wye:{p*}:aside:*", count=1000)
        return sorted(key.rpartition(b":")[2].decode() for key in keys)

    def entries(self, match_id: str) -> Iterator[Entry]:
        return self._store.scan_stream(self._key(match_id))

    def put_back(self, match_id: str, entries: Sequence[Entry]) -> bool:
        """Make these entries the match's log, and drop the broken copy. False if it has a log already."""
        if done := put_back(self._store, match_id, entries):
            self._store.client.delete(self._key(match_id))
        return done

    def _key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "aside")
