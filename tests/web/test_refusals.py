"""What the boards say about a move that the rules refuse, or force."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.harness import random_game, start
from tests.web.players import centre, click_action, settle
from tests.web.samples import CHAIN, GAMES, RINGS, ROLLED, samples

ONLY_A_JUMP = "a1 d1 a2 d2 a3 c3 a4 c4 a5 c5 b1 e1 b2 e2 b3 d3 b4 d4 b5 f1 c1 f2 c2 f3"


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
