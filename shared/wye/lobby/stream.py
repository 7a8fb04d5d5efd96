"""Following all that concerns one player: their matches, invitations and tickets."""

import contextlib
import itertools
from collections import Counter, deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from wye.core.clock import WallClock
from wye.core.offload import Offload
from wye.core.refusals import NotFound
from wye.history.service import INVITATIONS_OF_A_SENDER, HistoryService
from wye.lobby.model import TicketState
from wye.lobby.service import LobbyService
from wye.lobby.store import TicketUpdate
from wye.matches.service.queries import MatchQueries
from wye.matches.service.stream import MatchStreams, Progress
from wye.matches.store import announcements
from wye.matches.store.announcements import ChatUpdate
from wye.storage.pubsub import PubSub, Received, Signal

__all__ = ["ChatUpdate", "Overview", "PlayerStreams"]

_PRESENCE_SECONDS = 10
_UPDATES: msgspec.msgpack.Decoder[TicketUpdate | ChatUpdate] = msgspec.msgpack.Decoder(
    TicketUpdate | ChatUpdate
)


class Overview(NamedTuple):
    matches: bytes
    """Their views, as a JSON array."""
    tickets: list[TicketState]
    running: dict[str, int]
    """The version of each match that is not over."""
    crowding: set[str]
    """The invitations that may stand in for more from their senders."""


Message = Overview | Progress | TicketState | ChatUpdate | None
"""None stands for a quiet time."""


@dataclass(frozen=True, eq=False)
class PlayerStreams:
    clock: WallClock
    pubsub: PubSub
    offload: Offload
    streams: MatchStreams
    matches: MatchQueries
    history: HistoryService
    lobby: LobbyService

    def follow(
        self, player_id: str | None, watched: list[str], chat: bool = False
    ) -> Generator[Message, None, None]:
        """Yield an overview, and then each change. With no player, it follows only the `watched` matches."""
        return _Stream(self, player_id or "nobody", watched, chat).messages()

    def overview(self, player_id: str, watched: list[str], heard_of: list[str]) -> Overview:
        """Read everything afresh. Matches that were `heard_of` are included, so that no end is missed."""
        seated, invited = self.history.current_match_ids(player_id)
        wanted = dict.fromkeys([*seated, *invited, *watched])
        views = self.matches.named_views(
            self.matches.projections(list(wanted | dict.fromkeys(heard_of))), player_id
        )
        views = [view for view in views if view.id in wanted or view.asks_of(player_id) != "invitation"]
        senders = Counter(view.creator for view in views if view.id in invited)
        return Overview(
            msgspec.json.encode(views),
            self.lobby.waiting_tickets(player_id),
            {view.id: view.version for view in views if not view.over},
            {
                view.id
                for view in views
                if view.id in invited and senders[view.creator] >= INVITATIONS_OF_A_SENDER
            },
        )


class _Stream:
    def __init__(self, source: PlayerStreams, player: str, watched: list[str], chat: bool) -> None:
        self._wants_chat = chat
        self._source, self._player, self._watched = source, player, watched
        self._running: dict[str, int] = {}
        """The version last sent of each match that is not over."""
        self._ended: deque[str] = deque(maxlen=16)
        """The heads last sent of matches that are over, since one can be heard of on two channels."""
        self._waiting: set[str] = set()
        self._crowding: set[str] = set()
        self._last_overview = 0
        self._present_at = float("-inf")

    def messages(self) -> Generator[Message, None, None]:
        channels = [
            announcements.player_channel(self._player),
            *map(announcements.match_channel, self._watched),
        ]
        with self._source.pubsub.listen(channels) as inbox:
            yield from self._overview()
            for received in self._source.pubsub.messages(inbox):
                self._stay_present()
                for match_id, some in itertools.groupby(received, _match_in):
                    if match_id:
                        yield from self._match_changed(
                            match_id, [one for one in some if isinstance(one, bytes)]
                        )
                    else:
                        yield from itertools.chain.from_iterable(map(self._other, some))

    def _other(self, received: Received) -> Iterator[Message]:
        if received is Signal.QUIET:
            yield None
        elif isinstance(received, bytes) and (update := _update_in(received)):
            if isinstance(update, TicketUpdate):
                yield from self._tickets_changed({update.ticket})
            elif self._wants_chat:
                yield update
        else:
            yield from self._tickets_changed(set())
            yield from self._overview()

    def _overview(self) -> Iterator[Overview]:
        """Yield an overview, unless it is the same as the last."""
        source = self._source
        overview = source.offload.run(source.overview, self._player, self._watched, list(self._running))
        self._running, self._crowding = dict(overview.running), overview.crowding
        self._waiting |= {state.ticket.id for state in overview.tickets}
        self._stay_present()
        if (digest := hash((overview.matches, repr(overview.tickets)))) != self._last_overview:
            self._last_overview = digest
            yield overview

    def _match_changed(self, match_id: str, messages: list[bytes]) -> Iterator[Progress | Overview]:
        progress = self._source.streams.announced(messages, self._player, self._running.get(match_id, 0))
        if progress is None or (view := progress.view).head in self._ended:
            return
        self._running[match_id] = view.version
        if view.over:
            del self._running[match_id]
            self._ended.append(view.head)
        yield progress
        if match_id in self._crowding and view.asks_of(self._player) != "invitation":
            yield from self._overview()  # It brings the sender's next invitation.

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


def _match_in(received: Received) -> str | None:
    update = announcements.decode(received) if isinstance(received, bytes) else None
    return update.projection.public.id if update else None


def _update_in(message: bytes) -> TicketUpdate | ChatUpdate | None:
    try:
        return _UPDATES.decode(message)
    except msgspec.DecodeError:
        return None
