"""What the boards do about a slip of the finger, and about a short clock."""

import random

import pytest
from playwright.sync_api import Locator, expect

from tests.web.harness import kind_of, random_game, start
from tests.web.players import centre, click_action, make_action, one_moment, tap
from tests.web.samples import CHAIN, GAMES, RINGS, ROLLED, samples
from wye import games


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


@pytest.mark.parametrize(("game", "point", "opposite"), [("yinsh", "e3", "g9"), ("yote", "a1", "f5")])
def test_a_flipped_board_is_seen_from_the_other_side(table, game, point, opposite):
    table.mount(game)
    view = table.show(start(game))
    place = spot(table, opposite).bounding_box()
    table.page.evaluate("board.flip()")
    assert spot(table, point).bounding_box() == place
    click_action(table.page, game, point, view)
    assert table.sent == [[point, 0]]
