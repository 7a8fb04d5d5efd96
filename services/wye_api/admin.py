"""What staff do, and players' reports to them."""

from typing import Annotated, get_args

from marshmallow import fields, validate
from msgspec import Meta, Struct

from wye.chat.model import MESSAGE_PATTERN
from wye.core import ids
from wye.matches.model import events as ev
from wye.matches.model.view import View
from wye.matches.service.queries import MatchQueries
from wye.moderation.arbiter import Arbiter
from wye.moderation.evidence import Evidence, EvidenceService
from wye.moderation.log import MAX_WHY, LoggedAct, ModerationLog
from wye.moderation.members import MemberAdmin
from wye.moderation.reports import Reason, Report, Reports
from wye.operations.status import Status, StatusService
from wye.players.directory import PlayerDirectory
from wye.players.invitations import Invitation, Invitations
from wye.players.model import ROLES, Player
from wye_http.call import Call
from wye_http.inputs import Body, Cursor, Query, integer, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)

_LATEST = 10**13 - 1
Names = Annotated[dict[str, str], Meta(description="The name of each player in the page who is not erased.")]


def _period(*, strict: bool = True) -> tuple[fields.Integer, fields.Integer]:
    return (
        integer(0, _LATEST, "Matches created at this time or later.", strict=strict, load_default=0),
        integer(0, _LATEST, "Matches created before this time.", strict=strict, load_default=_LATEST),
    )


class Why(Body):
    why = text("The reason, which goes into the moderation log.", MAX_WHY, required=True)


class Renaming(Why):
    name = text("The new name.", 200, required=True)


class Silencing(Why):
    hours = integer(0, 24 * 366, "For how long from now. 0 lets them write again.", load_default=24)


class Appointment(Why):
    role = one_of(ROLES[:-1], "`member` takes a moderator's powers away.", required=True)


class NewRuling(Body):
    ruling = one_of(get_args(ev.Ruling), "`award` ends a match, or corrects its result.", required=True)
    why = text("The reason. It is public, and stays in the record for ever.", MAX_WHY, required=True)
    seat = integer(0, 99, "For `add_time`: who gets it.")
    seconds = integer(1, 10**9, "For `add_time`: how much.")
    places = fields.List(
        integer(1, 99, "A seat's place."),
        validate=validate.Length(max=99),
        metadata={"description": "For `award`: each seat's place, so `[1, 1]` is a draw."},
    )


class Period(Body):
    since, until = _period()


class Voiding(Body):
    since = integer(0, _LATEST, "Matches created at this time or later.", required=True)
    until = integer(0, _LATEST, "Matches created before this time.", load_default=_LATEST)
    why = text("The reason. It is public, and stays in each record for ever.", MAX_WHY, required=True)


class InPeriod(Query):
    since, until = _period(strict=False)


class Paging(Query):
    cursor = pattern(f"[0-9]{{13}}{ids.PATTERN}", "The `next` of the page before.", load_default=None)
    limit = integer(1, 200, "The most to give.", strict=False, load_default=50)


class LogPaging(Paging):
    cursor = pattern("[1-9][0-9]{0,14}-[0-9]{1,9}", "The `next` of the page before.", load_default=None)


class MemberSearch(Paging):
    name = text("Part of a name, or an id.", 200, load_default="")
    among = one_of(("staff", "banned"), "Leave the others out.", load_default=None)


class NewReport(Body):
    player = pattern(ids.PATTERN, "Whom you report.", required=True)
    match = pattern(
        ids.PATTERN, "The match in which it happened, unless you name a message.", load_default=None
    )
    message = pattern(
        MESSAGE_PATTERN, "Their chat message, of which the report keeps a copy.", load_default=None
    )
    reason = one_of(get_args(Reason), "What it is about.", required=True)
    text = text("What the staff should know.", 1000, load_default="")


class MemberPage(Struct):
    players: list[Player]
    next: Cursor


class LogPage(Struct):
    entries: list[LoggedAct]
    names: Names
    next: Cursor


