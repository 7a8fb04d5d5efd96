"""Carrying out any command: fold the log, decide, and append at the version that was read."""

import secrets
from collections.abc import Callable

from wye.core.refusals import Conflict, Refusal
from wye.matches.log import MatchLog
from wye.matches.model import events as ev
from wye.matches.model import lifecycle, timing
from wye.matches.model.match import Match, Step, walk
from wye.matches.model.view import Projection
from wye.matches.service.queries import MatchQueries
from wye.matches.store import announcements
from wye.matches.store.heartbeat import Heartbeat, Moment
from wye.storage.store import Store

Decide = Callable[[Match], list[ev.Event]]

_ATTEMPTS = 20


class Executor:
    def __init__(self, store: Store, log: MatchLog, queries: MatchQueries) -> None:
        self._store, self._log, self._queries, self._heartbeat = store, log, queries, Heartbeat(store)

    def create(
        self, match_id: str, decide: Callable[[str], list[ev.Event]], request: str | None = None
    ) -> Match:
        """Begin a log with what `decide` makes of a new secret. If the match exists already, return that."""
        steps = walk(
            None, decide(secrets.token_hex(32)), self._store.now(self._store.match_key(match_id, "log"))
        )
        return steps[-1].after if self._log.append(steps, request) else self._log.load(match_id)

    def command(self, match_id: str, decide: Decide, request: str | None = None) -> Projection:
        """Carry out a player's command, and only once for each `request` id. Returns the new views."""
        match, announced = self._execute(match_id, decide, self._heartbeat.cached_now, request)
        return announced or self._queries.project(match)

    def intervene(self, match_id: str, decide: Decide) -> Match:
        """Carry out the command of an AI or an operator, before which no flag falls."""
        return self._execute(match_id, decide, self._heartbeat.fresh_now, may_flag=False)[0]

    def pass_time(self, match_id: str) -> Match:
        """Append whatever time alone has brought about."""
        return self._execute(match_id, None, self._heartbeat.last_beat)[0]

    def _execute(
        self,
        match_id: str,
        decide: Decide | None,
        tell_time: Callable[[int], Moment],
        request: str | None = None,
        *,
        may_flag: bool = True,
    ) -> tuple[Match, Projection | None]:
        """Return the match after the command, with its views if they were made to announce it."""
        # The first attempt saves a read by using what is recalled, which only a successful append confirms.
        recalled = self._log.recall(match_id)
        for _ in range(_ATTEMPTS):
            match, is_unconfirmed, recalled = recalled or self._log.load(match_id), recalled is not None, None
            if request and not is_unconfirmed and self._log.carried_out(match_id, request):
                return self._log.load(match_id), None
            moment = tell_time(self._store.partition_of(match_id))
            now = max(moment.now, match.at)
            due = timing.due_events(match, now, moment.outages)
            steps = walk(match, [event for event in due if may_flag or isinstance(event, ev.Credited)], now)
            # A credit alone can wait for the next event, or a player could add one with every request.
            only_credits = all(isinstance(step.event, ev.Credited) for step in steps)
            try:
                decided = decide(_last(steps, match)) if decide else []
            except Refusal:
                # A move that came too late is refused, and the flag that it found still falls.
                if is_unconfirmed or not (only_credits or self._log.append(steps)):
                    continue
                raise
            steps += walk(_last(steps, match), decided, now)
            if not steps or (decide and not decided and only_credits):
                if is_unconfirmed:
                    continue  # There may be something to do after all, in the match as it is now.
                self._queries.prepare_result(match)
                return match, None
            # A change of seats or status is left to the projector, which first updates lists and ratings.
            announces = self._log.can_announce and not lifecycle.changes_seats_or_status(steps)
            views = self._queries.project(steps[-1].after) if announces else None
            if self._log.append(steps, request, announcements.encode(views, steps) if views else b""):
                self._queries.prepare_result(steps[-1].after)
                return steps[-1].after, views
        raise Conflict("busy", "Too many commands reached this match at once. Send yours again.")


def _last(steps: list[Step], match: Match) -> Match:
    return steps[-1].after if steps else match
