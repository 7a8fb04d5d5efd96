"""What the boards do about a slip of the finger, a move that the rules refuse, and a short clock."""

import random
import re

import pytest
from playwright.sync_api import Locator, expect

from tests.web.harness import SMALL, Position, kind_of, random_game, start
from tests.web.players import IN_ITS_DRAWING, centre, click_action, make_action, one_moment, settle, tap
from tests.web.samples import GAMES, samples
from wye import games

CHAIN = ["a1", "b1", "f5", "d1", "f4", "a5", "a1xc1"]
ONLY_A_JUMP = "a1 d1 a2 d2 a3 c3 a4 c4 a5 c5 b1 e1 b2 e2 b3 d3 b4 d4 b5 f1 c1 f2 c2 f3"
ROLLED = start("yspahan").after("yellow:0", "roll:111223456")
RINGS = start("yinsh").after("e3", "a5", "b5", "c6", "d6", "e4", "h7", "g2", "g3", "g8")


def spot(table, name):
    return table.page.locator(f"[data-spot={name}]")


def answer(position, action):
    """The position in which somebody next acts."""
    position = position.after(action)
    while position.state.to_act == games.CHANCE:
        position = position.after(position.state.sample_chance(random.Random(0)))
    return position


@pytest.mark.parametrize("game", GAMES)
def test_a_double_tap_on_any_control_is_one_decision(phone, game):
    """Nothing is confirmed, and the next position comes between the two taps: the worst case."""
    page, wanted = phone.page, []
    phone.mount(game, confirm="never")
    for position, action in samples(game):
        if ":" in kind_of(game, action):
            continue

        def double_tap(control, position=position, action=action):
            where, plays = centre(control), control.get_attribute("data-action")
            with one_moment(page):
                page.touchscreen.tap(*where)
                if plays:
                    phone.show(answer(position, action))
                page.touchscreen.tap(*where)

        view = phone.show(position, animate=False, afresh=True)
        make_action(page, game, action, view, double_tap)
        wanted.append([action, view["ply"]])
        expect(page.locator("[data-cancel], .b-refused")).to_have_count(0)
    assert phone.sent == wanted


def test_a_button_that_has_just_appeared_ignores_taps(phone):
    page = phone.page
    phone.mount("yspahan")
    phone.show(ROLLED.after("take:camel"))
    for opener, hidden in (
        ('.b-choice[data-pick="building:hammam"]', "build:hammam"),
        ("[data-cancel]", "end"),
    ):
        with one_moment(page):
            page.touchscreen.tap(*centre(page.locator(opener)))
            page.touchscreen.tap(*centre(page.locator(f'[data-action="{hidden}"]')))
        assert phone.sent == []
    tap(page.get_by_role("button", name="End your turn"))
    assert phone.sent == [["end", 3]]


def test_a_double_click_is_one_decision(table):
    table.mount("yote")
    table.show(start("yote").after("f3", "a1"))
    spot(table, "f3").dblclick()
    spot(table, "e2").dblclick(force=True)
    expect(table.note).to_contain_text("never diagonally")
    assert (table.line, table.sent) == ("Choose where the piece on f3 goes", [])

    huff = start("yote").after(*CHAIN, "stop")
    table.show(huff)
    spot(table, "a5").click()
    table.show(huff.after("xa5"))
    table.page.mouse.down(click_count=2)
    table.page.mouse.up(click_count=2)
    assert table.sent == [["xa5", 8]]


