"""What the workers announce to open streams, and on which channels."""

from functools import lru_cache

import msgspec

from wye.domain.history import Shown
from wye.domain.view import Projection


class MatchNews(msgspec.Struct, frozen=True, array_like=True, tag="match"):
    """A match's views, and its latest events."""

    projection: Projection
    events: list[Shown]


class TicketNews(msgspec.Struct, frozen=True, array_like=True, tag="ticket"):
    """A ticket was made, paired or closed."""

    ticket: str


News = MatchNews | TicketNews
_DECODER: msgspec.msgpack.Decoder[News] = msgspec.msgpack.Decoder(News)


def match_channel(match_id: str) -> str:
    return f"wye:match:{match_id}"


def player_channel(player_id: str) -> str:
    return f"wye:player:{player_id}"


@lru_cache(maxsize=256)
def decode(message: bytes) -> News | None:
    """Once for all who watch. None for what another release sent, so the reader looks in the store."""
    try:
        return _DECODER.decode(message)
    except msgspec.DecodeError:
        return None
