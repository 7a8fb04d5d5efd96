"""Organising tournaments, playing in them, and their standings."""

from typing import get_args

import msgspec
from flask import Response
from marshmallow import fields, validate
from msgspec import Struct

from wye.core import ids
from wye.tournaments.model import events as ev
from wye.tournaments.model import terms
from wye.tournaments.model.view import TournamentSummary, TournamentView
from wye.tournaments.records.export import TournamentRecord, pretty
from wye.tournaments.service.commands import TournamentCommands
from wye.tournaments.service.queries import TournamentQueries
from wye_api.history import Paged
from wye_api.matches import Terms, TimeControl
from wye_api.records import CSV, JSON_LINES, saved_as
from wye_http.call import Call
from wye_http.dispatch import compressed_response
from wye_http.endpoint import JSON
from wye_http.inputs import Body, Cursor, Query, flag, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)

_ONE = "/v1/tournaments/{tournament_id}"


class NewTournament(Terms):
    name = text("One line.", terms.MAX_NAME, required=True)
    format = one_of(get_args(ev.System), "How players are paired.", required=True)
    clock = fields.Nested(TimeControl, required=True)
    rounds = integer(1, terms.MAX_ROUNDS, "For a Swiss. By default it suits the field.", load_default=None)
    double = flag("For a round robin: everybody meets twice, and moves first once.")
    minutes = integer(1, terms.MAX_MINUTES, "How long an arena pairs; 60 if not given.", load_default=None)
    starts_at = integer(0, 10**13, "In milliseconds. Without it, the organiser starts it.", load_default=None)
    pause_seconds = integer(
        0,
        terms.MAX_PAUSE_SECONDS,
        "Between rounds (30), or after each match of an arena (5).",
        load_default=None,
    )
    first_move_seconds = integer(
        1,
        terms.MAX_FIRST_MOVE_SECONDS,
        "A player who makes no first move in this time forfeits. 60 if not given, or a whole turn of days.",
        load_default=None,
    )
    check_in = flag("Drop those who have not checked in by the start.")
    open_to = one_of(get_args(ev.OpenTo), "Who may join.", load_default="anyone")
    private = flag("By link: keep it and its matches out of public lists. A guest's always is.")


class Correction(Body):
    match = pattern(ids.PATTERN, "The id of one of the tournament's matches.", required=True)
    places = fields.List(
        integer(1, 4, "A place."),
        required=True,
        validate=validate.Length(max=4),
        metadata={
            "description": "Each seat's place, so `[1, 1]` is a draw. With none, it counts for nobody."
        },
    )
    why = text("The reason, which everybody can read.", terms.MAX_WHY, required=True)


class Cancellation(Body):
    why = text("A reason, which everybody can read.", terms.MAX_WHY, load_default="")


class Excerpt(Query):
    top = integer(
        0,
        max(terms.MAX_PLAYERS.values()),
        "Give only this many standings, with those players' boards and your own.",
        strict=False,
        load_default=None,
    )
    recent = integer(
        1,
        terms.MAX_MATCHES,
        "Of an arena, give only this many of each player's latest boards.",
        strict=False,
        load_default=None,
    )


class TournamentPaging(Paged):
    limit = integer(1, 100, "The most tournaments to give.", strict=False, load_default=20)


class PublicTournaments(TournamentPaging):
    status = one_of(("waiting", "playing", "finished"), "Only those with this status.", load_default=None)


class TournamentPage(Struct):
    tournaments: list[TournamentSummary]
    next: Cursor


def _again(call: Call, tournaments: TournamentQueries, outcome: str) -> TournamentView:
    return tournaments.reply_again(call.caller.me, outcome)


@api.route("POST", "/v1/tournaments", body=NewTournament(), status=201, again=_again)
def create_tournament(call: Call, tournaments: TournamentCommands) -> TournamentView:
    """Organise a tournament.

    The organiser plays only if they join. The reply to any command is as with `?top=100&recent=5`.
    """
    return tournaments.create(call.caller, **call.body)


