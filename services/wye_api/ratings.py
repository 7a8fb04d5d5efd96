"""Ratings and leaderboards."""

from typing import Annotated

from marshmallow import fields
from msgspec import Meta, Struct

from wye.ratings.model import Standing
from wye.ratings.service import RatingService
from wye_http.call import Call
from wye_http.inputs import Cursor, Query, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)


class PoolPage(Query):
    preset = text("Each preset of a game is rated apart.", load_default="default")
    cursor = pattern(r"[0-9]{1,9}\.[0-9]{1,9}", "The `next` of the page before.", load_default=None)
    limit = integer(1, 500, "The most entries to give.", strict=False, load_default=100)


class LeaderPage(PoolPage):
    who = one_of(("people", "bots"), "Leave the others out.", load_default=None)
    inactive = fields.Boolean(
        load_default=False, metadata={"description": "Keep those who missed the pool's last 90 days of play."}
    )


class Rating(Struct):
    game: str
    preset: str
    rating: int
    deviation: int
    provisional: Annotated[bool, Meta(description="True while the rating is too uncertain to rely on.")]
    matches: int

    @classmethod
    def of(cls, pool: str, one: Standing) -> "Rating":
        game, preset = pool.split(":")
        return cls(game, preset, one.rating, one.deviation, one.provisional, one.matches)


class Leader(Struct):
    rank: int
    id: str
    name: str
    bot: bool
    rating: int
    provisional: bool
    matches: int


class Leaderboard(Struct):
    """Established ratings come first, then provisional ones."""

    game: str
    preset: str
    players: list[Leader]
    next: Cursor


class RatingChange(Struct):
    match: Annotated[str | None, Meta(description="Null for somebody else's private match.")]
    at: int
    rating: int
    change: int
    provisional: bool
    refund: Annotated[bool, Meta(description="True if this takes back the change of a voided match.")]


class RatingHistory(Struct):
    history: list[RatingChange]
    next: Cursor


@api.route("GET", "/v1/leaderboards/{game}", query=LeaderPage())
def get_leaderboard(call: Call, ratings: RatingService, game: str) -> Leaderboard:
    """See a leaderboard."""
    preset, limit = call.query["preset"], call.query["limit"]
    # A cursor holds how far down the pool the last page read, and how many of those it showed.
    read, shown = map(int, (call.query["cursor"] or "0.0").split("."))
    found, has_more = ratings.leaders(game, preset, read, limit, call.query["who"], call.query["inactive"])
    leaders = [
        Leader(rank, player.id, player.name, player.bot, one.rating, one.provisional, one.matches)
        for rank, (player, one) in enumerate(found, shown + 1)
    ]
    return Leaderboard(game, preset, leaders, f"{read + limit}.{shown + len(leaders)}" if has_more else None)


@api.route("GET", "/v1/players/{player_id}/ratings/{game}", query=PoolPage())
def list_rating_changes(call: Call, ratings: RatingService, player_id: str, game: str) -> RatingHistory:
    """Read a player's rating history, newest first."""
    before = int(call.query["cursor"].partition(".")[0]) if call.query["cursor"] else None
    points = ratings.history(
        player_id, call.caller.id, game, call.query["preset"], before, call.query["limit"]
    )
    changes, oldest = [], 1
    for match_id, point in points:
        old, new, oldest = point.change.before, point.change.after, point.change.after.changes
        changes.append(
            RatingChange(
                match_id, point.at, new.rating, new.rating - old.rating, new.provisional, point.refund
            )
        )
    return RatingHistory(changes, f"{oldest}.0" if oldest > 1 else None)
