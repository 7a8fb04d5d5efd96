"""Creating, playing and watching matches."""

from typing import Annotated, Any

from marshmallow import ValidationError, fields, post_load, validate, validates_schema
from msgspec import Meta, Struct

from wye.domain import chance, ids
from wye.domain import events as ev
from wye.domain.view import View
from wye.store import lists
from wye_http.endpoint import EVENT_STREAM, Endpoint
from wye_http.inputs import Body, Query, flag, one_of, shaped, text, whole

_COUNT = 2**31

Event = Annotated[
    dict[str, Any],
    Meta(
        description="One event, masked for the viewer. The page on records describes each type.",
        extra_json_schema={
            "required": ["version", "at", "type", "hash"],
            "properties": {
                "version": {"type": "integer"},
                "at": {"type": "integer"},
                "type": {"type": "string"},
                "hash": {"type": "string"},
                "ply": {"type": "integer"},
                "seat": {"type": "integer"},
                "action": {"type": "string"},
                "text": {"type": "string", "description": "The action in words."},
            },
        },
    ),
]
Cursor = Annotated[str | None, Meta(description="Pass it as `cursor` for the next page. Null on the last.")]


class TimeControl(Body):
    """Either `initial` with an optional `increment`, or `days`."""

    initial = whole(1, 86_400, "Seconds on each clock at the start.")
    increment = whole(0, 3600, "Seconds added after each turn.")
    days = whole(1, 14, "Days for each turn.")

    @validates_schema
    def _one_kind(self, clock: dict[str, int], **_: Any) -> None:
        if clock.keys() not in ({"initial"}, {"initial", "increment"}, {"days"}):
            raise ValidationError("Give `initial` and `increment` in seconds, or `days` alone.")

    @post_load
    def _make(self, clock: dict[str, int], **_: Any) -> ev.Clock:
        return ev.Clock(**clock) if "days" in clock else ev.Clock(**{"increment": 0, **clock})


class Terms(Body):
    game = text("A name from /v1/games.", required=True)
    options = fields.Dict(load_default=dict, metadata={"description": "The game's options, or a `preset`."})
    clock = fields.Nested(TimeControl, load_default=None)
    rated = flag("Whether the match should count for ratings.")


class SeatRequest(Body):
    kind = one_of(("me", "open", "invite", "ai"), "Who is to sit here.", required=True)
    player = shaped(ids.PATTERN, "The id of the player to invite.")
    level = whole(1, 8, "The AI's strength; 3 if not given.")

    @validates_schema
    def _fits_kind(self, seat: dict[str, Any], **_: Any) -> None:
        if ("player" in seat) != (seat["kind"] == "invite"):
            raise ValidationError("An `invite` seat names a `player`, and no other does.")
        if "level" in seat and seat["kind"] != "ai":
            raise ValidationError("Only an `ai` seat has a `level`.")


class NewMatch(Terms):
    seats = fields.List(fields.Nested(SeatRequest), required=True, validate=validate.Length(max=16))
    shuffle = flag("Draw the order of the seats at random.")
    private = flag("Keep the match out of public lists. Anybody who has its id can watch or join.")


class Action(Body):
    action = text("In the game's notation. Letter case and surrounding space are forgiven.", required=True)
    ply = whole(0, _COUNT, "The `ply` of the view that this action answers.", required=True)
    nonce = shaped(chance.NONCE_PATTERN, "Your own randomness, mixed into later dice.", load_default=None)


class Position(Query):
    min_version = whole(0, _COUNT, "Wait up to two seconds for this version.", strict=False, load_default=0)
    ply = whole(0, _COUNT, "Show the position after this many actions.", strict=False)


class After(Query):
    after = whole(0, _COUNT, "Leave out the events up to this version.", strict=False, load_default=0)


class EventsWanted(After):
    limit = whole(1, 1000, "The most events to give.", strict=False, load_default=1000)


class Paged(Query):
    cursor = shaped(lists.CURSOR_PATTERN, "The `next` of the page before.", load_default=None)
    limit = whole(1, 100, "The most matches to give.", strict=False, load_default=20)


class PublicMatches(Paged):
    status = one_of(lists.PUBLIC_STATUSES, "`waiting` lists the open tables.")
    game = text("Only this game.")


class PlayerMatches(Paged):
    status = one_of(("active",), "Only those that are waiting or in play, with your invitations.")


class EventPage(Struct):
    events: list[Event]
    next: Annotated[int | None, Meta(description="Pass it as `after` for the next page. Null on the last.")]


class MatchPage(Struct):
    matches: list[View]
    next: Cursor


class MatchMessage(View, frozen=True):
    """A view, with the events since the stream's last message."""

    events: list[Event]
    end: Annotated[bool, Meta(description="True in the last message, which has the result.")]


def command(name: str, method: Any, path: str, summary: str, **more: Any) -> Endpoint:
    """A seated player's command, which is answered with the new view."""
    return Endpoint(name, method, f"/v1/matches{path}", summary, View, auth="required", **more)


CREATE = command("create_match", "POST", "", "Create a match", body=NewMatch(), status=201)
JOIN = command(
    "join", "POST", "/{match_id}/join", "Take a seat", description="The match starts with its last seat."
)
ACT = command(
    "act",
    "POST",
    "/{match_id}/actions",
    "Play an action",
    body=Action(),
    description="403: not your seat or turn. 409: wrong `ply`, or not in play. 422: illegal. "
    "The same action for the same ply can be sent again at any time, and is not played twice.",
)
RESIGN = command("resign", "POST", "/{match_id}/resign", "Resign")
LEAVE = command(
    "leave",
    "POST",
    "/{match_id}/leave",
    "Leave a table before the start",
    description="This also declines an invitation. If the creator leaves, the match is cancelled.",
)
OFFER_DRAW = command("offer_draw", "POST", "/{match_id}/draw", "Offer a draw, or accept the one on offer")
DECLINE_DRAW = command("decline_draw", "DELETE", "/{match_id}/draw", "Decline a draw")
REMATCH = command(
    "rematch",
    "POST",
    "/{match_id}/rematch",
    "Offer a rematch, or accept the one on offer",
    description="The reply is the new match: the same terms, with the seats rotated and the others invited.",
)

VIEW = Endpoint("get_match", "GET", "/v1/matches/{match_id}", "See a match", View, query=Position())
EVENTS = Endpoint(
    "list_events", "GET", "/v1/matches/{match_id}/events", "Read its history", EventPage, query=EventsWanted()
)
STREAM = Endpoint(
    "follow_match",
    "GET",
    "/v1/matches/{match_id}/stream",
    "Follow a match",
    MatchMessage,
    media=(EVENT_STREAM,),
    query=After(),
    description="Server-sent events whose `id` is the version. Send `Last-Event-ID` to resume without gap "
    "or repeat. A stream that closes before a message with `end` was cut off.",
)
LIST = Endpoint("list_matches", "GET", "/v1/matches", "List public matches", MatchPage, query=PublicMatches())
OF_PLAYER = Endpoint(
    "list_player_matches",
    "GET",
    "/v1/players/{player_id}/matches",
    "List a player's matches, newest first",
    MatchPage,
    query=PlayerMatches(),
    description="Private matches are shown only to those who play in them.",
)
