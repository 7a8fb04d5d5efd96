"""Ratings: one pool for each preset of each game, folded from one event a match."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wye import games
from wye.core.tables import Tables
from wye.matches.model import result
from wye.matches.model.match import Match
from wye.matches.model.view import View

STANDINGS, BOARD, FACTS = "standings", "board", "facts"

# On this scale, as with Elo, 200 points are about three wins in four. Values are stored in thousandths.
_START, _SIGMA, _BETA, _TAU = 1500, 350, 125, 10
_PROVISIONAL_ABOVE = 175
_SCALE = 1000
_ESTABLISHED = 10**9
"""Added to a place on the leaderboard, so that established ratings come before provisional ones."""


class Standing(Struct, frozen=True, array_like=True):
    mu: int = _START * _SCALE
    sigma: int = _SIGMA * _SCALE
    matches: int = 0
    changes: int = 0
    """Matches and refunds together: the length of the player's history."""

    @property
    def rating(self) -> int:
        return round(self.mu / _SCALE)

    @property
    def deviation(self) -> int:
        return round(self.sigma / _SCALE)

    @property
    def provisional(self) -> bool:
        return self.deviation > _PROVISIONAL_ABOVE


class Change(Struct, frozen=True, array_like=True):
    player: str
    before: Standing
    after: Standing


class Rated(Struct, frozen=True, array_like=True, tag=0):
    """A finished match was counted. It has no changes if it repeated an earlier one."""

    match: str
    at: int
    line: str
    changes: tuple[Change, ...]
    private: bool


class Refunded(Struct, frozen=True, array_like=True, tag=1):
    """A match was voided. It has no changes if it had not been counted, and now it never will be."""

    match: str
    at: int
    changes: tuple[Change, ...]
    private: bool


class Corrected(Struct, frozen=True, array_like=True, tag=2):
    """An award changed a result that was counted. The changes are the difference that this makes."""

    match: str
    at: int
    changes: tuple[Change, ...]
    private: bool
    recounted: Rated
    """What the match would have given with its new result."""
    number: int


class Point(Struct, frozen=True, array_like=True):
    """One step of a player's rating history."""

    match: str
    at: int
    change: Change
    refund: bool
    private: bool


Event = Rated | Refunded | Corrected


def pools() -> list[str]:
    return [f"{name}:{preset}" for name in games.names() for preset in games.get(name).presets]


def pool_of(game: str, options: games.Options) -> str | None:
    preset = games.get(game).preset_of(options)
    return preset and f"{game}:{preset}"


def concerns(match: Match) -> bool:
    """Return whether the match's pool must record anything about it."""
    return match.status == "finished" and result.why_unrated(match) in (None, "void")


def decide(tables: Tables, match: Match) -> list[Event]:
    """Decide the events that the pool has yet to record about a match."""
    if not concerns(match) or tables.get(FACTS, f"v:{match.id}", bool):
        return []
    counted, corrections = as_counted(tables, match)
    if match.void:
        refunds = tuple(
            _undo(standing(tables, one.player), one) for one in (counted.changes if counted else ())
        )
        return [Refunded(match.id, match.at, refunds, match.setup.private)]
    if counted:
        return _correct(tables, match, counted, corrections + 1) if match.awarded and counted.changes else []
    line, players = _repeat_key(match), match.players
    if tables.get(FACTS, f"l:{line}", bool):
        return [Rated(match.id, match.at, line, (), match.setup.private)]
    before = [standing(tables, player) for player in players]
    changes = map(Change, players, before, rate(before, result.places(match)))
    return [Rated(match.id, match.at, line, tuple(changes), match.setup.private)]


def as_counted(tables: Tables, match: Match) -> tuple[Rated | None, int]:
    """Return how a match stands counted, and how often that was corrected."""
    counted, number = tables.get(FACTS, f"m:{match.id}", Rated), 0
    while match.awarded and (later := tables.get(FACTS, f"c:{match.id}:{number + 1}", Rated)):
        counted, number = later, number + 1
    return counted, number


def evolve(tables: Tables, event: Event) -> None:
    if isinstance(event, Rated):
        tables.put(FACTS, f"m:{event.match}", event)
        tables.put(FACTS, f"l:{event.line}", True)
    elif isinstance(event, Corrected):
        tables.put(FACTS, f"c:{event.match}:{event.number}", event.recounted)
    else:
        tables.put(FACTS, f"v:{event.match}", True)
    for change in event.changes:
        now = change.after
        point = Point(event.match, event.at, change, isinstance(event, Refunded), event.private)
        tables.put(STANDINGS, change.player, now)
        tables.put(
            BOARD, change.player, now.mu + _ESTABLISHED * (not now.provisional) if now.matches else None
        )
        tables.put(FACTS, f"h:{change.player}:{now.changes}", point)


def with_changes(view: View, counted: Rated) -> View:
    """Add to a match's view what the match did to its players' ratings."""
    if not counted.changes:
        return replace(view, rated=False, unrated_reason="repeat", unrated_detail=result.UNRATED["repeat"])
    seats = [
        replace(seat, rating=change.after.rating, rating_change=change.after.rating - change.before.rating)
        for seat, change in zip(view.seats, counted.changes, strict=True)
    ]
    return replace(view, seats=seats)


def standing(tables: Tables, player: str) -> Standing:
    return tables.get(STANDINGS, player, Standing) or Standing()


def rate(before: Sequence[Standing], places: Sequence[int]) -> list[Standing]:
    model = _model()
    teams = [[model.rating(one.mu / _SCALE, one.sigma / _SCALE)] for one in before]
    return [
        Standing(round(new.mu * _SCALE), round(new.sigma * _SCALE), old.matches + 1, old.changes + 1)
        for old, (new,) in zip(before, model.rate(teams, ranks=list(places)), strict=True)
    ]


@cache
def _model() -> Any:
    from openskill.models import PlackettLuce

    # openskill's own gamma would keep a rating provisional for some thirty matches.
    return PlackettLuce(mu=_START, sigma=_SIGMA, beta=_BETA, tau=_TAU, gamma=lambda *_: 1.0)


def _correct(tables: Tables, match: Match, counted: Rated, number: int) -> list[Event]:
    """Rate a match again from the ratings that it began with, and pass the difference on to today's."""
    afters = rate([one.before for one in counted.changes], result.places(match))
    right = tuple(replace(one, after=after) for one, after in zip(counted.changes, afters, strict=True))
    if right == counted.changes:
        return []
    changes = []
    for old, new in zip(counted.changes, right, strict=True):
        now = standing(tables, old.player)
        moved = replace(now, mu=now.mu + new.after.mu - old.after.mu, changes=now.changes + 1)
        changes.append(Change(old.player, now, moved))
    recounted = replace(counted, changes=right)
    return [Corrected(match.id, match.at, tuple(changes), match.setup.private, recounted, number)]


def _undo(now: Standing, change: Change) -> Change:
    mu = now.mu - (change.after.mu - change.before.mu)
    sigma = min(_SIGMA * _SCALE, now.sigma - (change.after.sigma - change.before.sigma))
    return Change(change.player, now, Standing(mu, sigma, now.matches - 1, now.changes + 1))


def _repeat_key(match: Match) -> str:
    """Hash the players in their seats, the opening and the result, which a repeated match shares."""
    story = f"{match.players} {result.places(match)} {match.opening.hex()}"
    return hashlib.sha256(story.encode()).hexdigest()[:20]
