"""The arithmetic of a match's clocks. All times are in milliseconds."""

from msgspec import Struct
from msgspec.structs import replace

from wye.core.clock import DAY, SECOND
from wye.matches.model.events import Clock


class Clocks(Struct, frozen=True):
    since: int
    """The moment up to which time has been charged."""
    remaining: tuple[int, ...] = ()
    """The time left to each seat. It is empty in an untimed match."""
    waited: int = 0
    """The time charged since the last action, for the limits on first moves and idle matches."""

    def charge(self, seat: int | None, now: int, credit: int = 0) -> "Clocks":
        """Charge `seat` for the time up to `now`, less `credit`. With no seat, the time is free."""
        if seat is None:
            return replace(self, since=now)
        spent = now - self.since - credit
        return Clocks(now, _add(self.remaining, seat, -spent), self.waited + spent)

    def give(self, seat: int, ms: int) -> "Clocks":
        return replace(self, remaining=_add(self.remaining, seat, ms))

    def end_turn(self, clock: Clock, seat: int | None) -> "Clocks":
        if clock.days:
            # Time that an operator added is kept until it is used.
            return replace(self, remaining=tuple(max(left, clock.days * DAY) for left in self.remaining))
        return self if seat is None else self.give(seat, (clock.increment or 0) * SECOND)


def start_clocks(clock: Clock | None, seats: int, now: int) -> Clocks:
    if clock is None:
        return Clocks(now)
    return Clocks(now, ((clock.days or 0) * DAY + (clock.initial or 0) * SECOND,) * seats)


def _add(remaining: tuple[int, ...], seat: int, ms: int) -> tuple[int, ...]:
    return tuple(max(0, left + ms) if index == seat else left for index, left in enumerate(remaining))
