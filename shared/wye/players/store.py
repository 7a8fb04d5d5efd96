"""Each player's record, with their password and token hashes, and the reservations of names."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import msgspec

from wye.core.batches import batches
from wye.core.ids import is_id, new_id
from wye.core.refusals import Conflict
from wye.players import names
from wye.players.model import Player, Token
from wye.storage.connection import Script
from wye.storage.store import META, SWAP, Store, player_key

RESERVATION_MS = 30_000
"""How long a name stays reserved for a player who never took it, as after a crash."""
GUEST_SECONDS = 30 * 86_400
"""How long a guest lasts who neither plays nor takes a name."""
NAME_INDEX = "wye:{names}:index"
_INDEXED = "names"
_FIELDS = ("name", "guest", "bot", "banned", "created_at", "role")
_TOKEN = msgspec.json.Decoder(Token)
_AMEND = Script(__file__, "amend")


class Credentials(NamedTuple):
    """A player's secrets as they were read."""

    password: str
    """The password's hash, which is empty for a guest."""
    tokens: dict[str, Token]
    """By their field in the record, oldest first."""
    reset: str = ""
    """The hash of the code in a link that resets the password, and when that expires."""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def token_field(token: str) -> str:
    return f"token:{digest(token)}"


def new_token(player_id: str) -> str:
    """Make a token that names its player, so that one read finds both."""
    return f"wye_{player_id}_{secrets.token_hex(20)}"


class PlayerStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, player: Player, password: str = "", device: str = "") -> str:
        """Store a new player, and return their first token."""
        key, token = _key(player.id), new_token(player.id)
        fields = {
            "name": player.name,
            "guest": int(player.guest),
            "bot": int(player.bot),
            "created_at": player.created_at,
            "password": password,
            token_field(token): msgspec.json.encode(Token(new_id(), "session", device, player.created_at)),
        }
        write = ("HSET", key, *(part for pair in fields.items() if pair[1] for part in pair))
        self._store.all_durably([write, ("EXPIRE", key, GUEST_SECONDS)] if player.guest else [write])
        return token

    def keep(self, player_ids: Iterable[str]) -> None:
        """Stop guests from expiring."""
        self._store.all_durably([("PERSIST", _key(one)) for one in set(player_ids)])

    def find(self, player_ids: Iterable[str]) -> dict[str, Player]:
        """Return the players with these ids, skipping unknown ones."""
        wanted = list(set(player_ids))
        replies = self._store.fast.send([("HMGET", _key(one), *_FIELDS) for one in wanted])
        return {player.id: player for player in map(_player, wanted, replies) if player}

    def find_by_token(self, token: str) -> tuple[Player, Token] | None:
        if not is_id(player_id := token[4:20]):
            return None
        known, *values = self._store.fast.execute_command(
            "HMGET", _key(player_id), token_field(token), *_FIELDS
        )
        return (player, _TOKEN.decode(known)) if known and (player := _player(player_id, values)) else None

    def read(self, player_ids: Collection[str], *fields: str) -> dict[str, list[Any]]:
        """Return some fields of each player's record as text, which is empty for one that is not set."""
        replies = self._store.fast.send([("HMGET", _key(one), *fields) for one in player_ids])
        rows = zip(player_ids, replies, strict=True)
        return {one: [(value or b"").decode() for value in values] for one, values in rows}

    def everybody(self) -> Iterator[Player]:
        """Yield every player, in no order. This scans the store, so it is for staff alone."""
        for keys in batches(self._store.client.scan_iter(_key("*"), count=2000), 1000):
            yield from self.find(key.decode().partition("{u")[2].partition("}")[0] for key in keys).values()

    def find_by_name(self, name: str) -> Player | None:
        holder = self._holder(name, self._store.client.get(_name_key(name)))
        return holder if holder and names.folded(holder.name) == names.folded(name) else None

    def credentials(self, player_id: str) -> Credentials:
        key = _key(player_id)
        stored = {field.decode(): value for field, value in self._store.durably(key, "HGETALL", key).items()}
        tokens = {
            field: msgspec.json.decode(value, type=Token)
            for field, value in stored.items()
            if field.startswith("token:")
        }
        by_age = dict(sorted(tokens.items(), key=lambda item: item[1].created_at))
        return Credentials(stored.get("password", b"").decode(), by_age, stored.get("reset", b"").decode())

    def amend(
        self,
        player_id: str,
        fields: Mapping[str, Any],
        *,
        password: str = "*",
        token: str | None = None,
        revoke: Literal["", "session", "all"] = "",
    ) -> None:
        """Set fields of a player's record, remove those given as "", and `revoke` their other tokens.

        Raises `Conflict` unless the `password` hash and the `token` that allowed the change still hold.
        """
        checks = [password, token_field(token) if token else "", revoke]
        pairs = [part for pair in fields.items() for part in pair]
        if not self._store.run(_AMEND, [_key(player_id)], [*checks, *pairs]):
            raise Conflict("account_changed", "The account was changed meanwhile. Sign in and try again.")

    def delete(self, player: Player) -> None:
        self._store.durably(_key(player.id), "DEL", _key(player.id))
        self.release_name(player)

    def release_name(self, player: Player, keeping: str = "") -> None:
        """Free a player's name, apart from the forms that it shares with the one that they are `keeping`."""
        for form in set(names.forms(player.name)) - set(names.forms(keeping)):
            reservation = self._store.client.get(_name_key(form)) or b""
            if reservation.startswith(player.id.encode()):
                self._store.run(SWAP, [_name_key(form)], [reservation, ""])
        if names.folded(player.name) != names.folded(keeping):
            self._store.client.zrem(NAME_INDEX, _entry(player.name, player.id))

    def reserve_name(self, name: str, player_id: str) -> None:
        """Reserve a name before its player takes it, since the keys can lie on different nodes."""
        if not all(self._reserve(form, player_id) for form in reversed(names.forms(name))):
            raise Conflict(
                "name_taken", "Somebody has that name, or one that reads the same. Choose another."
            )
        self._store.client.zadd(NAME_INDEX, {_entry(name, player_id): 0})

    def beginning_with(self, prefix: str, limit: int) -> list[Player]:
        """Return the first accounts whose folded names begin so."""
        start = b"[" + names.folded(prefix).encode(errors="replace")
        entries = self._store.client.zrangebylex(NAME_INDEX, start, start + b"\xff", 0, limit)
        return list(self._indexed(entries).values())

    def is_indexed(self) -> bool:
        return bool(self._store.client.hexists(META, _INDEXED))

    def index_names(self) -> None:
        """Bring the index of names into line with the players, and reserve older names' look-alikes."""
        client = self._store.client
        for player in (one for one in self.everybody() if not one.guest):
            client.zadd(NAME_INDEX, {_entry(player.name, player.id): 0})
            for form in names.forms(player.name)[1:]:
                self._reserve(form, player.id)
        for entries in batches((entry for entry, _ in client.zscan_iter(NAME_INDEX)), 1000):
            if strays := set(entries) - self._indexed(entries).keys():
                client.zrem(NAME_INDEX, *strays)
        client.hset(META, _INDEXED, 1)

    def _indexed(self, entries: Sequence[bytes]) -> dict[bytes, Player]:
        """Return the player of each entry of the index that is still true."""
        known = self.find(entry[-16:].decode(errors="replace") for entry in entries)
        true = {_entry(one.name, one.id): one for one in known.values() if not one.guest}
        return {entry: true[entry] for entry in entries if entry in true}

    def _reserve(self, form: str, player_id: str) -> bool:
        key, now = _name_key(form), self._store.now()
        reservation = self._store.client.get(key) or b""
        holder, _, since = reservation.decode().partition(" ")
        lapsed = not holder or (now - int(since) > RESERVATION_MS and not self._holder(form, reservation))
        is_free = lapsed or holder == player_id
        return bool(is_free and self._store.run(SWAP, [key], [reservation, f"{player_id} {now}"]))

    def _holder(self, name: str, reservation: bytes | None) -> Player | None:
        player_id = (reservation or b"").decode().partition(" ")[0]
        player = self.find([player_id]).get(player_id) if player_id else None
        return player if player and names.folded(name) in names.forms(player.name) else None


def _entry(name: str, player_id: str) -> bytes:
    return f"{names.folded(name)}\0{player_id}".encode()


def _key(player_id: str) -> str:
    return player_key(player_id, "player")


def _name_key(name: str) -> str:
    return f"wye:{{n{names.digest(name)}}}:name"


def _player(player_id: str, values: list[Any]) -> Player | None:
    name, guest, bot, banned, created_at, role = values
    if name is None:
        return None
    flags = guest == b"1", bot == b"1", banned == b"1"
    return Player(player_id, name.decode(), *flags, int(created_at), role.decode() if role else "member")
