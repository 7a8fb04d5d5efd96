"""Finds a bot new matches while it has room: invitations first, then its queues."""

import logging
import math
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from wye.client.bot_state import BotState
from wye.client.client import Client
from wye.client.errors import Refused
from wye.client.replies import Ticket, View

_MAX_REST = 20
"""Seconds. Reading the tickets this often keeps them alive, whatever becomes of the stream.

It is also how soon the room that an idle match leaves is noticed.
"""
_LEAVING_SECONDS = 3

log = logging.getLogger("wye.bot")


class Lobby:
    def __init__(
        self,
        client: Client,
        state: BotState,
        queue: Sequence[Mapping[str, Any]],
        accept: Callable[[View], bool],
        at_once: int,
        matches: float,
    ) -> None:
        self._client, self._state, self._accept = client, state, accept
        self._at_once, self._matches = at_once, matches
        self._queues = list(enumerate(queue))
        self._tickets: dict[int, Ticket] = {}
        self._visit: threading.Thread | None = None
        self._visited_at, self._visiting = 0.0, False

    @property
    def done(self) -> bool:
        views, finished = self._state.tally()
        playing = any(view.status == "playing" for view in views)
        return finished >= self._matches and not (playing or self._tickets or self._visiting)

    def take_stock(self) -> None:
        """Count the matches of an earlier run before taking more, and drop its tickets."""
        for ticket in self._client.list_tickets():
            self._client.cancel_ticket(ticket)
        for view in self._client.list_player_matches(self._state.player, status="active"):
            self._state.note(view)
        self._queue()  # Now, so that a bad queue ends the run before it has accepted any invitation.
        self._state.lobby_news.set()

    def start(self) -> None:
        """Visit the lobby if that is due, in a thread, since a wait for a rate limit must hold up no turn."""
        due = self._state.lobby_news.is_set() or time.monotonic() - self._visited_at > _MAX_REST
        if due and not self._visiting:
            self._state.lobby_news.clear()
            self._visited_at, self._visiting = time.monotonic(), True
            self._visit = self._state.start(self._attend)

    def leave(self) -> None:
        """Cancel the tickets, without waiting long for a server that is down."""

        def cancel() -> None:
            if self._visit:
                self._visit.join()
            self._cancel_tickets()

        self._state.start(cancel).join(_LEAVING_SECONDS)

    def _attend(self) -> None:
        done = False
        while self._state.open and not done:
            with self._state.surviving():
                self._read_tickets(self._client.get_ticket)
                self._answer_invitations()
                self._queue()
                done = True
        self._visiting = False

    def _room(self, inviter: str | None = None) -> float:
        """Return how many more matches may be taken from an inviter, or else from the queues.

        One player may fill every place, but keeps others out of only half of them.
        """
        views, finished = self._state.tally()
        seated = [view for view in views if view.you is not None]
        # A table that never fills or a match that stands still must shut nobody out but its own creator.
        active = Counter(
            view.creator for view in seated if view.status == "playing" and not self._state.is_idle(view)
        )
        share = math.ceil(self._at_once / 2)
        taken = active.pop(None, 0) + active.pop(self._state.player, 0)
        taken += sum(min(count, share) for creator, count in active.items() if creator != inviter)
        if inviter:
            taken += sum(view.creator == inviter for view in seated)
        return min(self._at_once - taken, self._matches - finished - len(seated))

    def _invitations(self) -> Iterator[View]:
        """Yield the open invitations, with each player's first match before anybody's second."""
        views, me = self._state.views(), self._state.player
        held = Counter(view.creator for view in views if view.you is not None)
        ranked = []
        for view in views:
            if view.you is None and any(seat.player == me for seat in view.seats):
                ranked.append((held[view.creator], view))
                held[view.creator] += 1
        return (view for _, view in sorted(ranked, key=lambda pair: pair[0]))

    def _answer_invitations(self) -> None:
        for view in self._invitations():
            wanted = self._accept(view)
            if wanted and self._room(view.creator) == 1 == self._room():
                self._cancel_tickets()  # A pairing could take the same place.
            if wanted and self._room(view.creator) < 1:
                continue
            try:
                self._state.note(self._client.join(view) if wanted else self._client.leave(view))
                log.info("%s %s: invitation %s.", view.game, view.id, "accepted" if wanted else "declined")
            except Refused as refusal:
                if refusal.code not in ("not_waiting", "unknown_match"):
                    raise
                self._state.update(self._client, view)

    def _queue(self) -> None:
        """Hold a ticket in each queue. They need one place between them, since a pairing cancels the rest."""
        # In any order, or the first queue could get every pairing.
        for number, terms in random.sample(self._queues, len(self._queues)):
            if self._state.open and number not in self._tickets and self._room() >= 1:
                self._tickets[number] = self._client.create_ticket(**terms)
                self._read_tickets(self._client.get_ticket)
        if self._room() < 1:
            self._cancel_tickets()

    def _cancel_tickets(self) -> None:
        self._read_tickets(self._client.cancel_ticket)

    def _read_tickets(self, ask: Callable[[Ticket], Ticket]) -> None:
        for number, held in list(self._tickets.items()):
            try:
                ticket = ask(held)
            except Refused as refusal:
                if refusal.code != "unknown_ticket":
                    raise
                ticket = replace(held, status="expired")
            if ticket.match:
                self._state.note(self._client.get_match(ticket.match))
            if ticket.status != "waiting":
                del self._tickets[number]
                self._state.lobby_news.set()
