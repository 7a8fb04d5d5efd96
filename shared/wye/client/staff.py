"""The client's methods for staff. Each `why` goes into the moderation log."""

from collections.abc import Iterator, Sequence
from typing import Any

from wye.client import replies
from wye.client.replies import Member, View
from wye.client.requests import Requests, id_of, path_of

_Object = dict[str, Any]


class StaffRequests(Requests):
    def find_members(self, name: str | None = None, *, among: str | None = None) -> Iterator[Member]:
        """Find members by part of a name, newest first. `among` is `staff` or `banned`."""
        return self._pages(list[Member], "players", "/v1/admin/players", name=name, among=among)

    def ban(self, player: str, why: str) -> Member:
        return self._post(Member, _about(player, "ban"), why=why)

    def unban(self, player: str, why: str) -> Member:
        return self._post(Member, _about(player, "unban"), why=why)

    def silence(self, player: str, why: str, *, hours: int = 24) -> None:
        """Keep a player from writing in any chat. With 0 `hours`, they can again."""
        self._line.send("POST", _about(player, "silence"), {"why": why, "hours": hours})

    def delete_message(self, message: str, why: str) -> None:
        self._line.send("DELETE", path_of("admin", "messages", message), {"why": why})

    def rename(self, player: str, name: str, why: str) -> Member:
        return self._post(Member, _about(player, "rename"), name=name, why=why)

    def appoint(self, player: str, role: str, why: str) -> Member:
        """As an admin, make a player a `moderator` or a `member`."""
        return self._post(Member, _about(player, "role"), role=role, why=why)

    def offer_reset(self, player: str, why: str) -> replies.Link:
        """Make a link with which a member sets a new password."""
        return self._post(replies.Link, _about(player, "reset"), why=why)

    def invite(self, why: str) -> replies.Link:
        """Make a link with which one person joins."""
        return self._post(replies.Link, "/v1/admin/invitations", why=why)

    def list_invitations(self) -> list[replies.Invitation]:
        return list(self._pages(list[replies.Invitation], "invitations", "/v1/admin/invitations"))

    def revoke_invitation(self, invitation: str, why: str) -> None:
        self._line.send("DELETE", path_of("admin", "invitations", invitation), {"why": why})

    def list_reports(self) -> Iterator[replies.Report]:
        return self._pages(list[replies.Report], "reports", "/v1/admin/reports")

    def close_report(self, report: str, why: str) -> None:
        self._line.send("POST", path_of("admin", "reports", report, "close"), {"why": why})

    def rule(
        self,
        match: View | str,
        ruling: str,
        why: str,
        *,
        seat: int | None = None,
        seconds: int | None = None,
        places: Sequence[int] | None = None,
    ) -> View:
        """Rule on a match: `add_time`, `pause`, `resume`, `void` or `award`. This `why` is public."""
        path = path_of("admin", "matches", id_of(match), "rulings")
        return self._post(View, path, ruling=ruling, why=why, seat=seat, seconds=seconds, places=places)

    def get_evidence(self, player: str, *, since: int | None = None, until: int | None = None) -> _Object:
        """Compare a player's moves and times with the engine's. `/docs` describes the figures."""
        return self._get(_Object, _about(player, "evidence"), since=since, until=until)

    def ask_evidence(self, player: str, *, since: int | None = None, until: int | None = None) -> None:
        """Have the engine go over the matches of the evidence."""
        self._line.send("POST", _about(player, "evidence"), {"since": since, "until": until})

    def void_matches(self, player: str, why: str, *, since: int, until: int | None = None) -> replies.Voided:
        """Void up to 200 of a player's rated matches in a period. This `why` is public."""
        return self._post(replies.Voided, _about(player, "void"), why=why, since=since, until=until)

    def list_acts(self) -> Iterator[replies.Act]:
        """Read the moderation log, newest first."""
        return self._pages(list[replies.Act], "entries", "/v1/admin/log")

    def get_status(self) -> _Object:
        """Return how the server is. `/docs` describes the figures."""
        return self._get(_Object, "/v1/admin/status")


def _about(player: str, act: str) -> str:
    return path_of("admin", "players", player, act)
