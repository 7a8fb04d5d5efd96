"""Carrying out a command: fold the log, decide, and append at the version that was read."""

import secrets
from collections.abc import Callable

from wye.domain import events as ev
from wye.domain import play, timing
from wye.domain.ids import id_from
from wye.domain.match import Match, Step, walk
from wye.domain.refusals import Conflict, Refusal
from wye.store.log import Log
from wye.store.pulse import Moment, Pulse
from wye.store.store import Store

Decide = Callable[[Match], list[ev.Event]]

_ATTEMPTS = 20


def new_id() -> str:
    return id_from(secrets.token_bytes(16))


class Matches:
    def __init__(self, store: Store, log: Log, pulse: Pulse) -> None:
        self._store, self._log, self._pulse = store, log, pulse

    def create(self, match_id: str, decide: Callable[[str], list[ev.Event]]) -> Match:
        """`decide` is given the new secret. If the match exists already, it stands."""
        steps = walk(None, decide(secrets.token_hex(32)), self._store.now(self._log.key(match_id)))
        return steps[-1].after if self._log.append(steps) else self._log.load(match_id)

    def command(self, match_id: str, decide: Decide, request: str | None = None) -> Match:
        """A player's command. One with a `request` id is carried out once, however often it comes."""
        return self._execute(match_id, decide, self._pulse.serving, request)

    def intervene(self, match_id: str, decide: Decide) -> Match:
        """A command of an AI or an operator."""
        return self._execute(match_id, decide, self._pulse.observing, may_flag=False)

    def settle(self, match_id: str) -> Match:
        """Append whatever time alone has brought about."""
        return self._execute(match_id, lambda _: [], self._pulse.last_beat)

    def act(self, match_id: str, player: str, ply: int, action: str, nonce: str | None) -> Match:
        """A repeat of an action that was accepted is accepted again, and adds nothing."""
        try:
            return self.command(match_id, lambda match: play.act(match, player, ply, action, nonce))
        except play.WrongPly:
            match = self._log.load(match_id)
            sent = (ply, match.seat_of(player), action)
            for event in self._log.events(match_id):
                if isinstance(event, ev.Acted) and (event.ply, event.seat, event.action) == sent:
                    return match
            raise

    def _execute(
        self,
        match_id: str,
        decide: Decide,
        tell_time: Callable[[int], Moment],
        request: str | None = None,
        *,
        may_flag: bool = True,
    ) -> Match:
        # The cached match saves a read. It is trusted only as far as the append's check confirms it.
        cached = self._log.cached(match_id)
        for _ in range(_ATTEMPTS):
            match = cached or self._log.load(match_id)
            stale, cached = cached is not None, None
            if request and not stale and self._log.carried_out(match_id, request):
                return self._log.load(match_id)
            moment = tell_time(self._store.partition_of(match_id))
            now = max(moment.now, match.at)
            due = timing.settle(match, now, moment.outages)
            steps = walk(match, [event for event in due if may_flag or isinstance(event, ev.Credited)], now)
            try:
                steps += walk(_last(steps, match), decide(_last(steps, match)), now)
            except Refusal:
                # A move that came too late is refused, and the flag that it found still falls.
                if stale or (steps and not self._log.append(steps)):
                    continue
                raise
            if self._log.append(steps, request) if steps else not stale:
                return _last(steps, match)
        raise Conflict("busy", "Too many commands reached this match at once. Send yours again.")


def _last(steps: list[Step], match: Match) -> Match:
    return steps[-1].after if steps else match
