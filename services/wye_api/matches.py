"""Creating, playing and watching matches."""

from typing import Annotated, Any

from flask import Response
from marshmallow import ValidationError, fields, post_load, validate, validates_schema
from msgspec import Meta, Raw, Struct
from msgspec.structs import astuple, replace

from wye.core import ids
from wye.matches.model import chance
from wye.matches.model import events as ev
from wye.matches.model.positions import MAX_ACTIONS, Place
from wye.matches.model.seating import SeatWish
from wye.matches.model.view import View
from wye.matches.service.commands import MatchCommands
from wye.matches.service.queries import MatchQueries
from wye.matches.service.stream import MatchStreams, Progress
from wye.matches.service.walkouts import Absence, Walkouts
from wye_http import inputs, sse
from wye_http.call import Call
from wye_http.endpoint import EVENT_STREAM
from wye_http.inputs import Body, Query, flag, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)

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


class TimeControl(Body):
    """Either `initial` with an optional `increment`, or `days`."""

    initial = integer(1, 86_400, "Seconds on each clock at the start.")
    increment = integer(0, 3600, "Seconds added after each turn.")
    days = integer(1, 14, "Days for each turn.")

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
    player = pattern(ids.PATTERN, "The id of the player to invite.")
    level = integer(1, 8, "The AI's strength; 3 if not given.")

    @validates_schema
    def _fits_kind(self, seat: dict[str, Any], **_: Any) -> None:
        if ("player" in seat) != (seat["kind"] == "invite"):
            raise ValidationError("An `invite` seat names a `player`, and no other does.")
        if "level" in seat and seat["kind"] != "ai":
            raise ValidationError("Only an `ai` seat has a `level`.")

    @post_load
    def _make(self, seat: dict[str, Any], **_: Any) -> SeatWish:
        return SeatWish(**seat)


class Start(Body):
    """A position: after `actions`, which begin at a ply of a match that is over, or at the start."""

    match = pattern(ids.PATTERN, "The id of a match that is over.")
    ply = integer(0, _COUNT, "How many of its actions come first; 0 if not given.")
    actions = fields.List(
        text("In the game's notation, rolls and draws included."), validate=validate.Length(max=MAX_ACTIONS)
    )

    @post_load
    def _make(self, given: dict[str, Any], **_: Any) -> Any:
        return place_of(given)


def place_of(given: dict[str, Any]) -> Place:
    return replace(Place(**given), actions=[action.strip().lower() for action in given.get("actions", ())])


class NewMatch(Terms):
    game = text("A name from /v1/games. It is needed unless `start` names a match.")
    start = fields.Nested(Start, metadata={"description": "Play on from here, unrated and with fresh hands."})
    seats = fields.List(fields.Nested(SeatRequest), required=True, validate=validate.Length(max=16))
    shuffle = flag("Draw the order of the seats at random.")
    private = flag("Keep the match out of public lists. Anybody who has its id can watch or join.")
    takebacks = flag("Let players take moves back. Not for a rated match.")
    accounts_only = flag("Keep guests from its seats, so that a rated table stays rated.")

    @validates_schema(pass_original=True, skip_on_field_errors=False)
    def _has_game(self, _wish: object, sent: object, **_: Any) -> None:
        if isinstance(sent, dict) and not sent.keys() & {"game", "start"}:
            raise ValidationError("Missing data for required field.", "game")


class Action(Body):
    action = text("In the game's notation. Letter case and surrounding space are forgiven.", required=True)
    ply = integer(0, _COUNT, "The `ply` of the view that this action answers.", required=True)
    nonce = pattern(chance.NONCE_PATTERN, "Your own randomness, mixed into later dice.", load_default=None)


class Position(Query):
    min_version = integer(0, _COUNT, "Wait up to two seconds for this version.", strict=False, load_default=0)
    ply = integer(0, _COUNT, "Show the position after this many actions.", strict=False)


class After(Query):
    after = integer(0, _COUNT, "Leave out the events up to this version.", strict=False, load_default=0)


class EventsWanted(After):
    limit = integer(1, 1000, "The most events to give.", strict=False, load_default=1000)


class EventPage(Struct):
    events: list[Event]
    next: Annotated[int | None, Meta(description="Pass it as `after` for the next page. Null on the last.")]


class MatchMessage(View, frozen=True):
    """A view, with the events since the stream's last message."""

    events: list[Event]
    end: Annotated[bool, Meta(description="True in the last message, which has the result.")]


class AbsenceList(Struct):
    absences: list[Absence]


