"""What can happen in a match. These types are a public format: docs/records.md describes each field."""

from typing import Any, Literal

from msgspec import Struct

FORMAT = 4
"""The newest format. A match has the oldest that can hold its terms."""

Forfeit = Literal["resignation", "timeout", "idle", "no_show", "walkout"]
SeatKind = Literal["open", "invite", "player", "ai", "imported"]
Ruling = Literal["add_time", "pause", "resume", "void", "award"]


class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of an event. A field at its default is left out, so a later field changes no old hash."""


class Seat(Value, frozen=True):
    kind: SeatKind
    player: str | None = None
    guest: bool = False
    level: int | None = None
    name: str | None = None
    """Whom an imported file names. The names of this server's players stay outside the log."""


class Clock(Value, frozen=True):
    """Either `initial` and `increment` in seconds, or `days` for each turn."""

    initial: int | None = None
    increment: int | None = None
    days: int | None = None


class Fixture(Value, frozen=True):
    """What a tournament adds to the terms of its matches."""

    tournament: str
    first_move: int
    """The seconds that each seat has for its first action, after which it forfeits as a no-show."""


class Fact(Value, frozen=True, tag_field="type"):
    """An event, named in JSON by its `type`."""


class Created(Fact, frozen=True, tag="created"):
    format: int
    match: str
    game: str
    rules: int
    options: dict[str, bool | int | str]
    seats: tuple[Seat, ...]
    commitment: str
    secret: str | None = None
    """The seed of all chance. It is neither hashed nor shown until `Ended` reveals it."""
    creator: str | None = None
    clock: Clock | None = None
    rated: bool = False
    private: bool = False
    rematch_of: str | None = None
    imported: bool = False
    """Read from a file, so its chance outcomes do not follow from the secret."""
    takebacks: bool = False
    fixture: Fixture | None = None
    start: dict[str, Any] | None = None
    """The board that play begins on, as a spectator sees it, unless that is the game's usual start."""


class Joined(Fact, frozen=True, tag="joined"):
    seat: int
    player: str
    guest: bool = False


class Left(Fact, frozen=True, tag="left"):
    seat: int


class Started(Fact, frozen=True, tag="started"):
    pass


class Acted(Fact, frozen=True, tag="acted"):
    ply: int
    seat: int
    action: str
    nonce: str | None = None


class Rolled(Fact, frozen=True, tag="rolled"):
    """A chance outcome that everybody sees."""

    ply: int
    action: str


class Dealt(Fact, frozen=True, tag="dealt"):
    """A chance outcome that only `seat` sees. The chain holds `seal` in place of `action` and `salt`."""

    ply: int
    seat: int
    masked: str
    seal: str
    action: str
    salt: str | None = None


class DrawOffered(Fact, frozen=True, tag="draw_offered"):
    seat: int


class DrawDeclined(Fact, frozen=True, tag="draw_declined"):
    seat: int


class Forfeited(Fact, frozen=True, tag="forfeited"):
    seat: int
    reason: Forfeit


class Credited(Fact, frozen=True, tag="credited"):
    """The service was down for `ms` while the clock of `seat` ran."""

    seat: int
    ms: int


class Ruled(Fact, frozen=True, tag="ruled"):
    """An operator stepped in."""

    ruling: Ruling
    by: str
    why: str
    seat: int | None = None
    ms: int | None = None
    places: tuple[int, ...] | None = None
    """For an award: each seat's place, from 1."""


class TakebackAsked(Fact, frozen=True, tag="takeback_asked"):
    seat: int


class TakebackAgreed(Fact, frozen=True, tag="takeback_agreed"):
    seat: int


class TakebackDeclined(Fact, frozen=True, tag="takeback_declined"):
    """A seat refuses a takeback, or the one that asked for it withdraws."""

    seat: int


class TakenBack(Fact, frozen=True, tag="taken_back"):
    """The position and the clocks return to what they were at ply `to`. This uses up a ply of its own."""

    ply: int
    seat: int
    to: int


class Ended(Fact, frozen=True, tag="ended"):
    status: Literal["finished", "aborted"]
    reason: str
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    secret: str


Event = (
    Created
    | Joined
    | Left
    | Started
    | Acted
    | Rolled
    | Dealt
    | DrawOffered
    | DrawDeclined
    | Forfeited
    | Credited
    | Ruled
    | Ended
    | TakebackAsked
    | TakebackAgreed
    | TakebackDeclined
    | TakenBack
)
Play = Acted | Rolled | Dealt
"""An event with an action in the game's notation."""
