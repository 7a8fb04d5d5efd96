"""Yspahan on a phone: whatever it asks for can be seen and hit."""

import random

import pytest
from playwright.sync_api import expect

from tests.web.harness import SMALL, Position, random_game
from tests.web.players import IN_ITS_DRAWING, settle, tap
from tests.web.samples import ROLLED, samples
from wye import games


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
