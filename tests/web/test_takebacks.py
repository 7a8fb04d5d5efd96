"""Taking a move back in the page."""

from playwright.sync_api import expect

from tests.support.people import ok, play, start
from tests.web.harness import PHONE
from tests.web.players import centre, one_moment, tap, tap_action
from tests.web.visitors import shows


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
