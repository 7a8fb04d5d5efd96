"""Completing a name from its first letters."""

import re

from wye.core.services import Feature, Finding
from wye.players import names
from wye.players.model import Player
from wye.players.store import NAME_INDEX, PlayerStore
from wye.storage.store import Store

MAX_NAMES = 10


class NameCompletion(Feature):
    disposable_keys = (re.escape(NAME_INDEX),)

    def __init__(self, store: Store) -> None:
        self._players = PlayerStore(store)

    def complete(self, prefix: str) -> list[Player]:
        """Return the first few accounts whose names begin so, in any case, leaving out the banned."""
        found = self._players.beginning_with(prefix, 3 * MAX_NAMES) if names.folded(prefix) else []
        return [player for player in found if not player.banned][:MAX_NAMES]

    def adopt_older_names(self) -> None:
        """Index the names that a release without an index stored, unless that has been done."""
        if not self._players.is_indexed():
            self._players.index_names()

    def rebuild(self) -> list[Finding]:
        self._players.index_names()
        return []
