"""Playing in the page, on a real server."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.people import ME, OPEN, ai, eventually, ok, play, start
from tests.web.harness import PHONE
from tests.web.players import click_action, key_action, tap_action
from tests.web.visitors import member, scroll_to_matches, shows


def short_of_the_end(rng):
    """Ends a turn of Yspahan when it can, and otherwise plays at random."""
    return lambda legal: "end" if "end" in legal else rng.choice(legal)


@pytest.mark.parametrize(
    ("title", "choice"),
    [("YINSH", ("Rules", "Blitz")), ("Yoté", ("Rules", "Classic")), ("Yspahan", ("Players", "4"))],
)
def test_a_whole_match_is_played_by_clicking_and_passes_its_audit(visit, title, choice):
    visitor = visit()
    page = visitor.go()
    visitor.button(f"Play the AI: {title}").click()
    visitor.choose(*choice)
    visitor.choose("AI level", "1")
    visitor.button("Start").click()
    view = visitor.play(short_of_the_end(random.Random(0)))

    why = {
        "YINSH": " took off ",
        "Yoté": " captured all 12 pieces.",
        "Yspahan": " points after the third week.",
    }
    named = view["winners"] and view["end_reason"] != "blocked"
    expect(page.locator(".ending")).to_contain_text(
        why[title] if named else re.compile("draw|blocked|could move")
    )
    actions = [event for event in visitor.api.events(view) if "action" in event]
    expect(page.locator(".moves button")).to_have_count(len(actions))
    mine = [event for event in actions if event["type"] == "acted" and event["seat"] == view["you"]]
    assert {"nonce" in event for event in mine} == {title == "Yspahan"}
    expect(page.locator(".doubt")).to_have_count(0)

    # The analysis would keep the AI busy during the next test.
    page.route("**/analysis", lambda route: route.fulfill(json={"status": "none"}))
    page.get_by_role("link", name="Review").click()
    checks = ["The chain", "What you saw", "What you played", "Dice and cards", "The signature"]
    sound = [f"{check}: sound" for check in checks if title == "Yspahan" or check != "Dice and cards"]
    expect(page.locator(".findings b")).to_have_text(sound)


def test_two_browsers_meet_through_quick_pairing_agree_a_draw_and_play_again(visit):
    ann, bo = visit(), visit(size=PHONE)
    for visitor in ann, bo:
        visitor.go()
        visitor.button("Quick pairing: Yoté").click()
        visitor.choose("Clock", "3 days")
        visitor.button("Find an opponent").click()
        if visitor is ann:
            expect(ann.page.locator(".seeking")).to_contain_text("Yoté · 3 days a turn · Casual")
            ann.page.reload()
            expect(ann.button("Cancel the search")).to_be_visible()
    assert ann.match["id"] == bo.match["id"]
    first, second = sorted((ann, bo), key=lambda visitor: visitor.match["you"])
    for ply, (visitor, pit) in enumerate([(first, "a1"), (second, "f5")]):
        expect(visitor.page).to_have_title("● Your turn · Yoté · Wye")
        (tap_action if visitor is bo else click_action)(visitor.page, "yote", pit, {"ply": ply})
    expect(first.page.get_by_role("log")).to_contain_text("drops a piece on f5")
    expect(second.page).to_have_title("Yoté · Wye")
    expect(second.page.locator(".clock.running")).to_have_text("2d 23h")

    first.button("Offer a draw").click()
    second.button("Decline").click()
    expect(first.page.locator(".moves")).to_contain_text("declined the draw")
    second.button("Offer a draw").click()
    first.button("Accept the draw").click()
    expect(second.page.locator(".ending")).to_contain_text("A drawThe players agreed to a draw.")

    old = ann.match["id"]
    ann.button("Rematch").click()
    bo.button("Accept the rematch").click()
    second.page.locator(".b-yours").wait_for()
    assert (second.match["rematch_of"], second.match["you"]) == (old, 0)


def test_a_search_can_be_cancelled(visit):
    visitor = visit()
    visitor.go()
    visitor.button("Quick pairing: Yspahan").click()
    visitor.button("Find an opponent").click()
    visitor.button("Cancel the search").click()
    expect(visitor.page.locator(".seeking")).to_be_empty()
    assert ok(visitor.api.get("/v1/tickets"))["tickets"] == []


def test_a_friend_joins_by_the_link_and_wins_by_resignation(visit):
    host, friend = visit(), visit()
    host.go()
    host.button("Invite a friend: Yoté").click()
    host.page.get_by_text("More options").click()
    host.page.get_by_label("Hop own pieces").check()
    host.choose("Blocked player", "Loses")
    expect(host.page.get_by_role("group", name="Rules")).to_contain_text("Your own rules")
    host.button("Create the table").click()
    friend.page.goto(host.page.get_by_label("Link to this table").input_value())
    friend.button("Take a seat").click()
    host.button("Resign").click()
    host.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    view = host.match
    expect(friend.page.locator(".ending")).to_contain_text(
        f"You won{view['seats'][view['you']]['name']} resigned."
    )
    assert (view["private"], view["options"]["jump_own"], view["options"]["blocked_player"]) == (
        True,
        True,
        "loses",
    )


def test_the_lobby_puts_my_turn_first_and_shows_names_as_text(visit, up):
    me, other = up.person(), member(up, "<img src=x>")
    mine, theirs = start("yinsh", me, other), start("yote", other, me)
    table, watched = other.create("yote", ME, OPEN), start("yinsh", other, up.person())
    page = visit(me).go()
    expect(page.locator(".yours .tag")).to_have_text(["Your turn", "Their turn"])
    expect(page).to_have_title("(1) Wye")
    scroll_to_matches(page)
    for match, words in (mine, "Your turn"), (table, "Join"), (watched, "Watch"):
        row = page.locator(f'main a[href$="{match["id"]}"]:has(.tag)')  # and not its live board
        expect(row).to_contain_text(other.name)
        expect(row.locator(".tag")).to_have_text(words)
    ok(other.act(other.view(theirs), "a1"))
    page.get_by_role("link", name="Your turn in Yoté").click()
    shows(page, 1)


def test_the_arrow_keys_step_through_the_moves_while_the_match_goes_on(visit, up):
    ann, bo = up.person(), up.person()
    view = play(start("yinsh", ann, bo), [ann, bo], 3)
    visitor = visit(ann)
    page = visitor.sit(view)
    for key, ply in ("ArrowLeft", 2), ("Home", 0), ("ArrowRight", 1):
        page.keyboard.press(key)
        shows(page, ply)
    expect(page.locator(".moves [aria-current]")).to_have_text(
        f"Places a ring on {ann.events(view)[3]['action']}"
    )
    play(view, [ann, bo], 1)
    expect(page.locator(".moves button")).to_have_count(4)
    shows(page, 1)
    expect(page.locator(".b-board [data-action]")).to_have_count(0)
    visitor.button("Your turn: back to the match").click()
    assert visitor.play(make=key_action, actions=1)["ply"] == 5


def test_a_hint_marks_a_legal_action(visit, up):
    person = up.person()
    visitor = visit(person)
    page = visitor.sit(view := person.create("yinsh", ME, ai()))
    visitor.button("Hint").click()
    assert page.locator(".b-hinted").get_attribute("data-action") in view["legal_actions"]


def test_a_forced_action_needs_no_click(visit, up):
    ann, bo = up.person(), up.person()
    view = start("yspahan", ann, bo)
    for seed in range(1000):
        view = (ann, bo)[view["to_act"]].view(view, min_version=view["version"])
        if view["forced_action"]:
            break
        view = ok((ann, bo)[view["to_act"]].act(view, random.Random(seed).choice(view["legal_actions"])))
    visit((ann, bo)[view["to_act"]], pace=1).sit(view)
    sent = eventually(lambda: ann.events(view, after=view["version"]), 90)[0]
    assert (sent["action"], len(sent["nonce"])) == (view["forced_action"], 32)
