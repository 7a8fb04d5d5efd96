"""The analysis board, playing on, retrying mistakes and puzzles, in the browser."""

import re

import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from tests.puzzles.test_attempts import own_actions, wrong_action
from tests.support.people import ok, play, start
from tests.web.harness import PHONE, WIDE
from tests.web.players import click_action, key_action, settle, tap_action
from tests.web.visitors import look, shows
from wye.advice.model import Review
from wye.ai.analysis import Analysis, Decision, analyse
from wye.puzzles import catalogue
from wye.puzzles.proofs import judge

BLUNDER = ["a1", "f5", "a5", "b1", "a1xc1", "xf5"]


@pytest.fixture
def engine(site):
    """Answers evaluations from this process, since a server's own give way to all other work."""
    asker = site.person()

    def serve(visitor, known=lambda place: place):
        def answer(route):
            if route.request.method == "POST":
                return route.fulfill(
                    json=ok(asker.post("/v1/evaluations", known(route.request.post_data_json)))
                )
            site.work()
            return route.fulfill(json=ok(asker.get("/v1/" + route.request.url.partition("/v1/")[2])))

        visitor.context.route(re.compile("/v1/evaluations"), answer)
        return visitor

    return serve


def press(visitor, name):
    settle(visitor.page)
    visitor.button(name).click()


def test_variations_are_kept_in_a_link_and_walked_by_keyboard(visit, engine):
    visitor = engine(visit())
    page = visitor.go()
    page.get_by_role("link", name="Analysis board: Yoté").click()
    for ply, action in enumerate(BLUNDER[:4]):
        key_action(page, "yote", action, {"ply": ply})
    shows(page, 4)
    best = page.locator(".candidates button")
    expect(page.locator(".engine progress")).to_have_attribute("value", "1")
    expect(best).to_have_count(3)
    expect(best.first).to_contain_text(re.compile(r"\d+%Jumps from a1 to c1, taking b1a1xc1 x"))
    expect(page.locator(".b-advice")).to_have_count(3)
    look(page, "study-yote-wide")
    press(visitor, "Previous move")
    click_action(page, "yote", "d4", {"ply": 3})
    shows(page, 4)
    assert page.url.endswith("#/study/yote?lines=0,a1,f5,a5,b1~3,d4&at=2.4")

    other = engine(visit(size=PHONE, color_scheme="dark"))
    shared = other.go(page.url.partition("#/")[2])
    shows(shared, 4)
    current = shared.locator(".variations [aria-current]")
    expect(current).to_contain_text("d4")
    shared.keyboard.press("ArrowUp")
    expect(current).to_contain_text("b1")
    shared.locator(".candidates button", has_text="a1xc1").tap()
    shows(shared, 5)
    expect(shared.locator(".b-advice")).not_to_have_count(0)
    look(shared, "study-yote-phone")
    shared.keyboard.press("ArrowDown")
    expect(current).to_contain_text("d4")
    shared.keyboard.press("Delete")
    expect(shared.locator(".variation")).to_have_count(0)
    shared.goto(f"{other.url}/#/study/yote?lines=0,a1,a1")
    expect(shared.locator(".apology")).to_contain_text("a1 is taken")


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "dark"), (PHONE, "light")], ids=["wide", "phone"])
def test_in_yspahan_the_dice_are_rolled_again_or_chosen(visit, engine, size, scheme, request):
    visitor = engine(visit(size=size, color_scheme=scheme))
    page = visitor.go("study/yspahan")
    press(visitor, "New board")
    visitor.choose("Players", "3")
    press(visitor, "Set up the board")
    expect(page.locator(".seats li")).to_have_count(3)
    click_action(page, "yspahan", "yellow:1", {"ply": 0})
    shows(page, 2)
    press(visitor, "Roll again")
    expect(page.locator(".variation")).to_have_count(1)
    press(visitor, "Choose dice")
    expect(page.get_by_role("combobox")).to_have_count(10)
    for die, face in zip(page.get_by_role("combobox").all(), "6543211116", strict=True):
        die.select_option(face)
    look(page, f"dice-{request.node.callspec.id}")
    press(visitor, "Use these")
    expect(page.locator(".variations [aria-current]")).to_contain_text("roll:111123456:6")
    expect(page.locator(".engine progress")).to_have_attribute("value", "1")
    expect(page.locator("[data-advice]")).not_to_have_count(0)
    look(page, f"study-yspahan-{request.node.callspec.id}")
    click_action(page, "yspahan", "take:barrel", {"ply": 2})
    expect(page.locator(".b-advice")).not_to_have_count(0)
    look(page, f"study-city-{request.node.callspec.id}")


