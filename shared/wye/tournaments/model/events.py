"""What can happen in a tournament. These types are a public format: docs/tournaments.md describes them."""

from typing import Literal

from wye.matches.model.events import Clock, Fact, Value

FORMAT = 1

System = Literal["swiss", "round_robin", "arena"]
OpenTo = Literal["anyone", "people", "bots"]
Method = Literal["dutch", "fallback", "matching", "berger", "tables", "arena"]
"""How a round was paired. `fallback` stands in when Dutch rules give no pairing, and `matching` when their
library is not installed."""
Departure = Literal["left", "removed", "account"]
Cancellation = Literal["organiser", "too_few", "expired"]


class Terms(Value, frozen=True):
    name: str
    game: str
    options: dict[str, bool | int | str]
    """Where the game has the option `players`, it is the size of a full table."""
    format: System
    clock: Clock
    first_move_seconds: int
    pause_seconds: int
    open_to: OpenTo
    """It has no default, since msgspec would leave out that very object, but not an equal string."""
    rounds: int | None = None
    double: bool = False
    minutes: int | None = None
    rated: bool = False
    private: bool = False
    check_in: bool = False
    starts_at: int | None = None


class Table(Value, frozen=True):
    match: str
    players: tuple[str, ...]
    """In the order of the seats."""


class Created(Fact, frozen=True, tag="created"):
    format: int
    tournament: str
    organiser: str
    terms: Terms


class Joined(Fact, frozen=True, tag="joined"):
    player: str
    rating: int
    guest: bool = False
    bot: bool = False


class Withdrawn(Fact, frozen=True, tag="withdrawn"):
    player: str
    reason: Departure


class CheckInOpened(Fact, frozen=True, tag="check_in_opened"):
    pass


class CheckedIn(Fact, frozen=True, tag="checked_in"):
    player: str


class Started(Fact, frozen=True, tag="started"):
    """Whoever had to check in and has not is dropped."""

    rounds: int | None = None


class Paired(Fact, frozen=True, tag="paired"):
    round: int
    method: Method
    as_of: int
    """The version that the pairing was worked out from. Whoever joined later waits for the next."""
    tables: tuple[Table, ...]
    byes: tuple[str, ...] = ()


class Scored(Fact, frozen=True, tag="scored"):
    """A match is over, and `head` is the hash of its last event. A void match has no places."""

    match: str
    head: str
    places: tuple[int, ...]
    no_shows: tuple[int, ...] = ()


class Corrected(Fact, frozen=True, tag="corrected"):
    """The organiser has set a match's places. With none, the match counts for nobody."""

    match: str
    places: tuple[int, ...]
    why: str


class Paused(Fact, frozen=True, tag="paused"):
    pass


class Resumed(Fact, frozen=True, tag="resumed"):
    pass


class Credited(Fact, frozen=True, tag="credited"):
    """The service was down for the `ms` before `until`, so whatever was next comes that much later."""

    ms: int
    until: int


class Finished(Fact, frozen=True, tag="finished"):
    pass


class Cancelled(Fact, frozen=True, tag="cancelled"):
    reason: Cancellation
    why: str = ""


Event = (
    Created
    | Joined
    | Withdrawn
    | CheckInOpened
    | CheckedIn
    | Started
    | Paired
    | Scored
    | Corrected
    | Paused
    | Resumed
    | Credited
    | Finished
    | Cancelled
)
