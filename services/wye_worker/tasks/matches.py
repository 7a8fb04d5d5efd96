"""Projecting commands, playing the AI's seats, and enforcing deadlines."""

from collections.abc import Iterable

from wye.matches.service.ai_seats import AiSeats, AiTurn
from wye.matches.service.deadlines import Deadlines
from wye.matches.service.projector import OutboxEntry, Projector
from wye.storage.broker import LOW_PRIORITY
from wye_worker.jobs import OVERDUE_MS, SWEEP_SECONDS, Send, loop, partition_groups, partitions, task

_BLOCK_MS = 1000
_GATHER_SECONDS = 0.003
"""A batch costs as much as several of its entries, so under load they are left to gather for this long."""
_DEADLINES_IN_A_TASK = 50


@loop("project", _GATHER_SECONDS, each=partition_groups, blocks=True)
def read_outbox(projector: Projector, send: Send, group: list[int]) -> None:
    """Project new entries here and now, since a trip through the broker costs more than that."""
    if entries := projector.take(group, _BLOCK_MS):
        _send_turns(send, projector.project(entries))


@loop("tend", SWEEP_SECONDS, each=partitions)
def sweep_outbox(projector: Projector, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    if entries := projector.take_overdue(partition, overdue_ms):
        send(project, entries)


@task("project")
def project(projector: Projector, send: Send, entries: list[OutboxEntry]) -> None:
    _send_turns(send, projector.project(entries))


@loop("tend", SWEEP_SECONDS, each=partitions)
def sweep_schedule(deadlines: Deadlines, send: Send, partition: int, overdue_ms: int = OVERDUE_MS) -> None:
    due = deadlines.claim_due(partition, overdue_ms)
    for start in range(0, len(due), _DEADLINES_IN_A_TASK):
        send(enforce_deadlines, due[start : start + _DEADLINES_IN_A_TASK])
    _send_turns(send, deadlines.claim_late_ai_turns(partition, overdue_ms))


@task("tend")
def enforce_deadlines(deadlines: Deadlines, send: Send, match_ids: list[str]) -> None:
    deadlines.enforce(match_ids)


@task("think")
def think(ai: AiSeats, send: Send, match_id: str, ply: int) -> None:
    _send_turns(send, ai.play(match_id, ply))


@task("think", priority=LOW_PRIORITY)
def exhibit(ai: AiSeats, send: Send, match_id: str, ply: int) -> None:
    """Do what `think` does, after everybody who is kept waiting."""
    _send_turns(send, ai.play(match_id, ply))


def _send_turns(send: Send, turns: Iterable[AiTurn]) -> None:
    for turn in turns:
        send(exhibit if turn.is_exhibition else think, turn.match, turn.ply)