@pytest.mark.parametrize(
    ("position", "taps", "rule"),
    [
        (start("yote").after("c3", "a1"), "c3 d4", "never diagonally"),
        (start("yote").after("c3", "a1"), "a1", "A player moves only their own pieces"),
        (start("yote", preset="classic").after(*CHAIN), "e1", "a single jump in a turn"),
        (start("yote").after(*CHAIN), "a5", "Only the piece that jumped may go on"),
        (RINGS, "e3 e6", "A ring cannot pass over the ring on e4."),
        (RINGS, "e4", "A player moves one of their own rings"),
        (ROLLED, "build:hoist", "Building comes at the close of a turn"),
        (ROLLED.after("walk:camel"), "to:e7", "costs 6 gold; you have 2."),
    ],
)
def test_a_refused_tap_is_told_the_rule_and_so_is_a_screen_reader(phone, position, taps, rule):
    phone.mount(position.state.game)
    phone.show(position)
    for name in taps.split():
        settle(phone.page)
        control = phone.page.locator(f'[data-spot="{name}"], [data-attempt="{name}"]')
        control.evaluate("(control) => control.scrollIntoView({ block: 'center' })")
        phone.page.touchscreen.tap(*centre(control))
    expect(phone.note).to_contain_text(rule)
    expect(phone.page.get_by_role("status")).to_contain_text(rule)
    assert phone.sent == []


@pytest.mark.parametrize("game", GAMES)
def test_whatever_can_be_tried_is_refused_in_a_players_words(table, game):
    table.mount(game)
    positions = [position for position, _ in samples(game)] + random_game(game, 1)[:200:20]
    tried = table.evaluate_json(
        """(views) => views.map((view, ply) => {
          const tries = () =>
            [...document.querySelectorAll("[data-attempt]")].map((one) => one.dataset.attempt);
          board.show({ ...view, ply }, [], { animate: false });
          const unpicked = tries();
          document.querySelector("[data-pick]")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
          return [...unpicked, ...tries()];
        })""",
        [position.view() for position in positions],
    )
    reasons = {
        one.refusal(action) for one, actions in zip(positions, tried, strict=True) for action in actions
    }
    assert len(reasons) > 20
    assert not [reason for reason in reasons if re.search(r"written|action:|[_`]|'\w+'|:\w|\. ", reason)]


@pytest.mark.parametrize(
    ("options", "actions", "rule"),
    [
        ({"mandatory_capture": True}, "a1 b1", "Capturing is mandatory: the piece on a1 must jump."),
        (
            {"preset": "classic"},
            "a1 b1 f5 d4 a1xc1",
            "Huffing is mandatory: after a jump, one more opposing piece must be taken.",
        ),
        ({}, ONLY_A_JUMP, "The rules leave no other choice."),
    ],
)
def test_a_forced_capture_names_the_rule_that_forces_it(table, options, actions, rule):
    position = start("yote", **options).after(*actions.split())
    table.mount("yote")
    table.show(position, readOnly=True)
    table.page.evaluate("(action) => board.explainForced(action)", position.state.forced_action())
    assert table.note.inner_text().partition(". ")[2] == rule


def test_a_forced_action_is_told_with_its_rule_until_the_player_acts(table):
    chain = start("yote", mandatory_capture=True).after("f5", "d1", "a1", "b1", "a1xc1")
    told = "Played for you: Jump from c1 to e1, taking d1. "
    told += "Capturing is mandatory: the piece on c1 must jump again."
    table.mount("yote")
    table.show(chain, readOnly=True)
    table.page.evaluate("board.explainForced('c1xe1')")
    expect(table.page.get_by_role("status")).to_have_text(told)
    view = table.show(chain.after("c1xe1"))
    expect(table.note).to_have_text(told)
    click_action(table.page, "yote", "a3", view)
    expect(table.note).to_have_text("Sending…")


@pytest.mark.parametrize("game", GAMES)
def test_a_half_built_move_can_be_cancelled_by_touch_or_by_escape(phone, table, game):
    position = {"yinsh": RINGS, "yote": start("yote").after("c3", "a1"), "yspahan": ROLLED}[game]
    for tab in phone, table:
        tab.mount(game)
        tab.show(position)
        asked = tab.line
        (tap if tab is phone else Locator.click)(tab.page.locator("[data-pick]").first)
        assert tab.line != asked
        if tab is phone:
            tap(tab.page.get_by_role("button", name="Cancel"))
        else:
            tab.page.keyboard.press("Escape")
        assert (tab.line, tab.sent) == (asked, [])


