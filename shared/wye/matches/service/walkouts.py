"""Telling a player that an opponent has left, and letting them claim the match."""

import math
from typing import Annotated

from msgspec import Meta, Struct

from wye.core.clock import SECOND
from wye.core.refusals import Conflict
from wye.matches.log import MatchLog
from wye.matches.model import events as ev
from wye.matches.model import lifecycle, play, timing
from wye.matches.model.match import Match
from wye.matches.model.view import View
from wye.matches.service.executor import Executor
from wye.matches.service.queries import MatchQueries
from wye.matches.store.heartbeat import Heartbeat
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.players.online import ONLINE_MS, Online
from wye.storage.store import Store

CLAIM_MS = 90 * SECOND


class Absence(Struct, frozen=True):
    seat: int
    since: int
    claim_at: Annotated[int | None, Meta(description="When you can claim. Null where you cannot.")]


class Walkouts:
    def __init__(
        self,
        store: Store,
        log: MatchLog,
        executor: Executor,
        queries: MatchQueries,
        players: PlayerDirectory,
        online: Online,
    ) -> None:
        self._store, self._heartbeat, self._log, self._executor = store, Heartbeat(store), log, executor
        self._queries, self._players, self._online = queries, players, online

    def absences(self, player_id: str, match_id: str) -> list[Absence]:
        """Return the opponents who have left a timed match. Only its players may ask."""
        return self._absences(self._log.load(match_id), player_id)[0]

    def claim(self, caller: Caller, match_id: str) -> View:
        def decide(match: Match) -> list[ev.Event]:
            play.require_playing(match, play.require_seat(match, caller.me.id))
            absences, now = self._absences(match, caller.me.id)
            if not (due := next((one.claim_at for one in absences if one.claim_at), None)):
                raise Conflict("not_claimable", "Nobody who has left is keeping this match waiting.")
            if now < due:
                raise Conflict(
                    "not_claimable", f"They have {math.ceil((due - now) / SECOND)} s to come back."
                )
            return timing.walkout(match, now)

        return self._queries.reply_to(caller.me, self._executor.command(match_id, decide, caller.request_id))

    def _absences(self, match: Match, player_id: str) -> tuple[list[Absence], int]:
        own, moment = (
            play.require_seat(match, player_id),
            self._heartbeat.fresh_now(self._store.partition_of(match.id)),
        )
        if match.status != "playing" or not lifecycle.has_live_clock(match):
            return [], moment.now
        others = {
            seat: player for seat in match.still_in if seat != own and (player := match.seats[seat].player)
        }
        # Nobody could show that they were here while a part of the service was down.
        known_since = max(
            match.started_at or 0, self._online.tracked_since(), *(end for _, end in moment.outages)
        )
        bots = {one.id for one in self._players.find(match.players).values() if one.bot}
        absences = []
        for (seat, player), seen in zip(
            others.items(), self._online.last_seen(list(others.values())), strict=True
        ):
            since = max(seen, known_since)
            may_claim = seat == timing.claimable_seat(match) and bots.isdisjoint((player, player_id))
            if moment.now - since > ONLINE_MS:
                due = max(since, timing.waiting_since(match)) + CLAIM_MS
                absences.append(Absence(seat, since, due if may_claim else None))
        return absences, moment.now
