"""Following all that concerns one player: their matches, invitations and tickets."""

import contextlib
import itertools
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from wye.core.clock import WallClock
from wye.core.refusals import NotFound
from wye.history.service import HistoryService
from wye.lobby.model import TicketState
from wye.lobby.service import LobbyService
from wye.lobby.store import TicketUpdate
from wye.matches.model.view import View
from wye.matches.service.queries import MatchQueries
from wye.matches.service.stream import Progress
from wye.matches.store import announcements
from wye.players.directory import PlayerDirectory
from wye.storage.pubsub import PubSub, Signal

_PRESENCE_SECONDS = 10
_MAX_MATCHES = 1000


class Overview(NamedTuple):
    matches: list[View]
    tickets: list[TicketState]


Message = Overview | Progress | TicketState | None
"""None stands for a quiet time."""


@dataclass(frozen=True)
class PlayerStreams:
    clock: WallClock
    pubsub: PubSub
    players: PlayerDirectory
    matches: MatchQueries
    history: HistoryService
    lobby: LobbyService

    def follow(self, player_id: str | None, watched: list[str]) -> Generator[Message, None, None]:
        """Yield an overview, and then each change. With no player, it follows only the `watched` matches."""
        return _Stream(self, player_id or "nobody", watched).messages()


class _Stream:
    def __init__(self, source: PlayerStreams, player: str, watched: list[str]) -> None:
        self._source, self._player, self._watched = source, player, watched
        self._running: dict[str, int] = {}
        """The version last sent of each match that is not over."""
        self._ended: deque[str] = deque(maxlen=16)
        """The heads last sent of matches that are over, since one can be heard of on two channels."""
        self._waiting: set[str] = set()
        self._present_at = float("-inf")

    def messages(self) -> Generator[Message, None, None]:
        channels = [
            announcements.player_channel(self._player),
            *map(announcements.match_channel, self._watched),
        ]
        with self._source.pubsub.listen(channels) as inbox:
            sent = self._overview()
            yield sent
            for received in self._source.pubsub.messages(inbox):
                self._stay_present()
                if received is Signal.QUIET:
                    yield None
                elif isinstance(received, bytes) and (update := announcements.decode(received)):
                    yield from self._match_changed(update)
                elif isinstance(received, bytes) and (ticket_id := _ticket_in(received)):
                    yield from self._tickets_changed({ticket_id})
                else:
                    yield from self._tickets_changed(set())
                    if (overview := self._overview()) != sent:
                        yield (sent := overview)

    def _overview(self) -> Overview:
        """Read everything afresh, with the matches that ended since they were sent, so no end is missed."""
        source = self._source
        mine = itertools.islice(source.history.active_match_ids(self._player), _MAX_MATCHES)
        projections = source.matches.projections(list(dict.fromkeys([*mine, *self._watched, *self._running])))
        views = source.matches.named_views(projections, self._player)
        tickets = source.lobby.waiting_tickets(self._player)
        self._running = {view.id: view.version for view in views if not view.over}
        self._waiting |= {state.ticket.id for state in tickets}
        self._stay_present()
        return Overview(views, tickets)

    def _match_changed(self, update: announcements.MatchUpdate) -> Iterator[Progress]:
        projection = update.projection
        sent = self._running.get(projection.public.id, 0)
        if projection.public.version <= sent or projection.public.head in self._ended:
            return
        view = projection.view(self._player, self._source.players.find_cached(projection.players))
        self._running[view.id] = view.version
        if view.over:
            del self._running[view.id]
            self._ended.append(view.head)
        yield Progress.of(view, [event for event in update.events if event.version > sent])

    def _tickets_changed(self, named: set[str]) -> Iterator[TicketState]:
        """Look at every waiting ticket, since a pairing names one and cancels the player's others."""
        for ticket_id in [*named, *self._waiting - named]:
            known = ticket_id in self._waiting
            self._waiting.discard(ticket_id)
            with contextlib.suppress(NotFound):
                state = self._source.lobby.state(self._player, ticket_id)
                if state.status == "waiting":
                    self._waiting.add(ticket_id)
                if state.status != "waiting" or not known:
                    yield state

    def _stay_present(self) -> None:
        now = self._source.clock.monotonic()
        if self._waiting and now - self._present_at > _PRESENCE_SECONDS:
            self._present_at = now
            self._source.lobby.mark_present(self._player)


def _ticket_in(message: bytes) -> str | None:
    try:
        return msgspec.msgpack.decode(message, type=TicketUpdate).ticket
    except msgspec.DecodeError:
        return None
