"""Rooms, messages, and what may be said."""

import re
import unicodedata
from typing import Literal, NamedTuple

from msgspec import Struct

from wye.core import ids
from wye.core.clock import DAY
from wye.core.refusals import Forbidden, Invalid
from wye.players.model import Player

MAX_LENGTH, MAX_MESSAGES = 300, 200
PHRASES = ("Hello", "Good luck", "Have fun", "Nice move", "Thanks", "Good game", "Another one?", "Goodbye")
"""All that a guest can say."""
MESSAGE_PATTERN = f"(lobby|(players|spectators)-{ids.PATTERN})-{ids.PATTERN}"

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")

Audience = Literal["players", "spectators"]


class Room(NamedTuple):
    audience: Audience | Literal["lobby"]
    match: str | None = None

    @property
    def name(self) -> str:
        return f"{self.audience}-{self.match}" if self.match else self.audience

    @property
    def side(self) -> Audience | None:
        return None if self.audience == "lobby" else self.audience

    @property
    def kept_ms(self) -> int:
        return MAX_AGE if self.match else DAY

    @classmethod
    def of(cls, message_id: str) -> "Room | None":
        """Return the room that a message's id names, or None if it is no such id."""
        if not (found := re.fullmatch(MESSAGE_PATTERN, message_id)):
            return None
        audience: Audience = "players" if found[2] == "players" else "spectators"
        return cls(audience, found[1].partition("-")[2]) if found[2] else LOBBY


LOBBY = Room("lobby")
MAX_AGE = 14 * DAY
"""As long as the longest turn, so that a message waits for its reader."""


class Said(Struct, frozen=True):
    """A message as it is stored, which is without its author's name."""

    id: str
    player: str
    text: str
    at: int


def cleaned(text: str, author: Player) -> str:
    """Return a message as one line. Refuses one that is empty or too long, or that its author may not say."""
    text = " ".join(_REORDERING.sub("", text).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise Invalid("bad_message", "A message cannot hold control characters.")
    if len(text) > MAX_LENGTH or all(unicodedata.category(letter) in ("Cf", "Mn", "Zs") for letter in text):
        raise Invalid("bad_message", f"A message has 1 to {MAX_LENGTH} characters.")
    if not author.guest:
        return text
    for phrase in PHRASES:
        if phrase.casefold() == text.casefold():
            return phrase
    raise Forbidden("phrases_only", f"Take a name to write freely. A guest can say: {', '.join(PHRASES)}.")