class ReportPage(Struct):
    reports: list[Report]
    matches: Annotated[dict[str, View], Meta(description="The match of each report, as a spectator sees it.")]
    names: Names
    next: Cursor


class InvitationList(Struct):
    invitations: list[Invitation]
    names: Names


class Link(Struct):
    """Something that works once. It is shown only now."""

    code: str
    path: Annotated[str, Meta(description="Put the server's address before it.")]
    expires_at: int


class Voided(Struct):
    voided: list[str]
    left: Annotated[int, Meta(description="Those past the limit of one request, and those that you play in.")]


@api.route("POST", "/v1/reports", body=NewReport())
def report(call: Call, reports: Reports) -> None:
    """Report a player to the staff."""
    reports.file(call.caller, **call.body)


@api.route("GET", "/v1/admin/reports", auth="moderator", query=Paging())
def list_reports(call: Call, reports: Reports, queries: MatchQueries, players: PlayerDirectory) -> ReportPage:
    """List the open reports, oldest first, except those about yourself."""
    found, following = reports.page(call.caller.me, **call.query)
    views = queries.named_views(queries.projections(list({one.match for one in found if one.match})), None)
    names = _names(players, [player for one in found for player in (one.by, one.player)])
    return ReportPage(found, {view.id: view for view in views}, names, following)


@api.route("POST", "/v1/admin/reports/{report_id}/close", auth="moderator", body=Why())
def close_report(call: Call, reports: Reports, report_id: str) -> None:
    """Close a report, saying what came of it."""
    reports.close(call.caller.me, report_id, **call.body)


@api.route("GET", "/v1/admin/players", auth="moderator", query=MemberSearch())
def find_members(call: Call, members: MemberAdmin) -> MemberPage:
    """Find members, newest first."""
    return MemberPage(*members.find(call.query.pop("name"), **call.query))


def _member(call: Call, players: PlayerDirectory, player_id: str) -> Player:
    return players.get(player_id)


@api.route("POST", "/v1/admin/players/{player_id}/ban", auth="moderator", body=Why(), again=_member)
def ban(call: Call, members: MemberAdmin, players: PlayerDirectory, player_id: str) -> Player:
    """Ban a member.

    Their tokens and sign-ins are refused, and their tickets, tables and invitations are cleared.
    """
    members.set_banned(call.caller.me, player_id, True, **call.body)
    return players.get(player_id)


@api.route("POST", "/v1/admin/players/{player_id}/unban", auth="moderator", body=Why(), again=_member)
def unban(call: Call, members: MemberAdmin, players: PlayerDirectory, player_id: str) -> Player:
    """Lift a ban."""
    members.set_banned(call.caller.me, player_id, False, **call.body)
    return players.get(player_id)


@api.route("POST", "/v1/admin/players/{player_id}/silence", auth="moderator", body=Silencing())
def silence(call: Call, members: MemberAdmin, player_id: str) -> None:
    """Keep a member from writing in any chat."""
    members.silence(call.caller.me, player_id, **call.body)


@api.route("DELETE", "/v1/admin/messages/{message_id}", auth="moderator", body=Why())
def delete_message(call: Call, members: MemberAdmin, message_id: str) -> None:
    """Delete a chat message."""
    members.delete_message(call.caller.me, message_id, **call.body)


@api.route("POST", "/v1/admin/players/{player_id}/rename", auth="moderator", body=Renaming(), again=_member)
def rename(call: Call, members: MemberAdmin, players: PlayerDirectory, player_id: str) -> Player:
    """Give a member another name, with which they then sign in."""
    members.rename(call.caller.me, player_id, **call.body)
    return players.get(player_id)


@api.route("POST", "/v1/admin/players/{player_id}/role", auth="admin", body=Appointment(), again=_member)
def appoint(call: Call, members: MemberAdmin, players: PlayerDirectory, player_id: str) -> Player:
    """Appoint or dismiss a moderator."""
    members.appoint(call.caller.me, player_id, **call.body)
    return players.get(player_id)


