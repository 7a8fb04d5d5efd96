"""Which lists a match is in, and how a list is paged without giving a private match away."""

from collections.abc import Iterable
from typing import NamedTuple

from wye.matches.model.match import Match
from wye.matches.model.view import TIME_DIGITS

PUBLIC_STATUSES = ("waiting", "playing", "finished")
CURSOR_PATTERN = r"[0-9]{13}[a-z2-7]{16}"
_LOWEST_ID = "2" * 16


class PublicList(NamedTuple):
    status: str
    game: str


class PlayerList(NamedTuple):
    player: str
    active: bool
    """Whether it holds the waiting and running matches with invitations, or all in which they took a seat."""


List = PublicList | PlayerList


def memberships(match: Match) -> dict[List, bool]:
    """Return each list that the match could be in, and whether it is."""
    has_open_seat = any(seat.kind == "open" for seat in match.seats)
    listed = not match.setup.private and (match.status != "waiting" or has_open_seat)
    lists: dict[List, bool] = {
        PublicList(status, match.setup.game): listed and status == match.status for status in PUBLIC_STATUSES
    }
    for player in {*match.players, *match.departed}:
        lists[PlayerList(player, active=True)] = player in match.players and match.ending is None
        lists[PlayerList(player, active=False)] = match.seat_of(player) is not None
    return lists


def page(
    entries: Iterable[tuple[str, bool]], cursor: str | None, limit: int, max_hidden: int
) -> tuple[list[str], str | None]:
    """Take a page from positions and whether each is visible. Also returns the next cursor.

    Neither depends on the id of a hidden match. If they did, a stranger could find that id by trying
    cursors just above and below it. Past `max_hidden` hidden matches, the page ends between two milliseconds.
    """
    shown: list[str] = []
    hidden, previous_time, following = 0, "", None
    for position, is_visible in entries:
        time = position[:TIME_DIGITS]
        if is_visible and len(shown) == limit:
            following = shown[-1]
            break
        if is_visible:
            shown.append(position)
        elif not (cursor and cursor.startswith(time)):
            if hidden >= max_hidden and time != previous_time:
                following = previous_time + _LOWEST_ID
                break
            hidden += 1
        previous_time = time
    return shown, following


def merge(
    in_store: tuple[list[str], str | None], archived: list[str], limit: int
) -> tuple[list[str], str | None]:
    """Join a page from the store with up to `limit` + 1 positions from the archive."""
    shown, following = in_store
    # Past the store's own cursor there may be matches that it has not looked at.
    both = sorted((one for one in {*shown, *archived} if one >= (following or "")), reverse=True)
    return both[:limit], both[limit - 1] if len(both) > limit else following
