"""One viewer's stream of one match: every event once, in order, with the view that follows from it."""

from collections.abc import Generator, Mapping

from msgspec.structs import astuple

from wye.domain.history import Shown, show
from wye.domain.player import Player
from wye.domain.view import Projection
from wye.store import news
from wye.store.backend import Backend
from wye_http.api.matches import MatchMessage
from wye_query import sse


def message(
    projection: Projection, events: list[Shown], viewer: str | None, known: Mapping[str, Player]
) -> MatchMessage:
    view = projection.view(viewer, known)
    return MatchMessage(*astuple(view), [event.to(view.you, view.over) for event in events], view.over)  # type: ignore[call-arg]


class MatchStream:
    def __init__(self, backend: Backend, match_id: str, viewer: str | None, after: int) -> None:
        self._backend, self._id, self._viewer = backend, match_id, viewer
        self._version, self._head, self._over = after, "", False

    def frames(self) -> Generator[bytes, None, None]:
        with sse.listening(self._backend, [news.match_channel(self._id)]) as inbox:
            yield self._catch_up() or sse.KEEP_ALIVE
            for received in () if self._over else inbox:
                if received is None or received is sse.KEEP_ALIVE:
                    frame = self._catch_up() or received
                else:
                    frame = self._pass_on(news.decode(received))
                if frame:
                    yield frame
                if self._over:
                    return

    def _pass_on(self, update: object) -> bytes | None:
        if not isinstance(update, news.MatchNews):
            return self._catch_up()
        if update.projection.public.version <= self._version:
            return None
        if not update.events or update.events[0].version > self._version + 1:
            return self._catch_up()
        return self._send(update.projection, [one for one in update.events if one.version > self._version])

    def _catch_up(self) -> bytes | None:
        if self._head and self._backend.log.ends_with(self._id, self._version, self._head):
            return None
        steps = self._backend.log.history(self._id)
        match = steps[-1].after
        if self._version > match.version or self._head not in ("", steps[self._version - 1].after.head):
            # A failover took back what was sent, so the story is told again from its first event.
            self._version = 0
        if self._version == match.version:
            self._head = match.head
            return None
        return self._send(self._backend.views.of(match), [show(step) for step in steps[self._version :]])

    def _send(self, projection: Projection, events: list[Shown]) -> bytes:
        sent = message(
            projection, events, self._viewer, self._backend.players.find_recent(projection.players)
        )
        self._version, self._head, self._over = sent.version, sent.head, sent.end
        return sse.frame(sent, cursor=sent.version)
