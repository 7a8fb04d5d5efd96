"""Names, passwords and tokens. A name is reserved in a slot of its own before its player takes it."""

import hashlib
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import msgspec

from wye.domain import names
from wye.domain.player import Player
from wye.domain.refusals import Conflict, NotFound
from wye.store.connection import Script
from wye.store.matches import new_id
from wye.store.players import Players, Token, new_token, player_key, token_field
from wye.store.store import Store

MOST_TOKENS = 50
"""Of each kind. A sign-in past this ends the oldest session."""
_RESERVED_MS = 30_000
_AMEND, _SWAP = Script("amend"), Script("swap")


class Credentials(NamedTuple):
    """A player's secrets as they were read. A change is refused if the password has changed since."""

    player: str
    password: str
    """Its hash. Empty for a guest."""
    tokens: dict[str, Token]


class Accounts:
    def __init__(self, store: Store, players: Players) -> None:
        self._store, self._players = store, players

    def register(self, name: str, password: str, bot: bool) -> tuple[Player, str]:
        player = Player(new_id(), name, guest=False, bot=bot, created_at=self._store.now())
        self._reserve(name, player.id)
        return player, self._players.add(player, password)

    def name_guest(self, player_id: str, name: str, password: str, bot: bool) -> None:
        self._reserve(name, player_id)
        fields = {"name": name, "password": password, "guest": "", **({"bot": 1} if bot else {})}
        self._amend(Credentials(player_id, "", {}), fields)

    def named(self, name: str) -> Player | None:
        return self._holder(name, self._store.client.get(_name_key(name)))

    def require(self, name_or_id: str) -> Player:
        try:
            return self.named(name_or_id) or self._players.get(name_or_id)
        except NotFound as unknown:
            raise NotFound(
                unknown.code, f"There is no player with the name or id {name_or_id!r:.60}."
            ) from None

    def credentials(self, player_id: str) -> Credentials:
        key = player_key(player_id)
        stored = {field.decode(): value for field, value in self._store.durably(key, "HGETALL", key).items()}
        tokens = {
            field: msgspec.json.decode(value, type=Token)
            for field, value in stored.items()
            if field.startswith("token:")
        }
        by_age = dict(sorted(tokens.items(), key=lambda item: item[1].created_at))
        return Credentials(player_id, stored.get("password", b"").decode(), by_age)

    def issue(
        self, held: Credentials, kind: Literal["session", "api"], name: str = "", token_id: str | None = None
    ) -> tuple[Token, str]:
        """A token that has the id of an earlier one takes its place."""
        token, secret = Token(token_id or new_id(), kind, name, self._store.now()), new_token(held.player)
        replaced = [field for field, old in held.tokens.items() if old.id == token.id]
        alike = [field for field, old in held.tokens.items() if old.kind == kind and field not in replaced]
        if len(alike) >= MOST_TOKENS and kind == "api":
            raise Conflict("too_many_tokens", f"You have {MOST_TOKENS} tokens already. Revoke one first.")
        replaced += alike[: max(0, len(alike) + 1 - MOST_TOKENS)]
        self._amend(held, dict.fromkeys(replaced, "") | {token_field(secret): msgspec.json.encode(token)})
        return token, secret

    def revoke(self, held: Credentials, token_id: str) -> None:
        fields = [field for field, token in held.tokens.items() if token.id == token_id]
        if not fields:
            raise NotFound("unknown_token", "You have no token with that id.")
        self._amend(held, dict.fromkeys(fields, ""))

    def change_password(self, held: Credentials, password: str, *, asked_with: str | None) -> None:
        """Ends the other sessions. An operator's reset, asked for with no token, revokes every token."""
        kept = token_field(asked_with or "")
        ended = [
            field
            for field, token in held.tokens.items()
            if field != kept and (token.kind == "session" or asked_with is None)
        ]
        self._amend(held, dict.fromkeys(ended, "") | {"password": password})

    def mark(self, player_id: str, flag: Literal["bot", "banned"], on: bool = True) -> None:
        self._amend(self.credentials(player_id), {flag: 1 if on else ""})

    def erase(self, player: Player) -> None:
        key, name_key = player_key(player.id), _name_key(player.name)
        self._store.durably(key, "DEL", key)
        reservation = self._store.client.get(name_key) or b""
        if reservation.startswith(player.id.encode()):
            self._store.run(_SWAP, [name_key], [reservation, ""])

    def _reserve(self, name: str, player_id: str) -> None:
        """A reservation whose player never took the name, as after a crash, lapses."""
        key, now = _name_key(name), self._store.now()
        reservation = self._store.client.get(key) or b""
        holder, _, since = reservation.decode().partition(" ")
        lapsed = not holder or (now - int(since) > _RESERVED_MS and not self._holder(name, reservation))
        if not (lapsed or holder == player_id) or not self._store.run(
            _SWAP, [key], [reservation, f"{player_id} {now}"]
        ):
            raise Conflict(
                "name_taken", "Somebody has that name, or one that reads the same. Choose another."
            )

    def _holder(self, name: str, reservation: bytes | None) -> Player | None:
        player_id = (reservation or b"").decode().partition(" ")[0]
        player = self._players.find([player_id]).get(player_id) if player_id else None
        return player if player and names.folded(player.name) == names.folded(name) else None

    def _amend(self, held: Credentials, fields: Mapping[str, Any]) -> None:
        pairs = [part for pair in fields.items() for part in pair]
        if not self._store.run(_AMEND, [player_key(held.player)], [held.password, *pairs]):
            raise Conflict("account_changed", "The account was changed meanwhile. Sign in and try again.")


def _name_key(name: str) -> str:
    """Hashed, so that no name can choose its slot or be read from a key."""
    return f"wye:{{n{hashlib.sha256(names.folded(name).encode(errors='replace')).hexdigest()[:32]}}}:name"
