"""Ratings: one pool for each preset of each game, folded from one event a match."""

import hashlib
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wye import games
from wye.core.clock import DAY
from wye.core.tables import Tables
from wye.matches.model import result
from wye.matches.model.match import Match
from wye.matches.model.view import View
from wye.ratings import formulas

STANDINGS, BOARD, FACTS = "standings", "board", "facts"

ACTIVE_MS = 90 * DAY
"""A leader has played within this time before the pool's latest match."""

_SERIES_DAYS, _MEETINGS_KEPT = 7, 50
_PROVISIONAL_ABOVE = 175
_SCALE = 1000
"""Ratings and weights are stored in thousandths."""
_ESTABLISHED = 10**9
"""Added to a place on the leaderboard, so that established ratings come before provisional ones."""


class Standing(Struct, frozen=True, array_like=True):
    mu: int = formulas.START * _SCALE
    sigma: int = formulas.SIGMA * _SCALE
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


class Weighing(Struct, frozen=True, array_like=True):
    days_away: tuple[int, ...]
    weights: tuple[tuple[int, ...], ...]
    """How much the result between each two seats counts."""


class Weighed(Rated, frozen=True, array_like=True, tag=3):
    """A finished match was counted by version 2 of the model."""

    weighing: Weighing


class Recent(Struct, frozen=True, array_like=True):
    """When a player last played, and how often they met each opponent on each of the last few days."""

    at: int = 0
    meetings: tuple[tuple[int, str, int], ...] = ()

    def counts(self, at: int) -> dict[tuple[int, str], int]:
        return {(day, other): count for day, other, count in self.meetings if at // DAY - day < _SERIES_DAYS}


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
    recounted: Rated | Weighed
    """What the match would have given with its new result."""
    number: int


class Point(Struct, frozen=True, array_like=True):
    """One step of a player's rating history."""

    match: str
    at: int
    change: Change
    refund: bool
    private: bool


Event = Rated | Weighed | Refunded | Corrected
_COUNTED: Any = Rated | Weighed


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
    weighing = weigh(tables, players, match.at, _turns_if_given_up(match))
    changes = map(Change, players, before, rate(before, result.places(match), weighing))
    return [Weighed(match.id, match.at, line, tuple(changes), match.setup.private, weighing)]


def as_counted(tables: Tables, match: Match) -> tuple[Rated | None, int]:
    """Return how a match stands counted, and how often that was corrected."""
    counted, number = tables.get(FACTS, f"m:{match.id}", _COUNTED), 0
    while match.awarded and (later := tables.get(FACTS, f"c:{match.id}:{number + 1}", _COUNTED)):
        counted, number = later, number + 1
    return counted, number


def evolve(tables: Tables, event: Event) -> None:
    if isinstance(event, Weighed):
        _note_meetings(tables, event)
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


def rate(before: Sequence[Standing], places: Sequence[int], weighing: Weighing | None) -> list[Standing]:
    """Return the standings after a match. One with no weighing was rated by version 1 of the model."""
    beliefs = [(one.mu / _SCALE, one.sigma / _SCALE) for one in before]
    if weighing:
        weights = [[one / _SCALE for one in row] for row in weighing.weights]
        after = formulas.bradley_terry(beliefs, places, weighing.days_away, weights)
    else:
        after = formulas.plackett_luce(beliefs, places)
    return [
        Standing(round(mu * _SCALE), round(sigma * _SCALE), old.matches + 1, old.changes + 1)
        for old, (mu, sigma) in zip(before, after, strict=True)
    ]


def rate_again(counted: Rated, match: Match) -> list[Standing]:
    """Return what a match's result gives from the ratings that it began with, by the model that rated it."""
    weighing = counted.weighing if isinstance(counted, Weighed) else None
    return rate([one.before for one in counted.changes], result.places(match), weighing)


def weigh(tables: Tables, players: Sequence[str], at: int, turns: float | None) -> Weighing:
    """Weigh a match that ends now. `turns` is how many each seat had, if it was given up."""
    recent = {player: _recent(tables, player).counts(at) for player in players}

    def meetings(player: str, other: str) -> int:
        return sum(count for (_, one), count in recent[player].items() if one == other)

    def weight(player: str, other: str) -> int:
        met = max(meetings(player, other), meetings(other, player))
        return 0 if player == other else round(formulas.weight(turns, met) * _SCALE)

    away = (max(0, at - (last_played(tables, player) or at)) // DAY for player in players)
    return Weighing(tuple(away), tuple(tuple(weight(one, other) for other in players) for one in players))


def last_played(tables: Tables, player: str) -> int | None:
    if at := _recent(tables, player).at:
        return at
    changes = standing(tables, player).changes  # Version 1 noted no meetings.
    point = tables.get(FACTS, f"h:{player}:{changes}", Point) if changes else None
    return point.at if point else None


def recent_cell(player: str) -> tuple[str, str]:
    return STANDINGS, f"recent:{player}"


def _recent(tables: Tables, player: str) -> Recent:
    return tables.get(*recent_cell(player), Recent) or Recent()


def _note_meetings(tables: Tables, event: Weighed) -> None:
    players, today = [change.player for change in event.changes], event.at // DAY
    for player in players:
        counts = _recent(tables, player).counts(event.at)
        for other in (one for one in players if one != player):
            counts[today, other] = counts.pop((today, other), 0) + 1
        meetings = tuple((day, other, count) for (day, other), count in counts.items())
        tables.put(*recent_cell(player), Recent(event.at, meetings[-_MEETINGS_KEPT:]))


def _turns_if_given_up(match: Match) -> float | None:
    is_played_out = match.ending and match.ending.reason in match.game.endings
    return None if is_played_out else match.state.turn / len(match.seats)


def _correct(tables: Tables, match: Match, counted: Rated, number: int) -> list[Event]:
    """Rate a match again from the ratings that it began with, and pass the difference on to today's."""
    afters = rate_again(counted, match)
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
    sigma = min(formulas.SIGMA * _SCALE, now.sigma + max(0, change.before.sigma - change.after.sigma))
    return Change(change.player, now, Standing(mu, sigma, now.matches - 1, now.changes + 1))


def _repeat_key(match: Match) -> str:
    """Hash the players in their seats, the opening and the result, which a repeated match shares."""
    story = f"{match.players} {result.places(match)} {match.opening.hex()}"
    return hashlib.sha256(story.encode()).hexdigest()[:20]