def test_a_match_is_explored_from_its_review_and_played_on_with_a_friend(visit, engine, up):
    ann, bo = people = up.person(), up.person()
    view = play(start("yspahan", ann, bo), people, 40)
    assert "is over" in visit(ann).go(f"study/yspahan?match={view['id']}").locator(".apology").inner_text()
    ann.resign(view)
    ply = [one["ply"] for one in ann.events(view) if one.get("action", "").startswith("yellow")][-1]
    visitor = visit(ann)
    page = visitor.go(f"review/{view['id']}/{ply}")
    shows(page, ply)
    page.get_by_role("link", name="What if?").click()
    page.get_by_role("switch").uncheck()
    shows(page, ply)
    press(visitor, "Play on: friend")
    look(page, "play-on-wide")
    press(visitor, "Create the table")
    page.wait_for_url("**/match/*")
    table = visitor.match
    look(page, "played-on-waiting")
    begun = bo.join(table)
    shows(page, begun["ply"])
    assert up.stranger.view(table)["board"] == up.stranger.view(view, ply=ply)["board"]
    bo.resign(play(table, people, 12))
    page = visitor.go(f"review/{table['id']}")
    expect(page.get_by_text("Dice and cards: sound")).to_be_visible()
    expect(page.locator(".breakdown")).to_contain_text("Before")
    look(page, "played-on-review")


def test_a_variation_is_played_on_against_the_ai_by_touch(visit, engine):
    visitor = engine(visit(size=PHONE))
    page = visitor.go("study/yinsh?lines=0,e5,f6,g7,d4,e7,f4,h8,c5,g5,d6,e5-e6,f6-f7")
    tap_action(page, "yinsh", "g7-g8", {"ply": 12})
    shows(page, 13)
    expect(page.locator(".engine progress")).to_have_attribute("value", "1")
    look(page, "study-yinsh-phone")
    press(visitor, "Play on: AI")
    look(page, "play-on-phone")
    press(visitor, "Start")
    page.wait_for_url("**/match/*")
    view = visitor.match
    assert (view["you"], view["to_act"], view["board"]["pool"], view["rated"]) == (1, 1, 48, False)
    assert visitor.play(make=tap_action, actions=2)["ply"] >= 3


def test_a_mistake_is_tried_again_until_the_new_move_holds(visit, engine, up):
    ann, bo = up.person(), up.person()
    view = start("yote", ann, bo)
    for action in BLUNDER:
        view = ok((ann, bo)[view["to_act"]].act(view, action))
    bo.resign(view)
    analysis = analyse("yote", None, BLUNDER, seconds=100, level=6)
    (mistake,) = [one for one in analysis.mistakes if one.ply == 3]
    review = Review("done", Analysis([mistake], analysis.graph, [mistake], True))
    visitor = visit(bo, size=PHONE)
    engine(visitor, lambda place: {"game": "yote", "actions": BLUNDER[:3], "action": place["action"]})
    visitor.context.route("**/analysis", lambda route: route.fulfill(json=to_builtins(review)))
    page = visitor.go(f"review/{view['id']}")
    expect(page.get_by_role("link", name="Learn from your mistakes")).to_be_visible()
    look(page, "review-phone")
    page.get_by_role("link", name="Learn from your mistakes").click()
    expect(page.locator(".coach")).to_contain_text("drops a piece on b1")
    look(page, "retry-phone")
    safe = next(one for one in ("f1", "e1") if one != mistake.best)
    for action, verdict in (
        ("b1", "The same move again"),
        ("b5", "That does not hold"),
        (safe, "That holds"),
    ):
        tap_action(page, "yote", action, {"ply": 3})
        expect(page.locator(".coach h2")).to_have_text(
            re.compile(f"{verdict}|The best move" if action == safe else verdict)
        )
        look(page, f"retry-{action}-phone")
        press(visitor, "Review" if action == safe else "Try again")
    page.wait_for_url("**/review/*")