@api.route(
    "POST", "/v1/admin/players/{player_id}/reset", auth="moderator", body=Why(), status=201, again="rerun"
)
def offer_reset(call: Call, members: MemberAdmin, player_id: str) -> Link:
    """Make a link with which a member sets a new password.

    It lasts two days, and replaces any earlier one.
    """
    code, expires_at = members.offer_reset(call.caller.me, player_id, **call.body)
    return Link(code, f"/#/reset/{code}", expires_at)


@api.route("GET", "/v1/admin/players/{player_id}/evidence", auth="moderator", query=InPeriod())
def get_evidence(call: Call, evidence: EvidenceService, player_id: str) -> Evidence:
    """Compare a player's moves and times with the engine's and with their opponents'.

    It covers their newest 30 rated matches in the period. It is evidence, and no verdict.
    """
    return evidence.gather(player_id, **call.query)


@api.route("POST", "/v1/admin/players/{player_id}/evidence", auth="moderator", body=Period())
def ask_evidence(call: Call, evidence: EvidenceService, player_id: str) -> None:
    """Have the engine go over the matches of the evidence."""
    evidence.ask_analyses(call.caller, player_id, **call.body)


@api.route("POST", "/v1/admin/players/{player_id}/void", auth="moderator", body=Voiding(), again="rerun")
def void_matches(call: Call, arbiter: Arbiter, player_id: str) -> Voided:
    """Void a player's rated matches in a period, and refund the ratings.

    One request voids up to 200. Send it again for more.
    """
    return Voided(*arbiter.void_period(call.caller.me, player_id, **call.body))


def _match(call: Call, queries: MatchQueries, match_id: str) -> View:
    return queries.view(match_id, None)


@api.route("POST", "/v1/admin/matches/{match_id}/rulings", auth="moderator", body=NewRuling(), again=_match)
def rule(call: Call, arbiter: Arbiter, queries: MatchQueries, match_id: str) -> View:
    """Rule on a match in which you do not play."""
    return queries.reply_to(call.caller.me, arbiter.rule(call.caller.me, match_id, **call.body))


@api.route("POST", "/v1/admin/invitations", auth="moderator", body=Why(), status=201, again="rerun")
def invite(call: Call, members: MemberAdmin) -> Link:
    """Make a link with which one person joins the club.

    It lasts two weeks. A repeat makes another, and the one whose reply was lost expires unused.
    """
    invitation, code = members.invite(call.caller.me, **call.body)
    return Link(code, f"/#/join/{code}", invitation.expires_at)


@api.route("GET", "/v1/admin/invitations", auth="moderator")
def list_invitations(call: Call, invitations: Invitations, players: PlayerDirectory) -> InvitationList:
    """List the invitations that can still be used."""
    found = invitations.open()
    return InvitationList(found, _names(players, [one.by for one in found]))


@api.route("DELETE", "/v1/admin/invitations/{invitation_id}", auth="moderator", body=Why())
def revoke_invitation(call: Call, members: MemberAdmin, invitation_id: str) -> None:
    """Revoke an invitation."""
    members.uninvite(call.caller.me, invitation_id, **call.body)


@api.route("GET", "/v1/admin/log", auth="moderator", query=LogPaging())
def list_acts(call: Call, log: ModerationLog, players: PlayerDirectory) -> LogPage:
    """Read the moderation log, newest first."""
    entries, following = log.page(**call.query)
    return LogPage(
        entries, _names(players, [who for one in entries for who in (one.by, one.player)]), following
    )


@api.route("GET", "/v1/admin/status", auth="moderator")
def get_status(call: Call, status: StatusService) -> Status:
    """See how the server is."""
    return status.status()


def _names(players: PlayerDirectory, player_ids: list[str | None] | list[str]) -> dict[str, str]:
    return {one.id: one.name for one in players.find(filter(None, player_ids)).values()}
