"""What the lobby shows: who is online, and the waiting tickets as offers."""

import contextlib
from collections import Counter
from typing import NamedTuple

from wye.lobby.model import Ticket
from wye.lobby.store import TicketStore
from wye.players import names
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.players.model import Player
from wye.players.online import Online
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import Store

MAX_NAMED, MAX_OFFERS, OFFERS_OF_A_PLAYER = 100, 50, 4
_CROWD, _CROWD_SECONDS = 200, 2


class Company(NamedTuple):
    named: list[Player]
    unnamed: int
    """Guests, those who hide, and any past the limit."""
    offers: list[tuple[Ticket, Player | None]]


class Hall:
    def __init__(self, store: Store, players: PlayerDirectory, contacts: Contacts, online: Online) -> None:
        self._clock, self._tickets = store.clock, TicketStore(store)
        self._players, self._contacts, self._online = players, contacts, online
        self._kept: list[Ticket] = []
        self._kept_until = 0.0

    def company(self, viewer: str | None) -> Company:
        """Return who is here and what they offer, less those whom the viewer must not meet."""
        present: list[str] = []
        more, tickets = 0, self._offered()
        with contextlib.suppress(*STORE_FAULTS):  # Offers can be taken without the broker.
            present, more = self._online.present(MAX_NAMED)
        known = self._players.find([*present, *(ticket.player for ticket in tickets)])
        shown = {one for one, chosen in self._contacts.preferences(known).items() if chosen.show_online}
        apart = self._contacts.apart_from(viewer, known)
        here = [known[one] for one in present if one in known and not known[one].banned]
        named = [one for one in here if one.id in shown and one.id not in apart and not one.guest]
        offers = [one for one in tickets if one.player in known and one.player not in {viewer, *apart}]
        return Company(
            sorted(named, key=lambda one: (one.bot, names.folded(one.name))),
            len(here) - len(named) + more,
            [(one, known[one.player] if one.player in shown else None) for one in offers],
        )

    def _offered(self) -> list[Ticket]:
        """Return a few tickets of each player, people's and the oldest first."""
        if (now := self._clock.monotonic()) > self._kept_until:
            waiting, counts = self._tickets.waiting(), Counter[str]()
            offered = []
            for ticket in sorted(waiting, key=lambda one: (one.bot, one.created_at, one.id)):
                counts[ticket.player] += 1
                offered += [ticket] if counts[ticket.player] <= OFFERS_OF_A_PLAYER else []
            # Reading a crowd's tickets is too dear to do for each visitor.
            self._kept, self._kept_until = (
                offered[:MAX_OFFERS],
                now + _CROWD_SECONDS if len(waiting) > _CROWD else 0,
            )
        return self._kept
