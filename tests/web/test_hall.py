"""The lobby's offers, people and small boards, and claiming a match."""

import pytest
from playwright.sync_api import expect

from tests.support.people import ok, play, start
from tests.support.processes import Up
from tests.web.harness import PHONE
from tests.web.visitors import look, member, scroll_to_matches, shows


@pytest.fixture(scope="module")
def hall(browser, tmp_path_factory):
    with Up(tmp_path_factory.mktemp("hall"), ai_processes=1) as server:
        yield server


def test_a_search_for_two_clocks_is_seen_and_accepted_in_one_click(visit, hall):
    ann, bot, pair = member(hall, "Ann"), member(hall, "Voter"), [member(hall), member(hall)]
    (
        ok(bot.post("/v1/me/bot")),
        ok(bot.post("/v1/tickets", {"game": "yinsh", "rated": True, "clock": {"days": 2}})),
    )
    ok(ann.post("/v1/lobby/chat", {"text": "Anybody for Yoté?"}))
    matches = [play(start(game, *pair), pair, 16) for game in ("yspahan", "yinsh", "yote")]
    seeker, stranger = visit(ann, server=hall), visit(server=hall, size=PHONE, color_scheme="dark")
    desk = seeker.go()
    seeker.button("Quick pairing: Yoté").click()
    seeker.choose("Also accept", "3 days")
    look(desk, "search-wide")
    seeker.button("Find an opponent").click()
    expect(desk.locator(".seeking > div")).to_contain_text([" or "])

    phone = stranger.go()
    expect(phone.locator(".people")).to_contain_text(ann.name)
    for page in (desk, phone):
        scroll_to_matches(page)
        expect(page.locator(".public .rows li")).to_have_count(3)
        page.locator(".small-print").scroll_into_view_if_needed()
        expect(page.locator(".small-board .b-drawing")).to_have_count(3)
    play(matches[2], pair, 1)
    expect(phone.locator(f'[href$="{matches[2]["id"]}"] .b-board')).to_have_attribute("data-ply", "17")
    look(desk, "lobby-wide"), look(phone, "lobby-phone")
    stranger.button(f"Play {ann.name}: Yoté · 3 days a turn · Casual").click()
    assert seeker.match["id"] == stranger.match["id"] and seeker.match["clock"] == {"days": 3}
    look(stranger.go("leaders"), "leaders-phone")


def test_the_one_who_stayed_claims_from_one_who_closed_the_browser(visit, hall):
    ann, bo = member(hall, "Ann"), member(hall, "Bo")
    leaver, stayer = visit(ann, server=hall), visit(bo, server=hall, size=PHONE)
    match = play(start("yote", ann, bo, clock={"initial": 1800}), [ann, bo], 2)
    shows(leaver.sit(match), 2)
    page = stayer.sit(match)
    leaver.context.close()
    expect(page.locator(".notices")).to_contain_text(f"{ann.name} has left")
    expect(stayer.button("Claim the win")).to_be_visible()
    look(page, "claim-phone")
    stayer.button("Claim the win").click()
    expect(page.locator(".ending")).to_contain_text(f"{ann.name} left")
