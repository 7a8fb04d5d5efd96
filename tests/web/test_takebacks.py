"""Taking a move back in the page."""

import pytest
from playwright.sync_api import expect

from tests.support.people import ok, play, start
from tests.web.harness import PHONE
from tests.web.players import centre, one_moment, tap, tap_action
from tests.web.visitors import member, shows


def test_against_the_ai_a_double_tap_takes_back_one_move_and_the_audit_holds(visit):
    visitor = visit(size=PHONE)
    page = visitor.go()
    tap(visitor.button("Play the AI: YINSH"))
    tap(visitor.button("Start"))
    visitor.play(make=tap_action, actions=2)
    shows(page, 4)
    where = centre(visitor.button("Take back"))
    with one_moment(page):
        page.touchscreen.tap(*where)
        shows(page, 5)
        page.touchscreen.tap(*where)
    expect(page.locator('.b-board [data-piece^="ring "]')).to_have_count(2)
    expect(page.locator(".moves button.undone")).to_have_count(2)
    visitor.play(make=tap_action, actions=1)
    shows(page, 7)
    expect(page.locator(".doubt")).to_have_count(0)

    tap(visitor.button("Resign"))
    tap(page.get_by_role("dialog").get_by_role("button", name="Resign"))
    page.route("**/analysis", lambda route: route.fulfill(json={"status": "none"}))
    tap(page.get_by_role("link", name="Review"))
    expect(page.locator(".findings .sound")).to_have_count(4)
    for ply, rings in (6, 3), (5, 2), (4, 4):
        page.keyboard.press("ArrowLeft")
        shows(page, ply)
        expect(page.locator('.b-board [data-piece^="ring "]')).to_have_count(rings)


def test_between_people_a_request_takes_no_stray_tap_and_the_dice_still_audit(visit, up):
    people = ann, bo = up.person(), up.person()
    view = ok(ann.act(start("yspahan", ann, bo, takebacks=True), "yellow:0"))
    view = ok(ann.act(view, "take:camel"))
    visitor = visit(bo, size=PHONE)
    page = visitor.sit(view)
    with one_moment(page):
        asked = ok(ann.command(view, "takeback"))
        page.touchscreen.tap(*centre(visitor.button("Allow it")))
    assert ann.view(view, min_version=asked["version"])["takeback_offer"] == 0
    tap(visitor.button("Allow it"))
    shows(page, view["ply"] + 1)
    expect(page.locator(".moves button.undone")).to_contain_text("camel")

    ann.resign(play(view, people, 25))
    page.route("**/analysis", lambda route: route.fulfill(json={"status": "none"}))
    page = visitor.go(f"review/{view['id']}")
    expect(page.locator(".findings")).to_contain_text("Dice and cards: sound")
    expect(page.locator(".findings .unsound")).to_have_count(0)


def test_a_request_is_declined_withdrawn_and_at_last_allowed(visit, up):
    people = [up.person(), up.person()]
    view = play(start("yinsh", *people, takebacks=True), people, 1)
    ann, bo = visit(people[0], size=PHONE), visit(people[1])
    for visitor in ann, bo:
        visitor.sit(view)
    expect(bo.button("Take back")).to_be_disabled()
    tap(ann.button("Take back"))
    bo.button("Decline").click()
    expect(ann.page.locator(".toast")).to_have_text(f"{people[1].name} called off the takeback")
    expect(ann.button("Take back")).to_be_disabled()

    play(view, people, 1)
    bo.button("Take back").click()
    expect(ann.button("Allow it")).to_be_visible()
    bo.button("Cancel the takeback").click()
    expect(ann.button("Allow it")).to_have_count(0)

    play(view, people, 2, seed=1)
    shows(ann.page, 4)
    tap(ann.button("Take back"))
    bo.button("Allow it").click()
    for visitor in ann, bo:
        shows(visitor.page, 5)
        expect(visitor.page.locator('.b-board [data-piece^="ring "]')).to_have_count(2)
        expect(visitor.page.locator(".moves button.undone")).to_have_count(2)
    expect(ann.page.locator(".b-yours")).to_be_visible()


def test_a_takeback_passes_over_a_forced_action_and_forgets_its_words(visit, up):
    ann, bo = up.person(), up.person()
    view = start("yote", ann, bo, takebacks=True, options={"mandatory_capture": True, "bonus_turn": False})
    page = visit(ann).sit(ok(bo.act(ok(ann.act(view, "a1")), "b1")))
    expect(page.locator(".b-note")).to_contain_text("Capturing is mandatory: the piece on a1 must jump.")
    shows(page, 3)
    ok(ann.command(view, "takeback"))
    ok(bo.command(view, "takeback"))
    shows(page, 4)
    expect(page.locator(".moves button.undone")).to_have_count(3)
    expect(page.locator(".b-note")).to_have_text("Jump over an opposing piece to capture it.")


@pytest.mark.parametrize("rated", [False, True])
def test_the_form_allows_takebacks_unless_the_match_is_rated(visit, up, rated):
    visitor = visit(member(up))
    page = visitor.go()
    visitor.button("Invite a friend: YINSH").click()
    page.get_by_role("checkbox", name="Rated").set_checked(rated)
    expect(page.get_by_role("checkbox", name="Allow takebacks")).to_be_enabled(enabled=not rated)
    visitor.button("Create the table").click()
    assert (visitor.match["rated"], visitor.match["takebacks"]) == (rated, not rated)
