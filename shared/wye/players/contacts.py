"""Whom a player will meet and hear. Every way of meeting, apart from a tournament, asks here."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from wye.core.refusals import Conflict, Forbidden, Invalid
from wye.core.services import Feature, Services
from wye.players.directory import PlayerDirectory
from wye.players.model import Player
from wye.players.store import PlayerStore
from wye.storage.store import Store, player_key

MAX_BLOCKS = 1000
_BLOCK, _MUTE = b"block", b"mute"

Inviters = Literal["anybody", "accounts", "nobody"]


class Preferences(Struct, frozen=True):
    invitations: Annotated[Inviters, Meta(description="Who may invite you. A rematch can always be offered.")]
    show_online: Annotated[bool, Meta(description="Whether the lobby shows your name.")]


class Contacts(Feature):
    def __init__(self, store: Store, players: PlayerDirectory, services: Services) -> None:
        self._store, self._records, self._players, self._services = (
            store,
            PlayerStore(store),
            players,
            services,
        )

    def block(self, me: Player, player: str, chat_only: bool) -> None:
        """Stop meeting a player, or with `chat_only` just stop seeing what they write."""
        if self._players.get(player).id == me.id:
            raise Invalid("bad_request", "player: You cannot block yourself.")
        key, held = _key(me.id), self.blocked_by(me.id)
        if len(held) >= MAX_BLOCKS and all(one.id != player for one, _ in held):
            raise Conflict("too_many_blocks", f"You block {MAX_BLOCKS:,} players already. Unblock one first.")
        self._players.keep([me.id])  # Or a guest would expire and leave the list behind.
        self._store.durably(key, "HSET", key, player, _MUTE if chat_only else _BLOCK)
        for feature in () if chat_only else self._services.all(Feature):
            feature.player_blocked(me.id, player)

    def unblock(self, player_id: str, other: str) -> None:
        self._store.durably(_key(player_id), "HDEL", _key(player_id), other)

    def blocked_by(self, player_id: str) -> list[tuple[Player, bool]]:
        """Return whom a player blocks, each with whether that is only in chat."""
        held = {one.decode(): kind for one, kind in self._store.client.hgetall(_key(player_id)).items()}
        known = self._players.find(held)
        if erased := held.keys() - known.keys():
            self._store.client.hdel(_key(player_id), *erased)
        return [(one, held[one.id] == _MUTE) for one in sorted(known.values(), key=lambda one: one.name)]

    def blocks_of(self, player_ids: Collection[str]) -> set[frozenset[str]]:
        """Return each pair that one of these players keeps apart."""
        held = self._store.fast.send([("HGETALL", _key(one)) for one in player_ids])
        return {
            frozenset((player, other.decode()))
            for player, blocks in zip(player_ids, held, strict=True)
            for other, kind in blocks.items()
            if kind == _BLOCK
        }

    def apart_from(self, player_id: str | None, others: Iterable[str], *, in_chat: bool = False) -> set[str]:
        """Return those whom the player blocks or is blocked by. `in_chat` adds those whom they mute."""
        if not (player_id and (wanted := list(set(others) - {player_id}))):
            return set()
        own, *theirs = self._store.fast.send(
            [("HMGET", _key(player_id), *wanted), *(("HGET", _key(one), player_id) for one in wanted)]
        )
        pairs = zip(wanted, own, theirs, strict=True)
        return {one for one, out, back in pairs if _BLOCK in (out, back) or (in_chat and out)}

    def require_may_meet(self, player_id: str, others: Iterable[str]) -> None:
        if self.apart_from(player_id, others):
            raise _unavailable()

    def require_may_invite(self, sender: Player, invited: Collection[str]) -> None:
        self.require_may_meet(sender.id, invited)
        unwelcome = ("nobody", "accounts") if sender.guest else ("nobody",)
        if any(one.invitations in unwelcome for one in self.preferences(set(invited) - {sender.id}).values()):
            raise _unavailable()

    def preferences(self, player_ids: Collection[str]) -> dict[str, Preferences]:
        stored = self._records.read(player_ids, "invitations", "hidden")
        return {one: Preferences(who or "anybody", not hidden) for one, (who, hidden) in stored.items()}

    def set_preferences(self, player_id: str, invitations: Inviters | None, show_online: bool | None) -> None:
        """Change those that are not None."""
        fields = {"invitations": invitations, "hidden": {True: "", False: "1", None: None}[show_online]}
        self._records.amend(player_id, {name: value for name, value in fields.items() if value is not None})

    def erase(self, player_id: str) -> None:
        self._store.durably(_key(player_id), "DEL", _key(player_id))


def _key(player_id: str) -> str:
    return player_key(player_id, "blocks")


def _unavailable() -> Forbidden:
    # The same words for a block and for a preference, so that a refusal does not say which it was.
    return Forbidden("unavailable", "You cannot play with that player: one of you has chosen so.")
