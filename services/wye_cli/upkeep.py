"""Going through every match in the store, for `wye audit`, `rebuild` and `restore`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import click
from msgspec.structs import replace
from tqdm import tqdm

from wye.domain import events as ev
from wye.domain.match import Step
from wye.domain.refusals import NotFound
from wye.records.referee import Referee, Timed, Unsound
from wye.store import audit
from wye.store.audit import Finding
from wye.store.backend import Backend
from wye.store.log import BrokenLog
from wye_worker import projector

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """A bar on standard error. In a log file it moves only twice a minute."""
    return tqdm(items, doing, total, unit=" matches", mininterval=0.1 if sys.stderr.isatty() else 30)


def count_matches(backend: Backend) -> int:
    return sum(1 for _ in backend.log.match_ids())


def check(backend: Backend, total: int | None = None) -> Iterator[Finding]:
    for match_id in progress(backend.log.match_ids(), "Auditing", total):
        yield from audit.check_match(backend, match_id, _judge)
    yield from audit.check_rest(backend)


def rebuild(backend: Backend, total: int | None = None) -> Iterator[Finding]:
    """Each projection is replaced where it lies, so readers never find one gone. Yields the broken logs."""
    yield from (unreadable := list(audit.mend_ledgers(backend, repair=True)))
    unrated: list[tuple[int, str]] = []
    for match_id in progress(backend.log.match_ids(), "Rebuilding", total):
        try:
            match = backend.log.history(match_id)[-1].after
            backend.log.reschedule(match_id, match)
            projector.file_in_lists(backend, [match])
        except (BrokenLog, NotFound) as error:
            yield Finding(f"match {match_id}", f"left as it is, since {error}")
            continue
        if not unreadable and backend.ratings.fault_in(match):
            unrated.append((match.at, match_id))
        audit.forget_view(backend, match_id)
        # The view of a match that is over is made when somebody asks, which keeps the store small.
        if match.ending is None:
            backend.views.publish([(match, [])])
    # A rating depends on the ones before it.
    for _, match_id in sorted(unrated):
        backend.ratings.settle(backend.log.history(match_id)[-1].after)
        audit.forget_view(backend, match_id)
    for stray in audit.strays(backend):
        audit.remove(backend, stray)


def report(findings: Iterable[Finding]) -> int:
    """Print each as it comes, and give their number."""
    found = 0
    for finding in findings:
        with tqdm.external_write_mode():
            click.echo(f"{finding.subject}: {finding.fault}.")
        found += 1
    return found


def counted(count: int, one: str = "match", many: str = "matches") -> str:
    return f"{count:,} {one if count == 1 else many}"


def _judge(steps: Sequence[Step]) -> str | None:
    """The checks of `wye verify`. They also catch a log that was rewritten with all its hashes."""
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
