"""The milestones of a match's life, which other features can follow."""

from collections.abc import Sequence
from typing import Literal

from wye.matches.model import events as ev
from wye.matches.model.match import Match, Step

Milestone = Literal["created", "started", "ended", "ruled", "turn"]

_OF_EVENT: dict[type[ev.Event], Milestone] = {
    ev.Created: "created",
    ev.Started: "started",
    ev.Ended: "ended",
    ev.Ruled: "ruled",
}


def milestones(steps: Sequence[Step]) -> list[Milestone]:
    """Return what one command brought about. A `turn` passes to a person, where no live clock runs."""
    before, match = steps[0].before, steps[-1].after
    reached = [_OF_EVENT[kind] for step in steps if (kind := type(step.event)) in _OF_EVENT]
    passed = match.on_the_clock not in (None, before.on_the_clock if before else None)
    if passed and not has_live_clock(match) and not match.ai_to_act:
        reached.append("turn")
    return reached


def has_live_clock(match: Match) -> bool:
    """Return whether the match is timed in seconds, so that its players must be present."""
    return bool(match.setup.clock and match.setup.clock.initial)


def changes_seats_or_status(steps: Sequence[Step]) -> bool:
    return any(isinstance(step.event, (ev.Joined, ev.Left, *_OF_EVENT)) for step in steps)
