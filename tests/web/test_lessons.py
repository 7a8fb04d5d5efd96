"""The lessons on the real boards, and the pointers in a first match."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.people import ME, ai, ok, play, start
from tests.web.harness import PHONE, SMALL, serious_faults
from tests.web.players import key_action, tap, tap_action
from tests.web.visitors import shows

ILLEGAL = {
    "yinsh": (2, ['[data-pick="c5"]', '[data-spot="h5"]'], "A ring cannot pass over the ring on g5."),
    "yote": (2, ['[data-pick="c3"]', '[data-spot="d4"]'], "never diagonally"),
    "yspahan": (2, ['[data-piece="row:vase"]'], "vase"),
}
"""A step, the taps that try an illegal action there, and words of the rule that forbids it."""


def step_of(up, game, number):
    return ok(up.stranger.get(f"/v1/lessons/{game}", step=number))


def verdict_on(up, step, action):
    return ok(up.stranger.get(f"/v1/lessons/{step['game']}/verdict", step=step["step"], action=action))[
        "text"
    ]


def board_top(page):
    return page.locator(".stage").evaluate("(stage) => stage.offsetTop")


@pytest.mark.parametrize("game", ILLEGAL)
def test_a_newcomer_taps_through_a_lesson_and_its_mistakes_to_a_match_against_level_1(visit, up, game):
    size = SMALL if game == "yspahan" else PHONE
    visitor = visit(size=size, color_scheme="dark" if game == "yote" else "light")
    page = visitor.go()
    tap(page.locator(f'a[href="#/learn/{game}"]'))
    coach, count, tops = page.locator(".coach"), step_of(up, game, 1)["steps"], set()
    for number in range(1, count + 1):
        step = step_of(up, game, number)
        view, answer = step["view"], step["accepted"][-1]
        expect(coach).to_contain_text(step["task"])
        tops.add(board_top(page))
        if number == ILLEGAL[game][0]:
            for control in ILLEGAL[game][1]:
                tap(page.locator(control), force=True)
            expect(page.locator(".b-refused")).to_contain_text(ILLEGAL[game][2])
            page.reload()
        if number % 3 == 0 and (wrong := sorted(set(view["legal_actions"]) - set(step["accepted"]))):
            tap_action(page, game, wrong[0], view)
            expect(page.locator(".coach.wrong")).to_contain_text(verdict_on(up, step, wrong[0]))
            tops.add(board_top(page))
            assert number != 3 or not serious_faults(page)
        tap_action(page, game, answer, view)
        expect(page.locator(".coach.right")).to_contain_text(verdict_on(up, step, answer))
        tops.add(board_top(page))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["viewport"]["width"]
        tap(visitor.button("Next" if number < count else "Play level 1"))
    assert len(tops) == 1, "the coach's words never move the board"
    match = visitor.match
    assert (match["game"], match["options"], match["takebacks"]) == (game, view["options"], True)
    assert [seat["level"] for seat in match["seats"]] == [None] + [1] * (len(view["scores"]) - 1)


def test_a_lesson_works_by_keyboard_is_announced_and_shows_the_answer_on_request(visit, up):
    visitor = visit()
    page = visitor.go("rules/yote")
    page.get_by_role("link", name="Take the lesson").click()
    for number in (1, 2):
        step = step_of(up, "yote", number)
        expect(page.get_by_role("log")).to_contain_text(
            f"Step {number} of 10: {step['title']}. {step['text']}"
        )
        key_action(page, "yote", step["accepted"][0], step["view"])
        expect(page.get_by_role("log")).to_contain_text(f"Right. {verdict_on(up, step, step['accepted'][0])}")
        expect(visitor.button("Next")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator(".b-board :focus")).to_have_count(1)
    visitor.button("Show me").click()
    expect(page.locator(".b-bar")).to_contain_text("Try this: Jump from b3 to d3")
    assert not serious_faults(page)
    visitor.button("Skip").click()
    expect(page).to_have_url(re.compile("#/learn/yote/4$"))
    visitor.button("Back").click()
    expect(page.get_by_role("heading", name="Capture")).to_be_visible()
    visitor.go("learn/yote/11")
    expect(page.locator(".apology")).to_contain_text("This lesson has steps 1 to 10.")


def test_only_the_first_match_of_yspahan_has_pointers_and_they_can_be_dismissed(visit, up):
    person = up.person()
    first, second = (person.create("yspahan", ME, ai()) for _ in range(2))
    visitor = visit(person, size=PHONE)
    page = visitor.sit(first)
    pointer, said, tops = page.locator(".pointer"), set(), set()
    expect(pointer).to_contain_text("Watch the tower")
    assert not serious_faults(page)
    visitor.sit(second)
    expect(pointer).to_be_hidden()

    def look_and_tap(page, game, action, view):
        shows(page, view["ply"])
        expect(pointer).to_be_in_viewport(ratio=1)
        said.add(page.locator(".stage").get_attribute("data-pointer"))
        tops.add(board_top(page))
        tap_action(page, game, action, view)

    visitor.sit(first)
    visitor.play(min, look_and_tap, actions=3)  # It rolls, draws a card, and ends the turn.
    assert said == {"tower", "hand"} and len(tops) == 1
    tap(visitor.button("No more tips"))
    expect(pointer).to_be_hidden()
    page.reload()
    page.locator(".b-bar").wait_for()
    expect(pointer).to_be_hidden()


def test_the_pointers_end_by_themselves_after_the_first_scoring(visit, up):
    people = [up.person(), up.person()]
    view = start("yspahan", *people)
    page = visit(people[0]).sit(view)
    for day, part in (8, "players"), (9, ""):
        while view["board"]["day"] < day or view["to_act"] != 0:
            view = play(view, people, 1, seed=view["ply"])
        expect(page.locator(".stage")).to_have_attribute("data-pointer", part)
    expect(page.locator(".pointer")).to_be_hidden()


def test_a_first_match_that_is_cut_short_leaves_the_pointers_to_the_next(visit, up):
    person = up.person()
    visitor = visit(person)
    page = visitor.sit(first := person.create("yspahan", ME, ai()))
    expect(page.locator(".pointer")).to_be_visible()
    person.resign(first)
    expect(page.locator(".ending")).to_be_visible()
    visitor.sit(person.create("yspahan", ME, ai()))
    expect(page.locator(".pointer")).to_contain_text("Watch the tower")