@pytest.mark.parametrize("game", GAMES)
def test_on_a_short_clock_the_board_takes_input_at_once(table, game):
    positions = random_game(game, 0)
    table.mount(game, pace=1000)
    table.show(positions[10])
    table.show(positions[13], wait=False)
    table.page.evaluate("hurried = true")
    view = table.show(positions[16], wait=False)
    assert table.page.locator(f'[data-ply="{view["ply"]}"] .b-yours').count() == 1
    view = table.show(positions[17], wait=False)
    assert table.page.locator(f'[data-ply="{view["ply"]}"] .b-yours').count() == 1


@pytest.mark.parametrize("width", [320, 375])
def test_on_a_phone_each_place_that_yspahan_asks_for_is_in_sight_and_can_be_hit(phone, width):
    page = phone.page
    page.set_viewport_size({"width": width, "height": 568})
    phone.mount("yspahan")
    asking = [ROLLED.after(f"take:{area}") for area in ("sack", "barrel", "chest", "vase")]
    asking += [position for position, action in samples("yspahan") if action.startswith("to:")]
    asking += [position.after(action) for position, action in samples("yspahan") if action == "play:stall"]
    script = f"""() => [...document.querySelectorAll("[data-spot]")].filter((spot) => {{
      const {{ x, y, width, height }} = spot.getBoundingClientRect();
      const hit = document.elementFromPoint(x + width / 2, y + height / 2) === spot;
      return hit && Math.min(width, height) >= 24 && ({IN_ITS_DRAWING})(spot);
    }}).map((spot) => spot.dataset.action)"""
    for position in asking:
        page.evaluate("scrollTo(0, 9999)")
        view = phone.show(position, afresh=True)
        settle(page)
        in_sight = page.evaluate(script)
        for turn in page.locator("[data-look]").all():
            tap(turn)
            settle(page)
            in_sight += page.evaluate(script)
        assert set(in_sight) == set(view["legal_actions"]) - {"stop"}


def test_on_a_small_phone_every_way_to_close_a_turn_is_in_sight(phone):
    closing = [one for one in random_game("yspahan", 0) if "end" in one.state.legal_actions()]
    phone.page.set_viewport_size(SMALL["viewport"])
    phone.mount("yspahan")
    phone.show(max(closing, key=lambda one: len(one.state.legal_actions())))
    choices = phone.page.locator(".b-choice").all()
    assert len(choices) > 4
    for choice in choices:
        expect(choice).to_be_in_viewport(ratio=0.99)


def test_on_a_small_phone_each_payment_for_a_large_swap_is_in_sight(phone):
    seen = ROLLED.state.view(0) | {"hand": ["swap"], "deck": 17}
    seen["seats"][0].update(gold=15, camels=9, cards=1)
    rich = games.get("yspahan").from_view(ROLLED.state.options, seen, random.Random(0))
    phone.page.set_viewport_size(SMALL["viewport"])
    phone.mount("yspahan")
    phone.show(Position(rich).after("play:swap"))
    choices = phone.page.locator(".b-choice").all()
    assert len(choices) == 24
    for choice in choices:
        expect(choice).to_be_in_viewport(ratio=0.99)
    tap(phone.page.get_by_role("button", name="Pay 12 gold for 12 camels"))
    assert phone.sent == [["pay:gold:12", 1]]


def test_on_a_small_phone_the_towers_words_stay_in_their_rows(phone):
    phone.page.set_viewport_size(SMALL["viewport"])
    phone.mount("yspahan")
    phone.show(ROLLED.after("walk:barrel", "to:s3", "draw:camel", "card:gold", "end"))
    overflow = "(words) => words.map((one) => one.parentElement.scrollWidth - one.parentElement.clientWidth)"
    assert phone.page.locator(".yspahan-used").evaluate_all(overflow) == [0, 0]


@pytest.mark.parametrize(("game", "point", "opposite"), [("yinsh", "e3", "g9"), ("yote", "a1", "f5")])
def test_a_flipped_board_is_seen_from_the_other_side(table, game, point, opposite):
    table.mount(game)
    view = table.show(start(game))
    place = spot(table, opposite).bounding_box()
    table.page.evaluate("board.flip()")
    assert spot(table, point).bounding_box() == place
    click_action(table.page, game, point, view)
    assert table.sent == [[point, 0]]