@api.route("POST", f"{_ONE}/join", again=_again)
def join_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Join a tournament, or come back to it.

    A Swiss and an arena take late entries. Your matches come on /v1/me/stream, with you seated.
    """
    return tournaments.join(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/leave", again=_again)
def leave_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Withdraw from a tournament.

    A match that you are in goes on, and counts.
    """
    return tournaments.leave(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/check-in", again=_again)
def check_in(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Check in to a tournament.

    Joining while check-in is open counts as checking in.
    """
    return tournaments.check_in(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/open-check-in", again=_again)
def open_check_in(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Open check-in, as the organiser.

    It opens by itself 30 minutes before a set start, or a day before with days for each turn.
    """
    return tournaments.open_check_in(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/start", again=_again)
def start_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Start a tournament now, as the organiser.

    A worker pairs the first round a moment later.
    """
    return tournaments.start(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/pause", again=_again)
def pause_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Pause a tournament, as the organiser.

    Nobody is paired and an arena's time stands still. Matches that are in play go on.
    """
    return tournaments.pause(call.caller, tournament_id)


@api.route("POST", f"{_ONE}/resume", again=_again)
def resume_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Resume a tournament, as the organiser."""
    return tournaments.resume(call.caller, tournament_id)


@api.route("DELETE", f"{_ONE}/players/{{player_id}}", again=_again)
def remove_from_tournament(
    call: Call, tournaments: TournamentCommands, tournament_id: str, player_id: str
) -> TournamentView:
    """Remove a player, as the organiser.

    They cannot come back, and are ranked last. Their opponents keep their results.
    """
    return tournaments.remove(call.caller, tournament_id, player_id)


@api.route("POST", f"{_ONE}/corrections", body=Correction(), again=_again)
def correct_result(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Set a match's result in a tournament, as the organiser.

    It changes the standings, and neither the match's own record nor any rating.
    """
    return tournaments.correct(call.caller, tournament_id, **call.body)


@api.route("POST", f"{_ONE}/cancel", body=Cancellation(), again=_again)
def cancel_tournament(call: Call, tournaments: TournamentCommands, tournament_id: str) -> TournamentView:
    """Cancel a tournament, as the organiser.

    Matches that are in play go on, and no longer count for it.
    """
    return tournaments.cancel(call.caller, tournament_id, **call.body)


@api.route("GET", "/v1/tournaments", auth="none", query=PublicTournaments())
def list_tournaments(call: Call, tournaments: TournamentQueries) -> TournamentPage:
    """List the open tournaments, newest first."""
    return TournamentPage(*tournaments.public(**call.query))


@api.route("GET", "/v1/me/tournaments", auth="required", query=TournamentPaging())
def list_my_tournaments(call: Call, tournaments: TournamentQueries) -> TournamentPage:
    """List the tournaments that you organise or are in, newest first."""
    return TournamentPage(*tournaments.of_player(call.caller.me.id, **call.query))


@api.route("GET", _ONE, query=Excerpt(), reply=TournamentView)
def get_tournament(call: Call, tournaments: TournamentQueries, tournament_id: str) -> Response:
    """See a tournament, with its standings and rounds.

    To follow it, send the last `ETag` as `If-None-Match`. The answer is 304 until something changes.
    """
    tag = tournaments.tag(call.caller, tournament_id)
    if call.request.if_none_match.contains_weak(tag):
        response = Response(status=304)
    else:
        response = compressed_response(call, tournaments.view(call.caller, tournament_id, **call.query))
    response.set_etag(tag, weak=True)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@api.route("GET", f"{_ONE}/record", reply=TournamentRecord)
def get_tournament_record(call: Call, tournaments: TournamentQueries, tournament_id: str) -> Response:
    """Download a tournament's signed record.

    It holds the head of each match. `wye verify` works the standings out from it again.
    """
    record = tournaments.record(call.caller, tournament_id)
    return Response(pretty(record), content_type=JSON, headers=saved_as(f"{record.tournament}.json"))


@api.route("GET", f"{_ONE}/records", media=(JSON_LINES,))
def list_tournament_records(call: Call, tournaments: TournamentQueries, tournament_id: str) -> Response:
    """Download a tournament's record with those of its matches.

    One record on each line, and the tournament's first. `wye verify` checks them against each other.
    """
    lines = (
        msgspec.json.encode(record) + b"\n" for record in tournaments.records(call.caller, tournament_id)
    )
    return Response(lines, content_type=JSON_LINES, headers=saved_as(f"{tournament_id}.jsonl"))


@api.route("GET", f"{_ONE}/results", media=(CSV,))
def get_tournament_results(call: Call, tournaments: TournamentQueries, tournament_id: str) -> Response:
    """Download a tournament's results as CSV."""
    table = tournaments.results(call.caller, tournament_id)
    return Response(table, mimetype=CSV, headers=saved_as(f"{tournament_id}.csv"))
