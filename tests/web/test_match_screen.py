"""What stands around the board: offers, players, clocks, the lists of moves and the ending."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.people import ME, ai, ok, play, start
from tests.web.harness import PHONE, SIDEWAYS, SMALL, serious_faults
from tests.web.players import centre, key_action, one_moment, tap
from tests.web.visitors import shows

CLOCK = {"initial": 3600, "increment": 60}


def test_an_offer_between_two_taps_moves_nothing_and_takes_no_tap(visit, up):
    ann, bo = up.person(), up.person()
    visitor = visit(ann, size=PHONE)
    page = visitor.sit(view := start("yote", ann, bo))
    pit = centre(page.locator("[data-spot=c3]"))
    with one_moment(page):
        page.touchscreen.tap(*pit)
        ok(bo.command(view, "draw"))
        page.touchscreen.tap(*centre(visitor.button("Accept the draw")))
        assert centre(page.locator("[data-spot=c3]")) == pit
        assert not serious_faults(page)
        page.touchscreen.tap(*pit)
    shows(page, 1)
    assert ann.view(view)["status"] == "playing"


def test_a_double_tap_on_resign_only_asks(visit, up):
    ann, bo = up.person(), up.person()
    visitor = visit(ann, size=PHONE)
    page = visitor.sit(view := start("yote", ann, bo))
    with one_moment(page):
        page.touchscreen.tap(*centre(visitor.button("Resign")))
        page.touchscreen.tap(*centre(page.get_by_role("dialog").get_by_role("button", name="Resign")))
    tap(visitor.button("Cancel"))
    assert ann.view(view)["status"] == "playing"


def test_the_server_names_the_rule_and_the_focus_stays_with_the_board(visit, up):
    ann, bo = up.person(), up.person()
    view = ok(bo.act(ok(ann.act(start("yote", ann, bo), "c3")), "a1"))
    visitor = visit(ann)
    page = visitor.sit(view)
    for pit in "c3", "d4":
        page.locator(f"[data-spot={pit}]").click(force=True)
    expect(page.locator(".b-note")).to_have_text(
        "A step goes one square along a row or column, never diagonally."
    )
    assert ann.view(view)["version"] == view["version"]

    ok(bo.command(view, "draw"))
    visitor.button("Decline").press("Enter")
    expect(page.locator(".b-board :focus")).to_have_count(1)
    visitor.button("Resign").press("ArrowLeft")
    expect(page.locator(".b-past")).to_contain_text(f"An earlier position (1 of 2){bo.name} was to move.")
    expect(page.locator(".b-board :focus")).to_have_count(1)


def test_a_hint_takes_the_focus_and_outlasts_a_look_back(visit, up):
    person = up.person()
    visitor = visit(person)
    page = visitor.sit(person.create("yinsh", ME, ai()))
    visitor.play(make=key_action, actions=1)
    shows(page, 2)
    visitor.button("Hint").press("Enter")
    expect(page.locator(".b-hinted")).to_be_focused()
    for key, ply in ("Home", 0), ("End", 2):
        page.keyboard.press(key)
        shows(page, ply)
        expect(page.locator(".b-hinted")).to_have_count(ply // 2)


def test_a_link_opens_a_ply_with_its_clocks_and_the_moves_have_their_times(visit, up):
    ann, bo = up.person(), up.person()
    view = bo.resign(play(start("yinsh", ann, bo, clock=CLOCK), [ann, bo], 12))
    visitor = visit()
    page = visitor.go(f"review/{view['id']}/3")
    shows(page, 3)
    seconds = [left // 1000 - 3600 for left in ann.view(view, ply=3)["clocks"]["remaining"]]
    expect(page.locator(".clock")).to_have_text([f"1:{left // 60:02}:{left % 60:02}" for left in seconds])
    visitor.button("Next move").click()
    shows(page, 4)
    visitor.button("Link to this position").click()
    expect(page.get_by_label("The link")).to_have_value(page.url)
    assert page.url.endswith("/4")
    page.keyboard.press("Escape")
    visitor.button("Notation: a1").click()
    actions = [event["action"] for event in ann.events(view) if "action" in event]
    expect(page.locator(".moves button")).to_have_text([re.compile(rf"^{one} [\d.]+ s$") for one in actions])


def test_the_next_match_is_the_one_whose_deadline_is_nearest(visit, up):
    ann, bo = up.person(), up.person()
    here, _, urgent = (start("yote", ann, bo, clock={"days": days}) for days in (2, 3, 1))
    start("yote", bo, ann)
    page = visit(ann).sit(here)
    page.get_by_role("link", name="Next match (2)").click()
    expect(page).to_have_url(re.compile(f"{urgent['id']}$"))


def test_a_small_phone_tells_who_is_who_why_it_ended_and_where_the_points_came_from(visit, up):
    people = ann, bo, cy = [up.person() for _ in range(3)]
    view = play(start("yspahan", *people, clock=CLOCK), people, 130)
    visitor = visit(ann, size=SMALL)
    page = visitor.sit(view)
    expect(page.locator(".moves")).to_contain_text("Week 1 is scored.")
    expect(page.locator(".moves")).to_contain_text("Week 2, day 1 begins.")
    bo.resign(view)
    expect(page.locator(".standing").nth(1)).to_contain_text("resigned")
    tap(visitor.button("Resign"))
    expect(page.get_by_role("dialog")).to_contain_text("You lose, and the match ends.")
    tap(page.get_by_role("dialog").get_by_role("button", name="Resign"))

    expect(page.locator(".ending")).to_contain_text(f"{cy.name} won{bo.name} resigned. You resigned.")
    scores = [str(ann.view(view)["scores"][seat]) for seat in (2, 0, 1)]  # The AI may have scored for Bo.
    expect(page.locator(".breakdown tfoot td")).to_have_text([*scores, "1st", "2nd", "3rd"])
    mine = re.compile(f"2nd · {scores[1]} points? · you, resigned$")
    expect(page.locator(".standing").first).to_have_text(mine)
    for person in people:
        expect(page.locator(".seats").get_by_text(person.name)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert not serious_faults(page)


def test_an_ending_says_why_the_best_score_did_not_win(visit):
    script = """async () => {
      const load = (name) => import(new URL(name, document.querySelector("script").src));
      const [{ reason }, game] = await Promise.all(["match/ending.js", "boards/yspahan/board.js"].map(load));
      const seats = [{}, { forfeited: "timeout" }, {}];
      const view = { seats, you: null, end_reason: "last_day", winners: [0], scores: [75, 87, 60] };
      return reason({ view, game, names: ["Ann", "Bo", "Cy"], events: [{ type: "forfeited", seat: 1 }] });
    }"""
    assert visit().go("rules").evaluate(script) == (
        "Ann had 75 points after the third week. Bo ran out of time, and so could not win with 87."
    )


def test_the_players_and_the_board_show_one_score_throughout_an_animation(visit, up):
    people = [up.person() for _ in range(2)]
    view = play(start("yspahan", *people), people, 35)
    page = visit(pace=0.02).sit(view)
    page.evaluate(
        """() => {
          const number = (one) => parseInt(one.ariaLabel ?? one.textContent);
          const numbers = (kind) => [...document.querySelectorAll(kind)].map(number);
          window.seen = [];
          const look = () => seen.push([".score", ".yspahan-players p:first-child [role=img]"].map(numbers));
          new MutationObserver(look).observe(document.body, { subtree: true, attributes: true });
        }"""
    )
    while not any(view["scores"]) or view["board"]["week"] == 1:
        view = play(view, people, 4, seed=view["ply"])
        shows(page, view["ply"])
    seen = page.evaluate("seen")
    assert seen and all(side == board for side, board in seen)


def test_no_animation_keeps_a_player_waiting_whose_clock_is_short(visit, up):
    ann, bo = up.person(), up.person()
    view = play(start("yinsh", ann, bo, clock={"initial": 500}), [ann, bo], 3)
    page = visit(ann, pace=10_000).sit(view)
    play(view, [bo], 1)
    expect(page.locator('[data-ply="4"] .b-yours')).to_be_visible()


@pytest.mark.parametrize(("game", "board"), [("yinsh", ".b-drawing"), ("yspahan", ".yspahan-frame")])
def test_held_sideways_the_board_its_line_and_the_clocks_are_all_in_sight(visit, up, game, board):
    people = [up.person() for _ in range(2)]
    view = play(start(game, *people, clock=CLOCK), people, 8)
    for seat in 1 - view["to_act"], view["to_act"]:
        page = visit(people[seat], size=SIDEWAYS).sit(view)
        for part in board, ".b-bar", ".seats":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") == 667


@pytest.mark.parametrize("size", [SMALL, SIDEWAYS], ids=["small", "sideways"])
def test_on_a_phone_the_first_moves_deadline_and_the_first_pointer_are_in_sight(visit, up, size):
    people = [up.person() for _ in range(4)]
    page = visit(people[0], size=size).sit(start("yspahan", *people, clock=CLOCK))
    for part in page.get_by_text(re.compile(r"First move in 0:\d\d")), page.locator(".pointer"):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_line_does_not_cover_a_final_position(visit, up):
    ann, bo = up.person(), up.person()
    page = visit(ann, size=PHONE).sit(bo.resign(play(start("yinsh", ann, bo), [ann, bo], 12)))
    expect(page.locator(".ending")).to_be_visible()
    board, line = (page.locator(part).bounding_box() for part in (".b-drawing", ".b-bar"))
    assert line["y"] >= board["y"] + board["height"]


def test_the_form_offers_only_choices_that_go_together(visit):
    visitor = visit()
    page = visitor.go()
    visitor.button("Invite a friend: Yspahan").click()
    page.get_by_text("More options").click()
    visitor.choose("Rules", "Long")
    visitor.choose("Seats for the AI", "2")
    visitor.choose("Players", "2")
    for choice in "Long", "Long days":
        expect(page.get_by_label(choice, exact=True)).to_be_disabled()
    visitor.button("Create the table").click()
    view = visitor.match
    assert (view["options"]["long_days"], [seat["kind"] for seat in view["seats"]].count("open")) == (
        False,
        1,
    )
