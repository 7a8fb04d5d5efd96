"""Ratings and leaderboards."""

from typing import Annotated

from msgspec import Meta, Struct

from wye_http.api.matches import Cursor
from wye_http.endpoint import Endpoint
from wye_http.inputs import Query, shaped, text, whole


class PoolPage(Query):
    preset = text("Each preset of a game is rated apart.", load_default="default")
    cursor = shaped(r"[0-9]{1,9}\.[0-9]{1,9}", "The `next` of the page before.", load_default=None)
    limit = whole(1, 500, "The most entries to give.", strict=False, load_default=100)


class Rating(Struct):
    game: str
    preset: str
    rating: int
    deviation: int
    provisional: Annotated[bool, Meta(description="True while the rating is too uncertain to rely on.")]
    matches: int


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


LEADERBOARD = Endpoint(
    "get_leaderboard", "GET", "/v1/leaderboards/{game}", "See a leaderboard", Leaderboard, query=PoolPage()
)
HISTORY = Endpoint(
    "list_rating_changes",
    "GET",
    "/v1/players/{player_id}/ratings/{game}",
    "Read a player's rating history, newest first",
    RatingHistory,
    query=PoolPage(),
)
