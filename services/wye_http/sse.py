"""Server-sent events: their frames, and the limits that every stream shares."""

import contextlib
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeVar

import msgspec
from flask import Response

from wye.core.refusals import Refusal, TooMany
from wye.core.settings import Settings
from wye.players.directory import PlayerDirectory
from wye.players.online import Online
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store
from wye_http.call import Call
from wye_http.endpoint import EVENT_STREAM

_Message = TypeVar("_Message")

KEEP_ALIVE = b": still here\n\n"
TOKEN_SECONDS = 30
"""How often a stream's token is checked again."""
MAX_OF_PLAYER, MAX_FROM_ADDRESS = 200, 2000
"""Open streams in one process."""
_RETRY_SECONDS = 15

_counts: Counter[str] = Counter()


def frame(data: object, *, cursor: int | None = None) -> bytes:
    return (b"" if cursor is None else b"id: %d\n" % cursor) + b"data: %b\n\n" % msgspec.json.encode(data)


def respond(
    call: Call, messages: Generator[_Message | None, None, None], to_frame: Callable[[_Message], bytes]
) -> Response:
    """Stream messages for as long as the caller's token holds. None is sent as a comment."""
    caller = call.caller
    limits = {f"address {caller.address}": MAX_FROM_ADDRESS}
    limits |= {f"player {caller.id}": MAX_OF_PLAYER} if caller.id else {}
    settings = call.services[Settings]
    scale = settings.rate_limit_scale
    if settings.rate_limits and any(_counts[who] >= limit * scale for who, limit in limits.items()):
        detail = "Too many open streams. Close some: /v1/me/stream follows many matches at once."
        raise TooMany("too_many_streams", detail, _RETRY_SECONDS)
    _counts.update(limits.keys())
    clock, players = call.services[Store].clock, call.services[PlayerDirectory]

    def frames() -> Iterator[bytes]:
        checked = clock.monotonic()
        # The status has been sent, so all that is left is to hang up and let the client ask again.
        with contextlib.suppress(Refusal, *STORE_FAULTS), contextlib.closing(messages):
            for message in messages:
                if caller.token and clock.monotonic() - checked > TOKEN_SECONDS:
                    checked = clock.monotonic()
                    players.identify(caller.token)
                yield KEEP_ALIVE if message is None else to_frame(message)

    response = Response(frames(), headers={"X-Accel-Buffering": "no"}, content_type=EVENT_STREAM)
    response.call_on_close(lambda: _release(limits))
    if player_id := caller.id:
        (online := call.services[Online]).note(player_id, streams=1)
        response.call_on_close(lambda: online.note(player_id, streams=-1))
    return response


def _release(holders: Iterable[str]) -> None:
    for who in holders:
        _counts[who] -= 1
        if not _counts[who]:
            del _counts[who]
