"""Players' reports of each other. One is kept until staff close it, and then only the log tells of it."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from wye.chat.model import Said
from wye.chat.service import ChatService
from wye.core.ids import id_from
from wye.core.refusals import Conflict, Invalid, NotFound
from wye.core.services import Feature
from wye.matches.service.queries import MatchQueries
from wye.moderation.log import ModerationLog
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller, Player
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

REPORTS = RateLimit("reports", each="20/day", address="60/day")
MAX_OPEN = 5000
_KEY = "wye:{club}:reports"

Reason = Literal["cheating", "abuse", "name", "other"]


class Report(Struct, frozen=True):
    id: str
    at: int
    by: str
    player: str
    match: str | None
    reason: Reason
    text: str
    message: Annotated[Said | None, Meta(description="A copy of the chat message that it is about.")] = None


class Reports(Feature):
    def __init__(
        self,
        store: Store,
        log: ModerationLog,
        limiter: RateLimiter,
        players: PlayerDirectory,
        queries: MatchQueries,
        chat: ChatService,
    ) -> None:
        self._chat = chat
        self._store, self._log, self._limiter, self._players, self._queries = (
            store,
            log,
            limiter,
            players,
            queries,
        )

    def file(
        self, caller: Caller, player: str, match: str | None, message: str | None, reason: Reason, text: str
    ) -> None:
        """Report a player of a match, or a message's author. A repeat replaces the first report."""
        said = None
        if message:
            room, said = self._chat.find(message)
            match, accused = self._chat.room_for(caller.id, room.match, room.side).match, [said.player]
        else:
            accused = self._queries.projection(match).players if match else []
        if player == caller.id or player not in accused:
            raise Invalid(
                "bad_request", "player: Name another player, with their `match` or their `message`."
            )
        self._players.get(player)
        self._limiter.hit(REPORTS, caller.id, caller.address)
        if self._store.client.hlen(_KEY) >= MAX_OPEN:
            raise Conflict("too_many_reports", "The staff have too many reports open. Try again later.")
        report_id = id_from(f"report {caller.id} {player} {message or match}".encode())
        report = Report(report_id, self._store.now(), caller.me.id, player, match, reason, text.strip(), said)
        self._store.durably(_KEY, "HSET", _KEY, report.id, msgspec.json.encode(report))

    def page(self, staff: Player, cursor: str | None, limit: int) -> tuple[list[Report], str | None]:
        """Return open reports, oldest first. Nobody is shown those about themselves."""
        found = [one for one in self._all() if one.player != staff.id and _place(one) > (cursor or "")]
        found.sort(key=_place)
        return found[:limit], _place(found[limit - 1]) if len(found) > limit else None

    def close(self, staff: Player, report_id: str, why: str) -> None:
        stored = self._store.client.hget(_KEY, report_id)
        report = stored and msgspec.json.decode(stored, type=Report)
        if not report or report.player == staff.id:
            raise NotFound("unknown_report", "There is no such report. It may have been closed.")
        with self._log.recording(
            staff, "close_report", why, player=report.player, match=report.match, detail=report.reason
        ):
            self._store.durably(_KEY, "HDEL", _KEY, report_id)

    def erase(self, player_id: str) -> None:
        if own := [one.id for one in self._all() if player_id in (one.by, one.player)]:
            self._store.durably(_KEY, "HDEL", _KEY, *own)

    def _all(self) -> list[Report]:
        return [
            msgspec.json.decode(one, type=Report) for _, one in self._store.client.hscan_iter(_KEY, count=500)
        ]


def _place(report: Report) -> str:
    return f"{report.at:013}{report.id}"
