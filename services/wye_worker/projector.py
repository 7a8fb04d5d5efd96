"""Turns outbox entries into projections: replay, file, publish, and wake the AI."""

import logging
import time
from collections.abc import Sequence

from wye.domain import events as ev
from wye.domain.match import Match, Step
from wye.store.backend import Backend
from wye.store.outbox import Notice
from wye_worker import thinker
from wye_worker.queues import Send

_BLOCK_MS = 1000
_PACE_SECONDS = 0.003
"""A batch costs as much as several of its entries, so under load they are left to gather for this long."""

logger = logging.getLogger(__name__)


def relay(backend: Backend, send: Send, group: list[int]) -> None:
    """Project a batch of new entries here and now, since a trip through the broker costs more than that."""
    if notices := backend.outbox.take(group, _BLOCK_MS):
        project(backend, send, notices)
        time.sleep(_PACE_SECONDS)


def project(backend: Backend, send: Send, entries: Sequence[Sequence[object]]) -> None:
    """After a crash, the sweeper asks again for entries that are unfinished and AI moves that are owed."""
    notices = [Notice(*entry) for entry in entries]  # type: ignore[arg-type]
    changes = _catch_up(backend, list(dict.fromkeys(notice.match for notice in notices)))
    relisted = {notice.match for notice in notices if notice.relist}
    file_in_lists(backend, [match for match, _ in changes if match.id in relisted])
    for match, steps in changes:
        if match.id in relisted:
            backend.ratings.settle(match)
            _leave_queues(backend, match, steps)
    backend.views.publish(changes)
    backend.outbox.finish(notices)
    now = backend.pulse.estimate()
    for match, _ in changes:
        backend.timings.observe("projection", (now - match.at) / 1000)
        if match.ai_to_act:
            thinker.wake(backend, send, match)


def _catch_up(backend: Backend, match_ids: list[str]) -> list[tuple[Match, list[Step]]]:
    changes = []
    for result in backend.log.catch_up_all(match_ids):
        if isinstance(result, Exception):
            logger.error("a match cannot be projected: %s", result)
        else:
            changes.append(result)
    return changes


def file_in_lists(backend: Backend, matches: list[Match]) -> None:
    # Lists are in other slots than logs, so a slow worker could file an old state over a newer one.
    while matches:
        backend.lists.file(matches)
        moved = [one.id for one in matches if not backend.log.ends_with(one.id, one.version, one.head)]
        matches = [backend.log.history(match_id)[-1].after for match_id in moved]


def _leave_queues(backend: Backend, match: Match, steps: list[Step]) -> None:
    """A person whose clock has started at a table must not be paired into a second match as well."""
    began = next((step.after.at for step in steps if isinstance(step.event, ev.Started)), None)
    if (
        began
        and match.status == "playing"
        and match.setup.creator
        and match.setup.clock
        and match.setup.clock.initial
    ):
        for player in match.players:
            backend.lobby.cancel_where(
                player, lambda ticket: ticket.needs_presence and not ticket.bot and ticket.created_at <= began
            )
