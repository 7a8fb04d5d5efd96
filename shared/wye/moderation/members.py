"""Looking after members. Staff can act only on those below them, and an operator on anybody."""

import heapq
import itertools

from wye.chat.service import ChatService
from wye.core.ids import is_id
from wye.core.refusals import Forbidden
from wye.moderation.log import Act, Actor, ModerationLog
from wye.notifications.service import AlertService
from wye.players import names
from wye.players.directory import PlayerDirectory
from wye.players.invitations import Invitation, Invitations
from wye.players.model import ROLES, Player, Role
from wye.players.service import AccountService

_MAX_SCANNED = 100_000


class MemberAdmin:
    def __init__(
        self,
        log: ModerationLog,
        players: PlayerDirectory,
        accounts: AccountService,
        invitations: Invitations,
        chat: ChatService,
        alerts: AlertService,
    ) -> None:
        self._chat, self._alerts = chat, alerts
        self._log, self._players, self._accounts, self._invitations = log, players, accounts, invitations

    def find(
        self, text: str, among: str | None, cursor: str | None, limit: int
    ) -> tuple[list[Player], str | None]:
        """Return a page of the players whose name holds a text, newest first. `among` is `staff` or `banned`.

        On a very large server not everybody is looked at, but a whole name or an id is always found.
        """
        text, wanted = text.strip(), names.folded(text.strip())
        exact = self._players.find_by_name(text) or self._players.find([text] if is_id(text) else []).get(
            text
        )
        scanned = itertools.islice(self._players.everybody(), _MAX_SCANNED)
        fitting = {*(one for one in scanned if wanted in names.folded(one.name)), *filter(None, [exact])}
        kept = (one for one in fitting if not among or (one.rank if among == "staff" else one.banned))
        page = heapq.nlargest(
            limit + 1, (one for one in kept if not cursor or _place(one) < cursor), key=_place
        )
        return page[:limit], _place(page[limit - 1]) if len(page) > limit else None

    def set_banned(self, by: Actor, player_id: str, banned: bool, why: str) -> None:
        self._below(by, player_id)
        with self._log.recording(by, "ban" if banned else "unban", why, player=player_id):
            self._accounts.set_banned(player_id, banned)

    def silence(self, by: Actor, player_id: str, hours: int, why: str) -> None:
        self._below(by, player_id)
        act: Act = "silence" if hours else "unsilence"
        with self._log.recording(by, act, why, player=player_id, detail=f"{hours} h" if hours else ""):
            self._chat.silence(player_id, hours)

    def delete_message(self, by: Player, message_id: str, why: str) -> None:
        """Delete a message. The log does not quote it, since nothing there can be erased."""
        room, said = self._chat.find(message_id)
        if said.player != by.id and self._players.find([said.player]):
            self._below(by, said.player)
        with self._log.recording(by, "delete_message", why, player=said.player, match=room.match):
            self._chat.delete(room, said)

    def rename(self, by: Actor, player_id: str, name: str, why: str) -> None:
        player = self._below(by, player_id)
        with self._log.recording(by, "rename", why, player=player_id):
            self._accounts.rename(player, name)

    def appoint(self, by: Actor, player_id: str, role: Role, why: str) -> None:
        player = self._below(by, player_id)
        if isinstance(by, Player) and ROLES.index(role) >= by.rank:
            raise Forbidden("outranked", "Only the operator can make an admin, with `wye player promote`.")
        with self._log.recording(by, "appoint", why, player=player_id, detail=role):
            self._accounts.set_role(player, role)

    def offer_reset(self, by: Actor, player_id: str, why: str) -> tuple[str, int]:
        """Return the code of a link that sets a password once, and when it expires."""
        player = self._below(by, player_id)
        with self._log.recording(by, "reset_password", why, player=player_id):
            self._alerts.forget_email(player_id)  # It may be that of whoever took the account.
            return self._accounts.offer_reset(player)

    def reset_password(self, operator: str, player_id: str, why: str) -> str:
        with self._log.recording(operator, "reset_password", why, player=player_id):
            self._alerts.forget_email(player_id)
            return self._accounts.reset_password(self._players.get(player_id))

    def invite(self, by: Actor, why: str) -> tuple[Invitation, str]:
        with self._log.recording(by, "invite", why):
            return self._invitations.issue(by.id if isinstance(by, Player) else None, why.strip())

    def uninvite(self, by: Actor, invitation_id: str, why: str) -> None:
        with self._log.recording(by, "uninvite", why):
            self._invitations.revoke(invitation_id)

    def _below(self, by: Actor, player_id: str) -> Player:
        player = self._players.get(player_id)
        if isinstance(by, Player) and player.rank >= by.rank:
            raise Forbidden("outranked", "Staff can act only on those of a lower rank than their own.")
        return player


def _place(player: Player) -> str:
    return f"{player.created_at:013}{player.id}"
