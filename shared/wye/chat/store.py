"""Each room's latest messages, and the rooms in which each player has written."""

import msgspec

from wye.chat.model import MAX_AGE, MAX_MESSAGES, Room, Said
from wye.storage.store import Store, player_key

DISPOSABLE_KEYS = (r"wye:\{chat:[\w-]+\}:messages", r"wye:\{u\w+\}:rooms")
"""A backup leaves chat out, so that what has been erased or has expired is nowhere."""
_SAID = msgspec.json.Decoder(Said)


class ChatStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, room: Room, said: Said) -> None:
        rooms, key = player_key(said.player, "rooms"), _key(room.name)
        self._store.all_durably(
            [
                # The room is noted first, so that an erasure misses no message.
                ("ZADD", rooms, said.at, room.name),
                ("ZREMRANGEBYSCORE", rooms, 0, said.at - 2 * MAX_AGE),
                ("PEXPIRE", rooms, 2 * MAX_AGE),
                ("ZADD", key, said.at, msgspec.json.encode(said)),
                ("ZREMRANGEBYSCORE", key, 0, said.at - room.kept_ms),
                ("ZREMRANGEBYRANK", key, 0, -MAX_MESSAGES - 1),
                ("PEXPIRE", key, room.kept_ms),
            ]
        )

    def messages(self, room: Room, now: int) -> list[Said]:
        """Return the messages that are not too old, oldest first."""
        stored = self._store.client.zrangebyscore(_key(room.name), now - room.kept_ms, "+inf")
        return list(map(_SAID.decode, stored))

    def delete(self, room: Room, said: Said) -> None:
        self._store.durably(_key(room.name), "ZREM", _key(room.name), msgspec.json.encode(said))

    def erase(self, player_id: str) -> None:
        client, rooms = self._store.client, player_key(player_id, "rooms")
        for key in (_key(name.decode()) for name in client.zrange(rooms, 0, -1)):
            if own := [one for one in client.zrange(key, 0, -1) if _SAID.decode(one).player == player_id]:
                self._store.durably(key, "ZREM", key, *own)
        client.delete(rooms)


def _key(room: str) -> str:
    return f"wye:{{chat:{room}}}:messages"
