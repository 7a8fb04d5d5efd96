"""Accounts, profiles and leaders, and what every screen owes a phone and a screen reader."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.people import ME, OPEN, Stranger, ai, eventually, ok, play, refused, start
from tests.web.harness import PHONE, WIDE, serious_faults
from tests.web.visitors import PASSWORD, member

DECISION = {"ply": 1, "seat": 1, "best": "a1", "before": 0.6, "after": 0.2, "label": "blunder"}
GRAPH = [{"ply": 0, "values": [0.4, 0.6]}, {"ply": 2, "values": [0.8, 0.2]}]
ANALYSIS = {"decisions": [DECISION], "mistakes": [DECISION], "graph": GRAPH, "complete": True}


@pytest.fixture(scope="module")
def rated(browser, up):
    """A winner with a long name, and the match that they won."""
    winner, loser = member(up, "<i>" + "W" * 28), member(up)
    view = loser.resign(play(start("yinsh", winner, loser, rated=True), [winner, loser], 8))
    eventually(lambda: ok(winner.get("/v1/me"))["ratings"])
    return winner, view


def test_a_guest_takes_a_name_makes_a_token_and_at_last_erases_the_account(visit, up):
    guest, name = up.person(), f"Zoë {os.urandom(3).hex()}"
    guest.create("yote", ME, OPEN, private=True)
    visitor = visit(guest)
    page = visitor.go("account")

    def enter(panel, password):
        page.locator(".panel", has_text=panel).get_by_label("Name").fill(name)
        page.locator(".panel", has_text=panel).get_by_label("Password").fill(password)
        page.keyboard.press("Enter")

    enter("New here?", PASSWORD)
    expect(page.locator(".yours li")).to_have_count(1)
    visitor.header_link(name).click()
    page.get_by_label("Name of a new token").fill("my bot")
    visitor.button("Make a token").click()
    program = Stranger(up.http)
    program.token = page.get_by_label("Your new token").input_value()
    assert ok(program.get("/v1/me"))["id"] == guest.id
    visitor.button("Revoke my bot").click()
    visitor.button("Revoke").click()
    expect(visitor.button("Revoke my bot")).to_have_count(0)
    assert refused(program.get("/v1/me")) == (401, "bad_token")

    page.get_by_label("Present password").fill(PASSWORD)
    page.get_by_label("New password").fill("another secret")
    visitor.button("Change the password").click()
    page.get_by_text("Your password is changed").click()
    visitor.button("Sign out").click()
    enter("Have a name?", PASSWORD)
    expect(page.get_by_text("No account has that name and password.")).to_be_visible()
    enter("Have a name?", "another secret")
    visitor.header_link(name).click()
    visitor.button("Erase the account").click()
    page.get_by_role("dialog").get_by_label("Password").fill("another secret")
    visitor.button("Erase it for good").click()
    expect(visitor.header_link("Sign in")).to_be_visible()
    assert ok(up.stranger.get("/v1/players", name=name))["players"] == []


def test_a_leader_has_a_profile_with_a_chart_and_can_be_invited(visit, rated):
    winner, view = rated
    visitor, seat = visit(), view["seats"][0]
    page = visitor.go("leaders")
    page.get_by_role("link", name=winner.name).click()
    expect(page.get_by_role("img", name=f"The rating went from 1500 to {seat['rating']}")).to_be_visible()
    expect(page.locator(f'a[href$="{view["id"]}"] .tag')).to_have_text(f"Won +{seat['rating_change']}")
    visitor.button("Invite to Yoté").click()
    visitor.button("Create the table").click()
    expect(page.get_by_role("heading", name=f"Waiting for {winner.name}")).to_be_visible()
    ok(winner.command(visitor.match, "leave"))
    expect(page.locator(".ending")).to_contain_text("The invitation was declined.")


def test_a_chosen_theme_outlasts_a_reload(visit):
    visitor = visit(color_scheme="light")
    page = visitor.go("rules")
    visitor.button("Settings").click()
    visitor.choose("Theme", "Dark")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "light"), (PHONE, "dark")], ids=["wide", "phone"])
def test_every_screen_fits_and_axe_finds_nothing_serious(visit, rated, size, scheme):
    person, finished = rated
    timed = person.create("yspahan", ME, ai(), ai(), ai(), clock={"days": 3})
    visitor = visit(person, size=size, color_scheme=scheme)
    page = visitor.page
    page.route("**/analysis", lambda route: route.fulfill(json={"status": "done", "analysis": ANALYSIS}))

    def look(ready):
        page.locator(ready).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= size["viewport"]["width"], page.url
        assert not serious_faults(page), page.url

    for address, ready in {
        f"match/{timed['id']}": ".b-yours",
        f"match/{person.create('yote', ME, OPEN)['id']}": ".copyable",
        f"match/{finished['id']}": ".ending",
        f"review/{finished['id']}": ".review:has(.graph) .findings",
        f"match/{'a' * 16}": ".apology",
        f"player/{person.id}": ".rating-chart",
        "leaders": ".ranking",
        "rules/yote": ".b-rules",
        "tournaments": ".paged",
        "account": "[data-token]",
        "import": "form",
        f"history?player={person.id}&result=won": ".finder .rows",
        "": ".lobby:has(.yours li) .columns li",
    }.items():
        visitor.go(address)
        look(ready)
    visitor.button("Invite a friend: Yoté").click()
    page.get_by_text("More options").click()
    look("details[open]")
    page.keyboard.press("Escape")
    visitor.button("Settings").click()
    look("dialog")
