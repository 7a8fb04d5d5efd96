"""Rulings on matches: one at a time, or on all of a player's rated matches in a period."""

import contextlib
import itertools

from wye.core.clock import SECOND
from wye.core.refusals import Conflict, Forbidden
from wye.history.model.search import Search
from wye.history.service import HistoryService
from wye.matches.log import BrokenLog, MatchLog
from wye.matches.model import events as ev
from wye.matches.model import result
from wye.matches.model.match import Match
from wye.matches.model.view import View
from wye.matches.service.commands import MatchCommands
from wye.matches.service.queries import MatchQueries
from wye.moderation.log import Actor, ModerationLog
from wye.players.model import Player

MAX_VOIDED_AT_ONCE = 200


class Arbiter:
    def __init__(
        self,
        acts: ModerationLog,
        log: MatchLog,
        commands: MatchCommands,
        queries: MatchQueries,
        history: HistoryService,
    ) -> None:
        self._acts, self._log, self._commands, self._queries, self._history = (
            acts,
            log,
            commands,
            queries,
            history,
        )

    def rule(
        self,
        by: Actor,
        match_id: str,
        ruling: ev.Ruling,
        why: str,
        seat: int | None = None,
        seconds: int | None = None,
        places: list[int] | None = None,
    ) -> Match:
        if isinstance(by, Player) and by.id in self._log.load(match_id).players:
            raise Forbidden("own_match", "Staff cannot rule on a match that they play in.")
        # A record lasts for ever, and a name must be erasable.
        signature = by if isinstance(by, str) else f"{by.role} {by.id}"
        ms, order = (
            None if seconds is None else seconds * SECOND,
            None if places is None else result.ranked(places),
        )
        detail = f"{seconds} s for seat {seat}" if seconds else ", ".join(map(str, order or ()))
        with self._acts.recording(by, ruling, why, match=match_id, detail=detail):
            match = self._commands.rule(match_id, ev.Ruled(ruling, signature, why.strip(), seat, ms, order))
        self._queries.prepare_result(match)
        return match

    def void_period(self, by: Actor, player: str, since: int, until: int, why: str) -> tuple[list[str], int]:
        """Void a player's rated matches, running ones included. Returns their ids, and how many are left."""
        if isinstance(by, Player) and by.id == player:
            raise Forbidden("own_match", "Staff cannot rule on a match that they play in.")
        found, voided = rated_matches(self._history, player, since, until), []
        allowed = (
            one for one in found if isinstance(by, str) or all(seat.player != by.id for seat in one.seats)
        )
        for view in itertools.islice(allowed, MAX_VOIDED_AT_ONCE):
            with contextlib.suppress(Conflict, BrokenLog):  # It is counted among those that are left.
                voided.append(self.rule(by, view.id, "void", why).id)
        return voided, len(found) - len(voided)


def rated_matches(history: HistoryService, player: str, since: int, until: int) -> list[View]:
    """Return a player's rated matches that were created in a period, private ones included, newest first."""
    views = history.find_all(Search(player=player, viewer=player, since=since, until=until, rated=True))
    return [view for view in views if view.status != "waiting"]
