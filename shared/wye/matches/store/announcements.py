"""What is announced to open streams, and on which channels."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec

from wye.matches.model.masking import MaskedEvent, show
from wye.matches.model.match import Match, Step
from wye.matches.model.view import Projection


class MatchUpdate(msgspec.Struct, frozen=True, array_like=True, tag="match"):
    """A match's views, and its latest events."""

    projection: Projection
    events: list[MaskedEvent]


class ChatUpdate(msgspec.Struct, frozen=True, array_like=True, tag="chat"):
    """Tells a player's streams that the chat at their table has changed."""

    match: str


_MAX_EVENTS = 64
_DECODER = msgspec.msgpack.Decoder(MatchUpdate)


def match_channel(match_id: str) -> str:
    return f"wye:match:{match_id}"


def player_channel(player_id: str) -> str:
    return f"wye:player:{player_id}"


def channels_of(match: Match) -> list[str]:
    """Return every channel on which a match is announced."""
    return [match_channel(match.id), *map(player_channel, {*match.players, *match.departed})]


def encode(projection: Projection, steps: Sequence[Step]) -> bytes:
    """Make the message that announces a projection, with the last steps that led to it."""
    return msgspec.msgpack.encode(MatchUpdate(projection, list(map(show, steps[-_MAX_EVENTS:]))))


def chat_update(match_id: str) -> bytes:
    return msgspec.msgpack.encode(ChatUpdate(match_id))


@lru_cache(maxsize=256)
def decode(message: bytes) -> MatchUpdate | None:
    """Decode a message once for all who watch. One of another kind or another release gives None."""
    try:
        return _DECODER.decode(message)
    except msgspec.DecodeError:
        return None
