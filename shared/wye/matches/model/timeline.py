"""A match's whole past, in a form from which any part can be read without replaying the rest."""

import bisect
from collections.abc import Sequence

from msgspec import Struct

from wye.matches.model import events as ev
from wye.matches.model.match import Match, Step, evolve

_SPACING = 16


class Timeline(Struct, frozen=True):
    match: Match
    """The match after the last event."""
    events: list[tuple[int, ev.Event]]
    """Each with its time."""
    marks: list[Match]
    """The match after every 16th event."""

    def steps(self, after: int, until: int) -> list[Step]:
        """Return the steps that lead from one version to another."""
        if after >= self.match.version:
            return []
        passed = after // _SPACING
        match, steps = self.marks[passed - 1] if passed else None, []
        for at, event in self.events[passed * _SPACING : until]:
            steps.append(Step(match, event, evolve(match, event, at)))
            match = steps[-1].after
        return steps[after % _SPACING :]

    def leaving(self, ply: int) -> Step | None:
        """Return the step that used up a ply, unless the match has not passed it."""
        after = _SPACING * bisect.bisect_right(self.marks, ply, key=lambda mark: mark.ply)
        return next((step for step in self.steps(after, after + _SPACING) if step.after.ply > ply), None)


def extend(timeline: Timeline | None, steps: Sequence[Step]) -> Timeline:
    """Return a timeline with more steps, or begin one with a match's first steps."""
    events = [(step.after.at, step.event) for step in steps]
    marks = [step.after for step in steps if step.after.version % _SPACING == 0]
    if timeline:
        events, marks = timeline.events + events, timeline.marks + marks
    return Timeline(steps[-1].after, events, marks)
