"""Sharing an audit out among processes, each with connections of its own."""

import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, as_completed, wait
from functools import cache

from wye import wiring
from wye.core.services import Finding
from wye.core.settings import Settings
from wye.operations.service import Part, UpkeepService


def audit_in_processes(settings: Settings, jobs: int, parts: Iterable[Part]) -> Iterator[list[Finding]]:
    """Yield each part's findings as they come. Only a few parts are handed out at a time."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_DFL)) as pool:
        running: set[Future[list[Finding]]] = set()
        for part in parts:
            running.add(pool.submit(_audit, settings, part))
            if len(running) >= 4 * jobs:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        yield from (future.result() for future in as_completed(running))


def _audit(settings: Settings, part: Part) -> list[Finding]:
    return _upkeep(settings).audit_part(part)


@cache
def _upkeep(settings: Settings) -> UpkeepService:
    return wiring.connect(settings)[UpkeepService]
