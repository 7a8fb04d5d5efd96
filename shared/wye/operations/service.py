"""Audit and rebuild. Both go through the matches one at a time, while play goes on."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from wye.core.batches import batches
from wye.core.services import Feature, Finding, Services
from wye.matches.hooks import FeedConsumer, MatchObserver
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model.match import Match, Step
from wye.matches.service.feed import FeedService
from wye.matches.service.upkeep import MatchUpkeep
from wye.operations.soundness import examine

Progress = Callable[[Iterable[str]], Iterable[str]]
"""Passes the ids of matches through, to show how far the work has come."""
Part = int | list[str]
"""A share of an audit: one feature's own checks, by its place in the wiring, or some matches."""
Runner = Callable[[Iterable[Part]], Iterable[list[Finding]]]

_MATCHES_IN_A_PART = 20


class UpkeepService:
    def __init__(self, log: MatchLog, matches: MatchUpkeep, feed: FeedService, services: Services) -> None:
        self._log, self._matches, self._feed, self._services = log, matches, feed, services

    def count_matches(self) -> int:
        return sum(1 for _ in self._log.match_ids())

    def audit(self, progress: Progress = iter, run: Runner | None = None) -> Iterator[Finding]:
        """Report each broken log, and all that differs from the logs. It changes nothing.

        `run` can share the parts of the work out among other processes, which pass them to `audit_part`.
        """
        features = range(len(self._services.all(Feature)))
        parts: Iterable[Part] = itertools.chain(
            features, batches(progress(self._log.match_ids()), _MATCHES_IN_A_PART)
        )
        for findings in run(parts) if run else map(self.audit_part, parts):
            yield from findings

    def audit_part(self, part: Part) -> list[Finding]:
        if isinstance(part, int):
            findings = self._services.all(Feature)[part].audit()
            return [one for one in findings if not self._matches.is_set_aside(one.match_id)]
        return [
            Finding(f"match {match_id}", fault) for match_id in part for fault in self._audit_match(match_id)
        ]

    def rebuild(self, progress: Progress = iter) -> Iterator[Finding]:
        """Derive every projection again, in place so that no reader finds one gone. Yields what is broken."""
        unreadable = [finding for feature in self._services.all(Feature) for finding in feature.rebuild()]
        yield from unreadable
        # A consumer would add to a stream that it cannot read, which would only hide the damage.
        consumers = {} if unreadable else self._feed.consumers
        broken: set[str] = set()
        unfinished: list[tuple[int, str, str]] = []
        for match_id in progress(self._log.match_ids()):
            try:
                match = self._log.history(match_id)[-1].after
            except UNAVAILABLE as error:
                broken.add(match_id)
                yield Finding(f"match {match_id}", f"left as it is, since {error}")
                continue
            self._project_again(match)
            unfinished += [
                (match.at, match_id, name) for name, one in consumers.items() if one.is_behind(match)
            ]
        # In the order of time, since a rating depends on the ones before it.
        for _, match_id, name in sorted(unfinished):
            consumers[name].consume(match := self._log.history(match_id)[-1].after)
            self._project_again(match)
        if not unreadable:
            self._feed.finish_rebuild(broken)

    def rebuild_one(self, match: Match) -> None:
        """Derive one match's projections again, and do the work that follows from it."""
        self._project_again(match)
        for consumer in self._feed.consumers.values():
            consumer.consume(match)

    def _project_again(self, match: Match) -> None:
        for observer in self._services.all(MatchObserver):
            observer.rebuild_match(match)
        self._matches.rebuild_match(match)

    def _audit_match(self, match_id: str) -> list[str]:
        if isinstance(steps := examine(self._log, match_id), str):
            return [steps] if self._log.exists(match_id) else []  # An import can be deleted meanwhile.
        match = steps[-1].after
        # Projections may differ while a worker has yet to see a command, or if another one comes meanwhile.
        if not self._differences(steps) or self._matches.is_unprojected(match_id):
            return []
        faults = self._differences(steps)
        return faults if self._log.ends_with(match_id, match.version, match.head) else []

    def _differences(self, steps: Sequence[Step]) -> list[str]:
        faults, match = list(self._matches.differences(steps)), steps[-1].after
        for observer in self._services.all(MatchObserver):
            found = list(observer.audit_match(match))
            if found and not (isinstance(observer, FeedConsumer) and self._feed.holds(observer, match.id)):
                faults += found
        return faults
