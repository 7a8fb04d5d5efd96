"""Audit and rebuild. Both go through the matches one at a time, while play goes on."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from wye.core.services import Feature, Finding, Services
from wye.matches.hooks import FeedConsumer, MatchObserver
from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model.match import Step
from wye.matches.service.feed import FeedService
from wye.matches.service.upkeep import MatchUpkeep
from wye.records.referee import Referee, Timed, Unsound

Progress = Callable[[Iterable[str]], Iterable[str]]
"""Passes the ids of matches through, to show how far the work has come."""


class UpkeepService:
    def __init__(self, log: MatchLog, matches: MatchUpkeep, feed: FeedService, services: Services) -> None:
        self._log, self._matches, self._feed, self._services = log, matches, feed, services

    def count_matches(self) -> int:
        return sum(1 for _ in self._log.match_ids())

    def audit(self, progress: Progress = iter) -> Iterator[Finding]:
        """Report each broken log, and all that differs from the logs. It changes nothing."""
        for match_id in progress(self._log.match_ids()):
            yield from (Finding(f"match {match_id}", fault) for fault in self._audit_match(match_id))
        for feature in self._services.all(Feature):
            yield from feature.audit()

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
                for observer in self._services.all(MatchObserver):
                    observer.rebuild_match(match)
            except (BrokenLog, UnknownMatch) as error:
                broken.add(match_id)
                yield Finding(f"match {match_id}", f"left as it is, since {error}")
                continue
            self._matches.rebuild_match(match)
            unfinished += [
                (match.at, match_id, name) for name, one in consumers.items() if one.is_behind(match)
            ]
        # In the order of time, since a rating depends on the ones before it.
        for _, match_id, name in sorted(unfinished):
            consumers[name].consume(self._log.history(match_id)[-1].after)
        if not unreadable:
            self._feed.finish_rebuild(broken)

    def _audit_match(self, match_id: str) -> list[str]:
        try:
            steps = self._log.history(match_id)
        except BrokenLog as error:
            return [f"broken at event {error.version}: {error.cause}"]
        except UnknownMatch:
            return ["its log has no events"]
        match = steps[-1].after
        if match.id != match_id:
            return [f"its log is that of match {match.id}"]
        if fault := _judge(steps):
            return [f"broken at {fault}"]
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


def _judge(steps: Sequence[Step]) -> str | None:
    """Run the checks of `wye verify` on a log. They also catch one that was rewritten with all its hashes."""
    log = [Timed(step.after.at, step.event) for step in steps]
    created = steps[0].event
    assert isinstance(created, ev.Created)
    referee = Referee([Timed(log[0].at, replace(created, secret=None)), *log[1:]], created.secret)
    try:
        referee.follow()
    except Unsound as error:
        return str(error)
    if not referee.knows_secret:
        return "event 1: the stored secret is not the one that it commits to"
    return f"event {len(steps) + 1}: the last command is incomplete" if referee.mid_command else None
