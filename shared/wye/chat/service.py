"""Writing, reading and removing messages."""

import math

from wye.chat import model as chat
from wye.chat.model import LOBBY, Audience, Room, Said
from wye.chat.store import DISPOSABLE_KEYS, ChatStore
from wye.core.clock import MINUTE
from wye.core.ids import new_id
from wye.core.refusals import Forbidden, NotFound
from wye.core.services import Feature
from wye.matches.service.queries import MatchQueries
from wye.matches.store.announcements import chat_update, player_channel
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller, Player
from wye.players.store import PlayerStore
from wye.storage.pubsub import PubSub
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

MESSAGES = RateLimit("chat messages", each="20/minute", address="300/minute")
DAILY_MESSAGES = RateLimit("chat messages in a day", each="2000/day", address="20000/day")


class ChatService(Feature):
    disposable_keys = DISPOSABLE_KEYS

    def __init__(
        self,
        store: Store,
        pubsub: PubSub,
        limiter: RateLimiter,
        players: PlayerDirectory,
        contacts: Contacts,
        matches: MatchQueries,
        is_on: bool,
    ) -> None:
        self._store, self._messages, self._records = store, ChatStore(store), PlayerStore(store)
        self._pubsub, self._limiter, self._is_on = pubsub, limiter, is_on
        self._players, self._contacts, self._matches = players, contacts, matches

    def room_for(self, viewer: str | None, match_id: str | None, wanted: Audience | None = None) -> Room:
        """Return the lobby's room, or the viewer's at a match. After the end, a player may have either."""
        if not self._is_on:
            raise Forbidden("chat_off", "The operator has turned chat off on this server.")
        if match_id is None:
            return LOBBY
        match = self._matches.projection(match_id)
        own: Audience = "players" if match.seats(viewer) else "spectators"
        if wanted not in (None, own) and not (own == "players" and match.public.over):
            raise Forbidden("not_your_room", "Players and spectators cannot read each other's chat in play.")
        return Room(wanted or own, match_id)

    def say(self, caller: Caller, room: Room, text: str) -> Said:
        me, now = caller.me, self._store.now()
        text = chat.cleaned(text, me)
        if (left := int(self._records.read([me.id], "silenced")[me.id][0] or 0) - now) > 0:
            raise Forbidden(
                "silenced", f"The staff have silenced you for {math.ceil(left / MINUTE):,} minutes more."
            )
        message_id, earlier = (
            f"{room.name}-{caller.request_id or new_id()}",
            self._messages.messages(room, now),
        )
        if repeated := next((one for one in earlier if one.id == message_id), None):
            return repeated
        for limit in (MESSAGES, DAILY_MESSAGES):
            self._limiter.hit(limit, me.id, caller.address)
        # Two in one millisecond still keep their order.
        said = Said(message_id, me.id, text, max(now, earlier[-1].at + 1 if earlier else 0))
        self._messages.add(room, said)
        if not self._players.find([me.id]):  # The account was erased meanwhile.
            self.erase(me.id)
        self._announce(room, me.id)
        return said

    def read(self, viewer: str | None, room: Room) -> list[tuple[Said, Player]]:
        """Return a room's messages and authors, less those of the banned, the blocked and the muted."""
        messages = self._messages.messages(room, self._store.estimate_now())
        authors = self._players.find(one.player for one in messages)
        heard = {one.id for one in authors.values() if not one.banned}
        heard -= self._contacts.apart_from(viewer, heard, in_chat=True)
        return [(one, authors[one.player]) for one in messages if one.player in heard]

    def find(self, message_id: str) -> tuple[Room, Said]:
        if room := Room.of(message_id):
            for said in self._messages.messages(room, self._store.estimate_now()):
                if said.id == message_id:
                    return room, said
        raise NotFound("unknown_message", "There is no such message. It may have been deleted, or expired.")

    def delete(self, room: Room, said: Said) -> None:
        self._messages.delete(room, said)
        self._announce(room, said.player)

    def silence(self, player_id: str, hours: int) -> None:
        """Keep a player from writing for so long from now. With 0, they can write again."""
        self._records.amend(player_id, {"silenced": self._store.now() + hours * 60 * MINUTE if hours else ""})

    def erase(self, player_id: str) -> None:
        self._messages.erase(player_id)

    def _announce(self, room: Room, author: str) -> None:
        if room.match and room.audience == "players":
            match, message = self._matches.projection(room.match), chat_update(room.match)
            told = set(filter(match.seats, match.players)) - self._contacts.apart_from(author, match.players)
            self._pubsub.publish([(player_channel(player), message) for player in told])
