"""Each player's first attempt at each puzzle."""

import msgspec

from wye.puzzles.model import Attempt
from wye.storage.store import Store, player_key

_ATTEMPT = msgspec.json.Decoder(Attempt)


class AttemptStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, player_id: str, game: str) -> dict[str, Attempt]:
        """Return a player's attempts, by the puzzle's id."""
        stored = self._store.client.hgetall(_key(player_id, game))
        return {puzzle.decode(): _ATTEMPT.decode(attempt) for puzzle, attempt in stored.items()}

    def add(self, player_id: str, game: str, puzzle_id: str, attempt: Attempt) -> None:
        """Store an attempt, unless the puzzle has had one."""
        key = _key(player_id, game)
        self._store.durably(key, "HSETNX", key, puzzle_id, msgspec.json.encode(attempt))

    def erase(self, player_id: str, game: str) -> None:
        self._store.durably(_key(player_id, game), "DEL", _key(player_id, game))


def _key(player_id: str, game: str) -> str:
    return player_key(player_id, f"puzzles:{game}")
