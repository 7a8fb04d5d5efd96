"""One player's stream of all that concerns them: their matches, invitations and tickets."""

import contextlib
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import Literal

from wye.domain.lobby import Fate
from wye.domain.refusals import NotFound
from wye.domain.view import View
from wye.store import lists, news
from wye.store.backend import Backend
from wye_http.api import lobby as api
from wye_query import sse

_PRESENCE_SECONDS = 10
_MOST_MATCHES = 1000


class PlayerStream:
    def __init__(self, backend: Backend, player: str | None, watched: list[str]) -> None:
        """With no player, it is the stream of a nobody, who has no matches or tickets."""
        self._backend, self._player, self._watched = backend, player or "nobody", watched
        self._running: dict[str, int] = {}
        """The version last sent of each match that is not over."""
        self._ended: deque[str] = deque(maxlen=16)
        """The heads last sent of matches that are over, since one can be heard of on two channels."""
        self._waiting: set[str] = set()
        self._present_at = 0.0

    def frames(self) -> Generator[bytes, None, None]:
        channels = [news.player_channel(self._player), *map(news.match_channel, self._watched)]
        with sse.listening(self._backend, channels) as inbox:
            snapshot = self._snapshot()
            yield snapshot
            for received in inbox:
                self._stay_present()
                if received is sse.KEEP_ALIVE:
                    yield received
                    continue
                heard = received and news.decode(received)
                if isinstance(heard, news.MatchNews):
                    yield from self._match_changed(heard)
                elif isinstance(heard, news.TicketNews):
                    yield from self._tickets_changed({heard.ticket})
                else:
                    yield from self._tickets_changed(set())
                    earlier, snapshot = snapshot, self._snapshot()
                    if snapshot != earlier:
                        yield snapshot

    def _snapshot(self) -> bytes:
        """It also holds matches that have ended since they were last sent, so that no end is missed."""
        backend = self._backend
        mine, _ = backend.lists.page([lists.player_key(self._player, active=True)], None, _MOST_MATCHES)
        projections = backend.views.get_all(list(dict.fromkeys([*mine, *self._watched, *self._running])))
        known = backend.players.find(player for one in projections for player in one.players)
        views = [projection.view(self._player, known) for projection in projections]
        tickets = backend.lobby.held_by(self._player)
        self._running = {view.id: view.version for view in views if not view.over}
        self._waiting |= {ticket.id for ticket in tickets}
        self._stay_present()
        return sse.frame(api.Snapshot(views, [api.Ticket.of(Fate(ticket)) for ticket in tickets]))

    def _match_changed(self, heard: news.MatchNews) -> Iterator[bytes]:
        projection = heard.projection
        sent = self._running.get(projection.public.id, 0)
        if projection.public.version <= sent or projection.public.head in self._ended:
            return
        view = projection.view(self._player, self._backend.players.find_recent(projection.players))
        self._running[view.id] = view.version
        if view.over:
            del self._running[view.id]
            self._ended.append(view.head)
        events = [event.to(view.you, view.over) for event in heard.events if event.version > sent]
        yield sse.frame(api.MatchChanged(view, events, self._asks(view)))

    def _asks(self, view: View) -> Literal["turn", "invitation"] | None:
        invited = any(seat.kind == "invite" and seat.player == self._player for seat in view.seats)
        return "turn" if view.legal_actions else "invitation" if invited and not view.over else None

    def _tickets_changed(self, named: set[str]) -> Iterator[bytes]:
        """A pairing names one ticket and cancels the player's others, so all are looked at."""
        for ticket_id in [*named, *self._waiting - named]:
            known = ticket_id in self._waiting
            self._waiting.discard(ticket_id)
            with contextlib.suppress(NotFound):
                fate = self._backend.lobby.fate(ticket_id, self._player)
                if fate.status == "waiting":
                    self._waiting.add(ticket_id)
                if fate.status != "waiting" or not known:
                    yield sse.frame(api.TicketChanged(api.Ticket.of(fate)))

    def _stay_present(self) -> None:
        if self._waiting and time.monotonic() - self._present_at > _PRESENCE_SECONDS:
            self._present_at = time.monotonic()
            self._backend.broker.report_present(self._player)
