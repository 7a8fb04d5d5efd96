"""Which tables are closed to guests. It matters only until a table fills, so it stays outside the log."""

from wye.matches.model.timing import UNFILLED
from wye.storage.store import Store


class ClosedTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, match_id: str) -> None:
        key = self._key(match_id)
        self._store.durably(key, "SET", key, 1, "PX", UNFILLED)

    def holds(self, match_id: str) -> bool:
        return bool(self._store.fast.execute_command("EXISTS", self._key(match_id)))

    def _key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "accounts-only")