def view_again(call: Call, matches: MatchQueries, outcome: str) -> View:
    """Answer a repeated command with the present view of the match that it first answered with."""
    return matches.view(outcome, call.caller.id)


@api.route("POST", "/v1/matches", body=NewMatch(), status=201, again=view_again, quick=True)
def create_match(call: Call, matches: MatchCommands) -> View:
    """Create a match."""
    return matches.create(call.caller, **call.body)


@api.route("POST", "/v1/matches/{match_id}/join", again=view_again, quick=True)
def join(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Take a seat.

    The match starts with its last seat.
    """
    return matches.join(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/leave", again=view_again, quick=True)
def leave(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Leave a table before the start.

    This also declines an invitation. If the creator leaves, the match is cancelled. The creator of an
    exhibition, in which the AI has every seat, can stop it in this way during play.
    """
    return matches.leave(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/actions", body=Action(), again="rerun", quick=True)
def act(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Play an action.

    403: not your seat or turn. 409: wrong `ply`, or not in play. 422: illegal. The same action for the same
    ply can be sent again at any time, and is not played twice.
    """
    return matches.act(call.caller, match_id, **call.body)


@api.route("POST", "/v1/matches/{match_id}/resign", again=view_again, quick=True)
def resign(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Resign."""
    return matches.resign(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/draw", again=view_again, quick=True)
def offer_draw(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Offer a draw, or accept the one on offer."""
    return matches.offer_draw(call.caller, match_id)


@api.route("DELETE", "/v1/matches/{match_id}/draw", again=view_again, quick=True)
def decline_draw(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Decline a draw."""
    return matches.decline_draw(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/takeback", again=view_again, quick=True)
def take_back(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Ask for a takeback, or agree to the one that is asked for.

    It returns to the asker's last decision: at once against the AI, and otherwise once every person agrees.
    """
    return matches.take_back(call.caller, match_id)


@api.route("DELETE", "/v1/matches/{match_id}/takeback", again=view_again, quick=True)
def decline_takeback(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Decline a takeback, or withdraw your own request."""
    return matches.decline_takeback(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/rematch", again=view_again, quick=True)
def rematch(call: Call, matches: MatchCommands, match_id: str) -> View:
    """Offer a rematch, or accept the one on offer.

    The reply is the new match: the same terms, with the seats rotated and the others invited.
    """
    return matches.rematch(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/claim", again=view_again)
def claim(call: Call, walkouts: Walkouts, match_id: str) -> View:
    """Take out an opponent who has left a timed match, and whose clock has since run for 90 seconds."""
    return walkouts.claim(call.caller, match_id)


@api.route("GET", "/v1/matches/{match_id}/absences", auth="required")
def list_absences(call: Call, walkouts: Walkouts, match_id: str) -> AbsenceList:
    """See which of your opponents have left a timed match."""
    return AbsenceList(walkouts.absences(call.caller.me.id, match_id))


@api.route("GET", "/v1/matches/{match_id}", query=Position(), quick=True)
def get_match(call: Call, matches: MatchQueries, match_id: str) -> View:
    """See a match."""
    return matches.view(match_id, call.caller.id, **call.query)


@api.route("GET", "/v1/matches/{match_id}/events", query=EventsWanted())
def list_events(call: Call, matches: MatchQueries, match_id: str) -> EventPage:
    """Read its history."""
    return EventPage(*matches.events(match_id, call.caller.id, **call.query))


@api.route(
    "GET",
    "/v1/matches/{match_id}/stream",
    query=After(),
    reply=MatchMessage,
    media=(EVENT_STREAM,),
    quick=True,
)
def follow_match(call: Call, streams: MatchStreams, match_id: str) -> Response:
    """Follow a match.

    Server-sent events whose `id` is the version. Send `Last-Event-ID` to resume without gap or repeat. A
    stream that closes before a message with `end` was cut off.
    """
    resume = {"after": call.request.headers.get("Last-Event-ID") or call.query["after"]}
    after = inputs.check(After(), resume)["after"]
    if (messages := streams.follow(match_id, call.caller.id, after)) is None:
        return Response(status=204)  # Tells a browser's EventSource to stop reconnecting.
    return sse.respond(call, messages, _frame)


def encoded(items: bytes) -> Any:
    """Wrap a JSON array, so that it is sent as it is in place of a list."""
    return Raw(items)


def _frame(progress: Progress) -> bytes:
    if MatchMessage not in progress.frames:
        view = progress.view
        message = MatchMessage(*astuple(view), encoded(progress.events), view.over)  # type: ignore[call-arg]
        progress.frames[MatchMessage] = sse.frame(message, cursor=view.version)
    return progress.frames[MatchMessage]
