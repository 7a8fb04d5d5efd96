"""Looking players up: by token, by id and by name."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from wye.core.ids import is_id
from wye.core.refusals import Conflict, Invalid, NotFound, Unidentified
from wye.players.model import Player, Token
from wye.players.store import PlayerStore
from wye.storage.store import Store

_CACHE_SECONDS = 2


class PlayerDirectory:
    def __init__(self, store: Store) -> None:
        self._players = PlayerStore(store)
        self._clock = store.clock
        self._cache: dict[str, Player] = {}
        self._cache_until = 0.0

    def identify(self, token: str) -> tuple[Player, Token]:
        """Return a token's player and terms. They are read each time, so that any change holds at once."""
        if not (found := self._players.find_by_token(token)):
            raise Unidentified("bad_token", "The token is unknown or revoked. Sign in, or POST /v1/players.")
        found[0].require_not_banned()
        return found

    def require_in_good_standing(self, player_ids: Collection[str], purpose: str) -> None:
        """Refuse to go on with a player who is unknown, erased or banned."""
        known = self.find(player_ids)
        for player_id in player_ids:
            if player_id not in known:
                raise Invalid("unknown_player", f"There is no player with the id {player_id} to {purpose}.")
            if known[player_id].banned:
                raise Conflict("player_banned", f"{known[player_id].name} is banned from this server.")

    def everybody(self) -> Iterator[Player]:
        return self._players.everybody()

    def get(self, player_id: str) -> Player:
        if is_id(player_id) and (player := self.find([player_id]).get(player_id)):
            return player
        raise NotFound("unknown_player", "There is no player with that id.")

    def get_by_name_or_id(self, name_or_id: str) -> Player:
        try:
            return self.find_by_name(name_or_id) or self.get(name_or_id)
        except NotFound as unknown:
            detail = f"There is no player with the name or id {name_or_id!r:.60}."
            raise NotFound(unknown.code, detail) from None

    def find_by_name(self, name: str) -> Player | None:
        return self._players.find_by_name(name)

    def find(self, player_ids: Iterable[str]) -> dict[str, Player]:
        """Return the players with these ids, skipping unknown ones."""
        return self._players.find(player_ids)

    def keep(self, player_ids: Iterable[str]) -> None:
        """Note that these players have a part in a match, so that the guests among them never expire."""
        self._players.keep(player_ids)

    def find_cached(self, player_ids: Sequence[str]) -> dict[str, Player]:
        """Return what `find` does, but up to two seconds old, for the names that go with each move."""
        if (now := self._clock.monotonic()) > self._cache_until:
            self._cache, self._cache_until = {}, now + _CACHE_SECONDS
        cache = self._cache
        if missing := [player_id for player_id in player_ids if player_id not in cache]:
            cache |= self.find(missing)
        return {player_id: cache[player_id] for player_id in player_ids if player_id in cache}
