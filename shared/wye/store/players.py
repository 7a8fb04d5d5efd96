"""Players and their tokens: primary data outside the log. Only a token's hash is stored."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import msgspec

from wye.domain.ids import is_id
from wye.domain.player import Player, guest_name
from wye.domain.refusals import NotFound, Unidentified
from wye.store.matches import new_id
from wye.store.store import Store

_FIELDS = ("name", "guest", "bot", "banned", "created_at")
_NAME_SECONDS = 2


class Token(msgspec.Struct, frozen=True):
    id: str
    kind: Literal["session", "api"]
    name: str
    created_at: int


def player_key(player_id: str) -> str:
    return f"wye:{{u{player_id}}}:player"


def token_field(token: str) -> str:
    return "token:" + hashlib.sha256(token.encode(errors="replace")).hexdigest()


def new_token(player_id: str) -> str:
    """A token names its player, so one read finds both."""
    return f"wye_{player_id}_{secrets.token_hex(20)}"


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: dict[str, Player] = {}
        self._recent_until = 0.0

    def add_guest(self, bot: bool = False) -> tuple[Player, str]:
        player_id = new_id()
        player = Player(player_id, guest_name(player_id), bot=bot, created_at=self._store.now())
        return player, self.add(player)

    def add(self, player: Player, password: str = "") -> str:
        """Gives the player's first token."""
        key, token = player_key(player.id), new_token(player.id)
        fields = {
            "name": player.name,
            "guest": int(player.guest),
            "bot": int(player.bot),
            "created_at": player.created_at,
            "password": password,
            token_field(token): msgspec.json.encode(Token(new_id(), "session", "", player.created_at)),
        }
        self._store.durably(key, "HSET", key, *(part for pair in fields.items() if pair[1] for part in pair))
        return token

    def identify(self, token: str) -> Player:
        """Read afresh each time, so that a ban or a revoked token holds at once."""
        player_id = token[4:20]
        if is_id(player_id):
            read = ("HMGET", player_key(player_id), token_field(token), *_FIELDS)
            known, *values = self._store.shortcut.execute_command(*read)
            if known and (player := _player(player_id, values)):
                player.require_welcome()
                return player
        raise Unidentified("bad_token", "The token is unknown or revoked. Sign in, or POST /v1/players.")

    def get(self, player_id: str) -> Player:
        if is_id(player_id) and (player := self.find([player_id]).get(player_id)):
            return player
        raise NotFound("unknown_player", "There is no player with that id.")

    def find(self, player_ids: Iterable[str]) -> dict[str, Player]:
        """Those that exist."""
        wanted = list(set(player_ids))
        replies = self._store.shortcut.send([("HMGET", player_key(one), *_FIELDS) for one in wanted])
        return {player.id: player for player in map(_player, wanted, replies) if player}

    def find_recent(self, player_ids: Sequence[str]) -> dict[str, Player]:
        """As `find`, but up to two seconds old: for the views that go with each move."""
        if (now := time.monotonic()) > self._recent_until:
            self._recent, self._recent_until = {}, now + _NAME_SECONDS
        recent = self._recent
        if missing := [player_id for player_id in player_ids if player_id not in recent]:
            recent |= self.find(missing)
        return {player_id: recent[player_id] for player_id in player_ids if player_id in recent}


def _player(player_id: str, values: list[Any]) -> Player | None:
    name, guest, bot, banned, created_at = values
    if name is None:
        return None
    return Player(player_id, name.decode(), guest == b"1", bot == b"1", banned == b"1", int(created_at))
