"""Keeps a bot in a tournament: joins it, checks in, and notices when its part is over."""

import logging

from wye.client.bot_state import BotState
from wye.client.client import Client
from wye.client.replies import Tournament

_LOOK_SECONDS = 2
_SECONDS_FOR_A_PLAYER = 0.01
"""In a large field each bot looks less often, so that together they ask a hundred times a second at most."""

log = logging.getLogger("wye.bot")


class Entry:
    def __init__(self, client: Client, state: BotState, tournament: str) -> None:
        self._client, self._state, self._id = client, state, tournament
        self.outcome: str | None = None
        """How the tournament went for the bot, once it has no more matches there."""

    def join(self) -> None:
        """Join the tournament, which raises `Refused` if that cannot be, and follow it in a thread."""
        tournament = self._client.join_tournament(self._id)
        log.info("Joined the tournament %s, which is %s.", tournament.name, tournament.status)
        self._state.start(self._follow)

    def _follow(self) -> None:
        while self._state.open and not self.outcome:
            with self._state.surviving():
                tournament = self._client.get_tournament(self._id, top=0, recent=1)
                if tournament.checking_in and tournament.you and not tournament.you.checked_in:
                    self._client.check_in(tournament)
                    log.info("Checked in.")
                self.outcome = _outcome(tournament)
                if not self.outcome:
                    self._state.rest(max(_LOOK_SECONDS, _SECONDS_FOR_A_PLAYER * tournament.players))


def _outcome(tournament: Tournament) -> str | None:
    you = tournament.you
    if tournament.status == "cancelled":
        return tournament.cancel_detail
    if you is None:
        return "The bot is no longer in the tournament."
    standing = f"rank {you.rank} of {tournament.players}, with a score of {you.points:g}"
    if tournament.over:
        return f"The tournament is over: {standing}. Its head is {tournament.head}."
    if you.status != "active" and not you.match:
        return f"The bot is out of the tournament ({you.status}): {standing}."
    return None
