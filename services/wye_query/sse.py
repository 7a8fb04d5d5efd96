"""Server-sent events: what every stream shares."""

import contextlib
import queue
import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence

import msgspec
from flask import Response

from wye.domain.refusals import Refusal, TooMany
from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye.store.players import Players
from wye_http.call import Call
from wye_http.endpoint import EVENT_STREAM

KEEP_ALIVE = b": still here\n\n"
QUIET_SECONDS = 15.0
TOKEN_SECONDS = 30.0
"""How long a stream can outlast its token."""
MOST_OF_PLAYER, MOST_FROM_ADDRESS = 200, 2000
"""Open streams in one process."""
_MOST_UNREAD = 256
_CLOSING = b"closing"

_open: set["Inbox"] = set()
_counts: Counter[str] = Counter()


class Inbox:
    """What a stream has yet to send. A slow reader's backlog is dropped, and it catches up from the log."""

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def put(self, message: bytes | None) -> None:
        unread = self._messages.qsize()
        if unread <= _MOST_UNREAD or message is _CLOSING:
            self._messages.put(message if unread < _MOST_UNREAD or message is _CLOSING else None)

    def get(self, seconds: float) -> bytes | None:
        """A message, None if some may have been missed, or `KEEP_ALIVE` after a quiet time."""
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return KEEP_ALIVE

    def __iter__(self) -> Iterator[bytes | None]:
        while (message := self.get(QUIET_SECONDS)) is not _CLOSING:
            yield message


@contextlib.contextmanager
def listening(backend: Backend, channels: Sequence[str]) -> Iterator[Inbox]:
    inbox = Inbox()
    _open.add(inbox)
    try:
        with backend.subscription.listen(channels, inbox.put):
            yield inbox
    finally:
        _open.discard(inbox)


def close_all() -> None:
    """End every stream, so that a process can stop. The clients resume elsewhere."""
    for inbox in list(_open):
        inbox.put(_CLOSING)


def frame(data: object, *, cursor: int | None = None) -> bytes:
    return (b"" if cursor is None else b"id: %d\n" % cursor) + b"data: %b\n\n" % msgspec.json.encode(data)


def respond(call: Call, frames: Generator[bytes, None, None]) -> Response:
    shares = {f"address {call.address}": MOST_FROM_ADDRESS}
    shares |= {f"player {call.viewer}": MOST_OF_PLAYER} if call.viewer else {}
    if call.backend.settings.rate_limits and any(_counts[who] >= most for who, most in shares.items()):
        detail = "Too many open streams. Close some: /v1/me/stream follows many matches at once."
        raise TooMany("too_many_streams", detail, int(QUIET_SECONDS))
    _counts.update(shares.keys())
    body = _while_allowed(frames, call.backend.players, call.token)
    response = Response(body, headers={"X-Accel-Buffering": "no"}, content_type=EVENT_STREAM)
    response.call_on_close(lambda: _release(shares))
    return response


def _while_allowed(
    frames: Generator[bytes, None, None], players: Players, token: str | None
) -> Iterator[bytes]:
    checked = time.monotonic()
    # The status has been sent, so all that is left is to hang up and let the client ask again.
    with contextlib.suppress(Refusal, *STORE_FAULTS), contextlib.closing(frames):
        for one in frames:
            if token and time.monotonic() - checked > TOKEN_SECONDS:
                checked = time.monotonic()
                players.identify(token)
            yield one


def _release(shares: Iterable[str]) -> None:
    for who in shares:
        _counts[who] -= 1
        if not _counts[who]:
            del _counts[who]
