"""Server-sent events: what every stream shares."""

import contextlib
import queue
from collections.abc import Iterator, Sequence

import msgspec
from flask import Response

from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye_http.endpoint import EVENT_STREAM

KEEP_ALIVE = b": still here\n\n"
QUIET_SECONDS = 15.0
_MOST_UNREAD = 256
_CLOSING = b"closing"

_open: set["Inbox"] = set()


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


def frame(data: object, *, cursor: int | None = None, event: str | None = None) -> bytes:
    head = (f"id: {cursor}\n" if cursor is not None else "") + (f"event: {event}\n" if event else "")
    return b"%bdata: %b\n\n" % (head.encode(), msgspec.json.encode(data))


def respond(frames: Iterator[bytes]) -> Response:
    def until_fault() -> Iterator[bytes]:
        # The status has been sent, so all that is left is to hang up and let the client resume.
        with contextlib.suppress(*STORE_FAULTS):
            yield from frames

    return Response(until_fault(), headers={"X-Accel-Buffering": "no"}, content_type=EVENT_STREAM)
