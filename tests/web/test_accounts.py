"""Signing in and out, and what the page says of a table."""

from playwright.sync_api import expect

from tests.support.people import ME, OPEN, invite, ok, play, start
from tests.web.visitors import PASSWORD, member


def fill(page, heading, name):
    sheet = page.locator(".panel", has_text=heading)
    sheet.get_by_label("Name").fill(name)
    sheet.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_a_stranger_at_a_rated_table_takes_a_name_though_a_reply_is_lost_and_comes_back(visit, up):
    host = member(up)
    table, visitor = host.create("yote", rated=True, accounts_only=True, private=True), visit()
    page = visitor.sit(table)
    page.get_by_role("link", name="Take a name, or sign in").click()
    page.route("**/v1/players", lambda route: (route.fetch(), route.abort()), times=1)
    fill(page, "New here?", f"New {host.name}")
    expect(page.locator(".fault").first).to_contain_text("cannot be reached")
    page.keyboard.press("Enter")
    visitor.button("Take a seat").click()
    expect(visitor.button("Resign")).to_be_visible()
    assert host.view(table)["rated"]


def test_an_invited_guest_is_warned_of_their_matches_and_signs_in_to_the_table(visit, up):
    host, ann, guest = member(up), member(up), up.person()
    guest.resign(start("yote", guest, host))
    visitor = visit(guest)
    page = visitor.sit(host.create("yote", ME, invite(ann), clock={"initial": 5}))
    expect(page.locator(".heading")).to_contain_text("5s+0")
    page.locator(".notice").get_by_role("link", name="Sign in").click()
    fill(page, "Have a name?", ann.name)
    page.get_by_role("dialog", name="Leave your matches behind?").get_by_role(
        "button", name="Sign in"
    ).click()
    expect(visitor.button("Accept")).to_be_visible()


def test_signing_out_ends_the_search_and_leaves_nothing(visit, up):
    ann = member(up)
    visitor = visit(ann)
    ann.token = ok(ann.post("/v1/me/tokens", {"name": "another"}))["token"]
    page = visitor.go()
    visitor.button("Quick pairing: YINSH").click()
    visitor.choose("Clock", "30+20")
    visitor.button("Find an opponent").click()
    expect(page.locator(".seeking")).to_contain_text("Looking for an opponent")
    expect(visitor.go("account").locator("main")).to_contain_text("This browser")
    visitor.button("Sign out").click()
    expect(visitor.button("Take this name")).to_be_visible()
    assert ok(ann.get("/v1/tickets"))["tickets"] == []
    assert page.evaluate("Object.keys(localStorage)") == ["wye:settings"]


def test_an_ended_session_is_told_in_plain_words(visit, up):
    visitor = visit(ann := member(up))
    page = visitor.go()
    visitor.button("Play the AI: Yoté").click()
    ok(ann.delete("/v1/sessions/current"))
    page.evaluate("document.querySelector('dialog form')?.requestSubmit()")
    expect(page.locator(".toasts")).to_contain_text("You have been signed out.")


def test_a_draw_that_is_offered_again_at_once_is_not_thrust_on_the_player(visit, up):
    ann, bo = up.person(), up.person()
    match, visitor = start("yote", ann, bo), visit(ann)
    page = visitor.sit(match)
    ok(bo.command(match, "draw"))
    expect(page.locator(".offers")).to_contain_text("offers a draw")
    play(match, [ann, bo], 2)
    ok(bo.command(match, "draw"))
    expect(page.locator(".commands")).to_contain_text("Accept the draw")
    expect(page.locator(".offers")).to_be_empty()


def test_rows_tell_of_turns_deadlines_and_draws_and_names_complete(visit, up):
    ann, bo, cy = member(up), member(up, "Bruno"), member(up)
    drawn = play(start("yote", ann, bo, rated=True), [ann, bo], 6)
    ok(ann.command(drawn, "draw")), ok(bo.command(drawn, "draw"))
    slow = bo.create("yspahan", ME, OPEN, OPEN, clock={"days": 2})
    cy.join(slow), ann.join(slow), ann.resign(slow)
    visitor = visit(ann)
    rows = visitor.go(f"player/{ann.id}").locator(".rows")
    for words in ("A draw +0", "You are out", f"{bo.name} to play · due"):
        expect(rows).to_contain_text(words)
    page = visitor.go()
    visitor.button("Invite a friend: Yoté").click()
    visitor.button(cy.name).click()
    expect(page.get_by_label("Friend's name")).to_have_value(cy.name)
    page.get_by_label("Friend's name").fill(bo.name[:-2].lower())
    expect(page.locator(f'datalist option[value="{bo.name}"]')).to_be_attached()
