"""Which invitations a bot wants."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from msgspec.structs import asdict

from wye.client.replies import View

_TURNS = 30
_DAY = 24 * 60 * 60


def match_seconds(clock: Mapping[str, int | None] | None) -> float:
    """Return the time that a clock gives one player for a match of 30 turns. No clock gives endless time."""
    if clock is None:
        return math.inf
    initial, increment, days = (clock.get(name) or 0 for name in ("initial", "increment", "days"))
    return initial + _TURNS * (increment + days * _DAY)


@dataclass(frozen=True, kw_only=True)
class InvitationFilter:
    """An `accept` for `run_bot`. `games` and `rated` allow anything if they are None.

    The seconds bound a player's time for a match of 30 turns, so any `max_seconds` rules out untimed ones.
    """

    games: Collection[str] | None = None
    rated: bool | None = None
    min_seconds: float = 10
    max_seconds: float = math.inf

    def __call__(self, view: View) -> bool:
        clock = asdict(view.clock) if view.clock else None
        return (
            (self.games is None or view.game in self.games)
            and self.rated in (None, view.rated)
            and self.min_seconds <= match_seconds(clock) <= self.max_seconds
        )
