"""Lessons. They store nothing, so even an attempt at a step is a query."""

from wye.lessons.model import LessonStep, LessonVerdict
from wye.lessons.service import LessonService
from wye_http import inputs
from wye_http.call import Call
from wye_http.routes import Routes

api = Routes(__name__)


class StepQuery(inputs.Query):
    step = inputs.integer(1, 99, "The step, counted from 1.", strict=False, load_default=1)


class AttemptQuery(StepQuery):
    action = inputs.text("The action to try, in the game's notation.", 40, required=True)


@api.route("GET", "/v1/lessons/{game}", auth="none", query=StepQuery())
def get_lesson(call: Call, lessons: LessonService, game: str) -> LessonStep:
    """Read one step of a game's lesson.

    `has_lesson` in `/v1/games` says which games have one.
    """
    return lessons.step(game, call.query["step"])


@api.route("GET", "/v1/lessons/{game}/verdict", auth="none", query=AttemptQuery())
def try_lesson(call: Call, lessons: LessonService, game: str) -> LessonVerdict:
    """Try an action at one step of a lesson.

    A wrong or an illegal action is answered with 200 too, and with the reason.
    """
    return lessons.judge(game, call.query["step"], call.query["action"])
