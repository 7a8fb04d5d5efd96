"""Projecting commands, and enforcing deadlines."""

from wye.core.batches import batches
from wye.matches.service.deadlines import Deadlines
from wye.matches.service.projector import OutboxEntry, Projector
from wye_worker.jobs import OVERDUE_MS, SWEEP_SECONDS, Send, loop, partition_groups, partitions, task
from wye_worker.tasks.engines import think

_BLOCK_MS = 1000
_GATHER_SECONDS = 0.003
"""A batch costs as much as several of its entries, so under load they are left to gather for this long."""
_REFRESH_SECONDS = 0.5
_DEADLINES_IN_A_TASK = 50


@loop("project", _GATHER_SECONDS, each=partition_groups, blocks=True)
def read_outbox(projector: Projector, send: Send, group: list[int]) -> None:
    """Project new entries here and now, since a trip through the broker costs more than that."""
    if entries := projector.take(group, _BLOCK_MS):
        project.function(projector, send, entries)


@loop("project", _REFRESH_SECONDS, each=partition_groups)
def refresh_views(projector: Projector, send: Send, group: list[int]) -> None:
    projector.refresh_views(group)


@loop("tend", SWEEP_SECONDS, each=partitions)
def sweep_outbox(projector: Projector, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    if entries := projector.take_overdue(partition, overdue_ms):
        send(project, entries)


@task("project")
def project(projector: Projector, send: Send, entries: list[OutboxEntry]) -> None:
    for _ in range(projector.project(entries)):
        send(think)


@loop("tend", SWEEP_SECONDS, each=partitions)
def sweep_schedule(deadlines: Deadlines, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    """Enforce the first deadlines here and now, so that a flag does not wait behind the feed's tasks."""
    due = deadlines.claim_due(partition, overdue_ms)
    for some in batches(due[_DEADLINES_IN_A_TASK:], _DEADLINES_IN_A_TASK):
        send(enforce_deadlines, some)
    deadlines.enforce(due[:_DEADLINES_IN_A_TASK])
    deadlines.queue_late_ai_turns(partition, overdue_ms)


@task("tend")
def enforce_deadlines(deadlines: Deadlines, send: Send, match_ids: list[str]) -> None:
    deadlines.enforce(match_ids)
