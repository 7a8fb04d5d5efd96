"""Pairs the waiting tickets. Any number of matchers may run: the lobby lets a ticket be used once."""

from wye.domain import lobby, pairing
from wye.domain.lobby import Ticket
from wye.store.backend import Backend
from wye.store.broker import PRESENCE_MS
from wye_worker.queues import Send

_BATCH = 25


def pair(backend: Backend, send: Send) -> None:
    tickets, now = backend.lobby.waiting(), backend.pulse.estimate()
    gone = _gone(backend, tickets, now)
    backend.lobby.close(gone, "expired")
    expired = {ticket.id for ticket in gone}
    parties = pairing.pair([ticket for ticket in tickets if ticket.id not in expired], now)
    since = {ticket.id: ticket.created_at for ticket in tickets}
    for start in range(0, len(parties), _BATCH):
        if pairings := backend.lobby.pair(parties[start : start + _BATCH], now):
            send("seat", [paired.match for paired in pairings])
        for ticket_id in (one for paired in pairings for one in paired.used):
            backend.timings.observe("pairing_wait", (now - since[ticket_id]) / 1000)


def seat(backend: Backend, send: Send, match_ids: list[str]) -> None:
    backend.lobby.seat(match_ids)


def sweep(backend: Backend, send: Send, overdue_ms: int) -> None:
    """Finish the pairings of a matcher that died, and trim the lobby's log."""
    now = backend.pulse.estimate()
    late = [paired.match for paired in backend.lobby.unseated() if paired.at <= now - overdue_ms]
    if not backend.broker.queued("tend"):
        for start in range(0, len(late), _BATCH):
            send("seat", late[start : start + _BATCH])
    backend.lobby.forget(now)
    backend.broker.remember_since(now)


def _gone(backend: Backend, tickets: list[Ticket], now: int) -> list[Ticket]:
    old = [ticket for ticket in tickets if now - ticket.created_at > PRESENCE_MS]
    if not old:
        return []
    # Nobody could show that they were there during an outage, or for the time they need to return.
    moment = backend.pulse.observing(0)
    excused = bool(moment.outages) and moment.now - moment.outages[-1][1] < PRESENCE_MS
    absent = (
        set() if excused else backend.broker.absent([one.player for one in old if one.needs_presence], now)
    )
    return [
        ticket
        for ticket in old
        if now - ticket.created_at > lobby.LONGEST_WAIT or (ticket.needs_presence and ticket.player in absent)
    ]
