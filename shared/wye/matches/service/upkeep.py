"""The matches' own part in audit and rebuild: their stored views and their schedule."""

import itertools
from collections.abc import Iterator, Sequence

from wye.core.services import Feature, Finding
from wye.matches.model.match import Match, Step
from wye.matches.service.projector import Projector
from wye.matches.service.queries import MatchQueries
from wye.matches.store import keys, snapshots
from wye.matches.store.aside import AsideLogs
from wye.matches.store.outbox import Outbox
from wye.matches.store.schedule import Schedule
from wye.matches.store.stored_log import StoredMatchLog
from wye.matches.store.views import ViewStore
from wye.storage.store import MATCH_KEY, Store

_DISPOSABLE = (
    keys.OUTBOX,
    f"{keys.FEED}.*",
    keys.DEADLINES,
    keys.PENDING_AI_MOVES,
    keys.HEARTBEAT,
    keys.STALE,
    "(view|snapshot):.*",
)


class MatchUpkeep(Feature):
    disposable_keys = tuple(MATCH_KEY + name for name in _DISPOSABLE)

    def __init__(
        self, store: Store, views: ViewStore, log: StoredMatchLog, queries: MatchQueries, projector: Projector
    ) -> None:
        self._outbox, self._schedule, self._views = Outbox(store), Schedule(store), views
        self._aside = AsideLogs(store)
        self._log, self._queries, self._projector = log, queries, projector

    def is_set_aside(self, match_id: str) -> bool:
        return self._aside.holds(match_id)

    def is_unprojected(self, match_id: str) -> bool:
        return self._outbox.holds(match_id)

    def differences(self, steps: Sequence[Step]) -> Iterator[str]:
        """Say how a match's view, snapshot and schedule differ from its log. The first two may be behind."""
        match = steps[-1].after
        _, stored, _, is_damaged = self._views.read([match.id])[0]
        if is_damaged:
            yield "its stored view is damaged"
        elif stored and (version := stored.public.version) not in range(1, len(steps) + 1):
            yield f"its stored view has {version} events, but the log has only {len(steps)}"
        elif (
            stored and not stored.awaits_rating and stored != self._queries.project(steps[version - 1].after)
        ):
            yield "its stored view differs from the log"
        kept = self._log.snapshot(match.id)
        if kept and any(
            step.after.head == kept.head and snapshots.differ(step.after, kept) for step in steps
        ):
            yield "its snapshot differs from the log"
        yield from self._schedule.differences(match)

    def rebuild_match(self, match: Match) -> None:
        self._schedule.set(match.id, match)
        self._views.delete(match.id)
        # The view of a match that is over is made when somebody asks, which keeps the store small.
        if match.ending is None:
            self._projector.publish([(match, [])])

    def audit(self) -> Iterator[Finding]:
        scheduled = ((key, member.decode(errors="replace")) for key, member in self._schedule.entries())
        for key, match_id in itertools.chain(scheduled, self._views.entries()):
            if not self._log.exists(match_id):
                yield Finding(f"match {match_id}", f"no log accounts for its entry in {key}")

    def rebuild(self) -> list[Finding]:
        for key, member in self._schedule.entries():
            if not self._log.exists(member.decode(errors="replace")):
                self._schedule.remove(key, member)
        for _, match_id in self._views.entries():
            if not self._log.exists(match_id):
                self._views.delete(match_id)
        return []
