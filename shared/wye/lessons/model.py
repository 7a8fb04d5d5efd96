"""What a lesson is made of, and how an attempt at one of its steps is judged."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from wye import games
from wye.games import CHANCE, IllegalAction, Options, State
from wye.study.model import PositionView, event_of, show

LEARNER = 0
"""The learner's seat."""


class Step(Struct, frozen=True, kw_only=True):
    """One thing to do. Actions are in the game's notation, with spaces between them."""

    title: str
    restart: bool = False
    """Whether `lead` begins at the start of the game, and not where the previous step's `play` ended."""
    lead: str = ""
    """The actions that set the position up."""
    text: str
    task: str
    play: str
    """The solution, and then the actions that follow any accepted one."""
    also: str = ""
    """A regular expression for the other accepted actions."""
    misses: Mapping[str, str] = {}
    """Why a legal action misses the point: the first reason whose regular expression matches it."""
    praise: str

    @property
    def solution(self) -> str:
        return self.play.split()[0]

    def miss(self, action: str) -> str | None:
        """Return why a legal action misses the point, or None if it is accepted."""
        if action == self.solution or re.fullmatch(self.also, action):
            return None
        return next((why for pattern, why in self.misses.items() if re.fullmatch(pattern, action)), self.task)


class Lesson(Struct, frozen=True):
    game: str
    options: Options
    steps: tuple[Step, ...]


class LessonStep(Struct, frozen=True):
    game: str
    step: int
    steps: Annotated[int, Meta(description="How many the lesson has.")]
    title: str
    text: Annotated[str, Meta(description="The idea that the step teaches.")]
    task: Annotated[str, Meta(description="The one thing to do.")]
    accepted: Annotated[list[str], Meta(description="The actions that do it, with the model answer first.")]
    view: PositionView


class LessonVerdict(Struct, frozen=True):
    result: Literal["right", "wrong", "illegal"]
    text: Annotated[str, Meta(description="What was achieved, why it misses, or the rule that forbids it.")]
    view: Annotated[PositionView | None, Meta(description="After a right action and the replies to it.")] = (
        None
    )


class Position(NamedTuple):
    state: State
    events: tuple[dict[str, Any], ...] = ()

    def after(self, actions: Iterable[str]) -> "Position":
        state, events = self.state, list(self.events)
        for action in actions:
            following = state.apply(action)
            events.append(event_of(state, state.mask(action, LEARNER), len(events)))
            state = following
        return Position(state, tuple(events))

    def view(self) -> PositionView:
        assert self.state.to_act != CHANCE, "a step must not stop where chance is to act"
        return show(self.state, LEARNER, len(self.events), self.events)


def positions(lesson: Lesson) -> list[Position]:
    """Play a lesson through the rules, and return the position at which each step begins."""
    start = position = Position(games.get(lesson.game).new(lesson.options))
    found = []
    for step in lesson.steps:
        found.append((start if step.restart else position).after(step.lead.split()))
        position = found[-1].after(step.play.split())
    return found


def present(lesson: Lesson, number: int, position: Position) -> LessonStep:
    """Return a step, counted from 1, as the learner is given it."""
    step, view = lesson.steps[number - 1], position.view()
    accepted = [action for action in view.legal_actions if step.miss(action) is None]
    accepted.sort(key=lambda action: action != step.solution)
    return LessonStep(
        lesson.game, number, len(lesson.steps), step.title, step.text, step.task, accepted, view
    )


def judge(step: Step, position: Position, action: str) -> LessonVerdict:
    try:
        played = position.after([action])
    except IllegalAction as refusal:
        return LessonVerdict("illegal", str(refusal))
    if why := step.miss(action):
        return LessonVerdict("wrong", why)
    return LessonVerdict("right", step.praise, played.after(step.play.split()[1:]).view())
