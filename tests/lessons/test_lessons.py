"""Each lesson is played through the rules and the API, so that it cannot drift from them."""

import re

import pytest
from msgspec.json import encode

from tests.support.people import ok, refused
from wye import games
from wye.core.discovery import find_all
from wye.lessons import content
from wye.lessons.model import Lesson, judge, positions, present

LESSONS = {lesson.game: lesson for lesson in find_all(content, Lesson)}
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def step_titled(game, title):
    """A step, and the state in which it begins."""
    steps = zip(LESSONS[game].steps, positions(LESSONS[game]), strict=True)
    return next((step, position.state) for step, position in steps if step.title == title)


def has_row(state, seat=0):
    return state.view(None)["phase"] == "remove_row" and state.to_act == seat


def black_markers(state):
    return set(state.view(None)["markers"][1])


def jumps(state, seat):
    """The Yoté jumps that a seat would have if it were to move."""
    board = state.view(None) | {"seat": seat, "phase": "move", "jumper": None, "huffs": 0}
    legal = games.get("yote").from_view(state.options, board, None).legal_actions()
    return [action for action in legal if re.fullmatch("..x..", action)]


AIMS = {
    ("yinsh", "Flip a marker"): lambda state: not black_markers(state),
    ("yinsh", "Flip a whole run"): lambda state: not black_markers(state) & {"g6", "g7", "g8"},
    ("yinsh", "Make a row"): has_row,
    ("yinsh", "Leave the fifth marker"): has_row,
    ("yinsh", "Break a threat"): lambda state: (
        not any(has_row(state.apply(reply), 1) for reply in state.legal_actions())
    ),
    ("yinsh", "Win the game"): has_row,
    ("yote", "Capture"): lambda state: state.scores[0] == 1,
    ("yote", "Huff a second piece"): lambda state: jumps(state, 0),
    ("yote", "Take a bonus turn"): lambda state: state.scores[0] == 3,
    ("yote", "Defend"): lambda state: not jumps(state, 1),
    ("yote", "Attack from the edge"): lambda state: jumps(state, 0) and not jumps(state, 1),
    ("yote", "Start a chain"): lambda state: state.view(None)["phase"] == "chain",
    ("yote", "Win the game"): lambda state: state.view(None)["phase"] == "chain",
}
"""What a task asks for, as a question about the position after an action."""
SCORES = {
    ("yinsh", "Score a ring"): [1, 0],
    ("yinsh", "Leave the fifth marker"): [2, 0],
    ("yinsh", "Win the game"): [3, 1],
    ("yote", "Take a bonus turn"): [4, 0],
    ("yote", "Jump again"): [4, 0],
    ("yote", "Win the game"): [12, 2],
    ("yspahan", "Spoil a souk"): [0, 2, 0],
    ("yspahan", "Keep your cube"): [2, 2, 0],
    ("yspahan", "Score the week"): [22, 3, 3],
}
"""The scores that a step's praise speaks of."""


@each_lesson
def test_every_legal_action_is_accepted_or_has_a_reason_and_every_reason_is_used(lesson):
    for step, position in zip(lesson.steps, positions(lesson), strict=True):
        verdicts = [judge(step, position, action) for action in position.view().legal_actions]
        assert {verdict.text for verdict in verdicts} == {step.praise, *step.misses.values()}, step.title


@each_lesson
def test_a_step_goes_on_from_the_last_only_if_every_accepted_action_leads_there(lesson):
    begins = positions(lesson)
    for step, position, following in zip(lesson.steps, begins, lesson.steps[1:], strict=False):
        accepted = [action for action in position.view().legal_actions if not step.miss(action)]
        assert len(accepted) == 1 or following.restart or following.lead, step.title


@each_lesson
def test_the_words_fit_above_the_board_on_a_phone(lesson):
    assert 8 <= len(lesson.steps) <= 14
    for step in lesson.steps:
        assert max(map(len, [step.text, step.praise, *step.misses.values()])) <= 100, step.title
        assert len(step.task) <= 40 and len(step.title) <= 24, step.title


@pytest.mark.parametrize(("game", "title"), AIMS)
def test_a_step_accepts_exactly_the_actions_that_do_its_task(game, title):
    step, state = step_titled(game, title)
    doing = {action for action in state.legal_actions() if AIMS[game, title](state.apply(action))}
    assert doing == {action for action in state.legal_actions() if not step.miss(action)}


@each_lesson
def test_a_stranger_plays_a_lesson_through_the_api_and_nothing_is_stored(site, lesson):
    path, before = f"/v1/lessons/{lesson.game}", site.store.keys()
    for number, step in enumerate(lesson.steps, 1):
        shown = ok(site.stranger.get(path, step=number))
        assert (shown["step"], shown["steps"], shown["task"]) == (number, len(lesson.steps), step.task)
        assert shown["accepted"][0] == step.solution and shown["view"]["to_act"] == 0
        for action in sorted(set(shown["view"]["legal_actions"]) - set(shown["accepted"]))[:1]:
            verdict = ok(site.stranger.get(f"{path}/verdict", step=number, action=action))
            assert verdict == {"result": "wrong", "text": step.miss(action), "view": None}
        verdict = ok(site.stranger.get(f"{path}/verdict", step=number, action=step.solution))
        assert (verdict["result"], verdict["text"]) == ("right", step.praise)
        view = verdict["view"]
        assert [event["action"] for event in view["events"][shown["view"]["ply"] :]] == [
            "card:?" if action == "card:gold" else action for action in step.play.split()
        ]
        assert view["scores"] == SCORES.get((lesson.game, step.title), view["scores"])
    assert site.store.keys() == before


@each_lesson
def test_no_request_costs_more_than_the_manual_says(lesson):
    for number, (step, position) in enumerate(zip(lesson.steps, positions(lesson), strict=True), 1):
        replies = present(lesson, number, position), judge(step, position, step.solution)
        assert len(step.play.split()) <= 6 and max(len(encode(reply)) for reply in replies) <= 8000


def test_an_illegal_action_gets_the_rules_own_reason(site):
    verdict = ok(site.stranger.get("/v1/lessons/yinsh/verdict", step=2, action="c5-h5"))
    assert verdict == {"result": "illegal", "text": "a ring cannot pass over the ring on g5", "view": None}


def test_what_is_not_in_a_lesson_is_refused(site):
    get = site.stranger.get
    assert {game["name"] for game in ok(get("/v1/games"))["games"] if game["has_lesson"]} == set(LESSONS)
    assert refused(get("/v1/lessons/chess")) == (404, "unknown_lesson")
    assert refused(get("/v1/lessons/yote", step=11)) == (404, "unknown_step")
    for query in ({"step": 0, "action": "c3"}, {"step": 1}, {"action": "c" * 41}):
        assert refused(get("/v1/lessons/yote/verdict", **query)) == (422, "bad_request")
