"""Searching the matches that are over.

The archive keeps a list for each combination of the things that a search can ask for. So a search reads only
the top of the few lists that fit it, however many matches there are, and their lengths are the totals.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from wye.matches.model.view import View, position

Result = Literal["won", "drawn", "lost"]
RESULTS: tuple[Result, ...] = get_args(Result)
ANYBODY = NO_RESULT = ""


class ArchiveList(NamedTuple):
    """The matches of one player, against one opponent, that are alike in all else that can be asked for."""

    player: str
    opponent: str
    game: str
    result: str
    rated: bool
    private: bool

    @property
    def id(self) -> int:
        digest = hashlib.blake2b(" ".join(map(str, self)).encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True)


class Search(Struct, frozen=True, kw_only=True):
    """What is asked for. A field that is None lets everything through."""

    player: str | None = None
    """With None, the finished matches of the whole server."""
    opponent: str | None = None
    game: str | None = None
    result: Result | None = None
    rated: bool | None = None
    since: int | None = None
    until: int | None = None
    viewer: str | None = None
    everything: bool = False
    """Whether private matches are included whoever the viewer is, as for an operator."""

    @property
    def is_filtered(self) -> bool:
        return self != Search(player=self.player, viewer=self.viewer, everything=self.everything)

    @property
    def lowest(self) -> str:
        """The position from which matches count."""
        return position(self.since or 0, "")

    def below(self, cursor: str | None) -> str | None:
        """Return the position under which matches count, on the page that follows a cursor."""
        bounds = [cursor, None if self.until is None else position(self.until, "")]
        return min(filter(None, bounds), default=None)

    def scopes(self) -> list[tuple[str, str, bool]]:
        """Return the player, the opponent and the privacy of the lists that the viewer may read."""
        player, opponent = self.player or ANYBODY, self.opponent or ANYBODY
        public = [(player, opponent, False)]
        if self.everything or self.viewer in (player, opponent):
            return [*public, (player, opponent, True)]
        return [*public, (player, self.viewer, True)] if player and self.viewer and not opponent else public

    def fits(self, which: ArchiveList) -> bool:
        pairs = (self.game, which.game), (self.result, which.result), (self.rated, which.rated)
        is_in_scope = (which.player, which.opponent, which.private) in self.scopes()
        return is_in_scope and all(wanted in (None, found) for wanted, found in pairs)

    def admits(self, view: View) -> bool:
        """Return whether a match is one of those asked for. It need not be over."""
        is_in_time = (self.since or 0) <= view.created_at and (
            self.until is None or view.created_at < self.until
        )
        return is_in_time and any(map(self.fits, lists_of(view)))


class Totals(Struct, frozen=True):
    """Matches that were finished and not voided."""

    played: int
    won: int
    drawn: int
    lost: int


def result_of(view: View, seat: int) -> Result | Literal[""]:
    """Return how a match went for a seat. First place is a win, unless every seat shares it."""
    if not view.places or view.void:
        return ""
    return "lost" if view.places[seat] > 1 else "won" if max(view.places) > 1 else "drawn"


def lists_of(view: View) -> list[ArchiveList]:
    if view.imported:
        return []
    players = [seat.player for seat in view.seats if seat.player]
    owners = [(ANYBODY, ANYBODY, NO_RESULT)] if view.status != "aborted" else []
    for index, seat in enumerate(view.seats):
        if seat.kind == "player" and seat.player:
            others = [ANYBODY, *(one for one in players if one != seat.player)]
            owners += [(seat.player, other, result_of(view, index)) for other in others]
    return [
        ArchiveList(player, other, view.game, result, view.rated, view.private)
        for player, other, result in owners
    ]


def totals(lengths: Iterable[tuple[ArchiveList, int]], games: Iterable[str]) -> dict[str, Totals]:
    """Add up the lengths of lists, for each game."""
    counts = Counter[tuple[str, str]]()
    for which, length in lengths:
        counts[which.game, which.result] += length
    by_game = {game: [counts[game, result] for result in RESULTS] for game in games}
    return {game: Totals(sum(numbers), *numbers) for game, numbers in by_game.items()}
