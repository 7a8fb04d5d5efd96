"""What the projector announces to open streams, and on which channels."""

from functools import lru_cache

import msgspec

from wye.matches.model.masking import MaskedEvent
from wye.matches.model.view import Projection


class MatchUpdate(msgspec.Struct, frozen=True, array_like=True, tag="match"):
    """A match's views, and its latest events."""

    projection: Projection
    events: list[MaskedEvent]


_DECODER = msgspec.msgpack.Decoder(MatchUpdate)


def match_channel(match_id: str) -> str:
    return f"wye:match:{match_id}"


def player_channel(player_id: str) -> str:
    return f"wye:player:{player_id}"


@lru_cache(maxsize=256)
def decode(message: bytes) -> MatchUpdate | None:
    """Decode a message once for all who watch. One of another kind or another release gives None."""
    try:
        return _DECODER.decode(message)
    except msgspec.DecodeError:
        return None