def test_in_yspahan_a_mistake_is_tried_again_before_the_dice_and_after_them(visit, engine, up):
    ann, bo = up.person(), up.person()
    rolled = ok(ann.act(start("yspahan", ann, bo), "yellow:1"))
    taken, best = [one for one in rolled["legal_actions"] if one.startswith("take:")][:2]
    ok(ann.act(rolled, taken))
    bo.resign(rolled)
    mistakes = [
        Decision(ply, 0, action, better, before=0.5, after=0.2, loss=0.3, label="blunder")
        for ply, action, better in ((0, "yellow:1", "yellow:0"), (2, taken, best))
    ]
    review = Review("done", Analysis(mistakes, [], mistakes, True))
    visitor = engine(visit(ann), lambda place: {"game": "yspahan", "action": place["action"]})
    visitor.context.route("**/analysis", lambda route: route.fulfill(json=to_builtins(review)))
    page = visitor.go(f"retry/{rolled['id']}/0")
    verdict = page.locator(".coach h2")
    for ply, action, said, onward in (
        (0, "yellow:2", "That holds|That does not hold|The best move", "Skip"),
        (2, taken, "The same move again", "Try again"),
        (2, best, "The best move", "Review"),
    ):
        expect(verdict).to_have_text("A blunder")
        click_action(page, "yspahan", action, {"ply": ply})
        expect(verdict).to_have_text(re.compile(said))
        look(page, f"retry-yspahan-{onward.lower()}")
        press(visitor, onward)
    page.wait_for_url("**/review/*")


@pytest.mark.parametrize(
    ("game", "size", "make"),
    [("yinsh", WIDE, key_action), ("yote", PHONE, tap_action)],
    ids=["yinsh", "yote"],
)
def test_a_puzzle_is_refuted_and_then_solved_and_the_next_one_comes(visit, game, size, make):
    visitor = visit(size=size, color_scheme="dark" if game == "yote" else "light")
    page = visitor.go(f"puzzles/{game}")
    expect(page.locator(".coach h1")).to_contain_text("puzzle of the day")
    (puzzle,) = [one for one in catalogue.shipped()[game] if page.url.endswith(one.id)]
    look(page, f"puzzle-{game}")
    make(page, game, wrong_action(puzzle), {"ply": len(puzzle.actions)})
    expect(page.locator(".coach")).to_contain_text(re.compile(r"The refutation: .*rating: \d+ \(\u2212\d+\)"))
    look(page, f"puzzle-refuted-{game}")
    press(visitor, "Try again")
    own = own_actions(puzzle)
    for played, action in enumerate(own):
        make(
            page,
            game,
            action,
            {"ply": len(puzzle.actions) + len(judge(puzzle, own[:played], False)[1].actions)},
        )
    expect(page.locator(".coach h2")).to_have_text("Solved")
    look(page, f"puzzle-solved-{game}")
    press(visitor, "Next")
    expect(page).not_to_have_url(re.compile(puzzle.id))
    press(visitor, "Solution")
    expect(page.locator(".coach h2")).to_have_text("The solution")
    page.get_by_role("link", name="Analyse").click()
    expect(page.locator(".variations [aria-current]")).to_be_visible()
