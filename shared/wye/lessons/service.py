"""Reading a lesson's steps, and judging attempts at them. Nothing is stored."""

from wye.core.discovery import find_all
from wye.core.refusals import NotFound
from wye.lessons import content, model
from wye.lessons.model import Lesson, LessonStep, LessonVerdict, Position


class LessonService:
    def __init__(self) -> None:
        self._lessons = {lesson.game: lesson for lesson in find_all(content, Lesson)}
        self._positions: dict[str, list[Position]] = {}

    def teaches(self, game: str) -> bool:
        return game in self._lessons

    def step(self, game: str, number: int) -> LessonStep:
        lesson, position = self._find(game, number)
        return model.present(lesson, number, position)

    def judge(self, game: str, number: int, action: str) -> LessonVerdict:
        lesson, position = self._find(game, number)
        return model.judge(lesson.steps[number - 1], position, action)

    def _find(self, game: str, number: int) -> tuple[Lesson, Position]:
        """Return a lesson and the position of one step. A process plays each lesson through only once."""
        lesson = self._lessons.get(game)
        if lesson is None:
            raise NotFound("unknown_lesson", f"There are lessons only for {', '.join(self._lessons)}.")
        if not 1 <= number <= len(lesson.steps):
            raise NotFound("unknown_step", f"This lesson has steps 1 to {len(lesson.steps)}.")
        if game not in self._positions:
            self._positions[game] = model.positions(lesson)
        return lesson, self._positions[game][number - 1]
