"""An organiser's evening in the browser, in a club for members."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.people import Person, ok, play, start
from tests.support.processes import Up, run_wye
from tests.web.harness import PHONE
from tests.web.visitors import PASSWORD, look


@pytest.fixture(scope="module")
def club(browser, tmp_path_factory):
    settings = {
        "members_only": True,
        "club_name": "The <i>Ring</i> Club",
        "notice": "Fridays at 19:00.\nBring tea.",
    }
    with Up(tmp_path_factory.mktemp("club"), **settings) as server:
        code = run_wye("player", "invite", "--data", server.data).stdout.strip().rpartition("/")[2]
        server.admin = Person(server.http, name="Ada", password=PASSWORD, invitation=code)
        assert run_wye("player", "promote", "Ada", "--data", server.data).returncode == 0
        yield server


def member(club, name):
    code = ok(club.admin.post("/v1/admin/invitations", {"why": "A test"}))["code"]
    return Person(club.http, name=name, password=PASSWORD, invitation=code)


def give_reason(page, label="Why", why="A test"):
    page.locator("dialog").get_by_label(label, exact=True).fill(why)
    page.keyboard.press("Enter")


def test_a_stranger_is_told_how_to_join_and_comes_in_by_a_link(visit, club):
    admin, stranger = visit(club.admin, server=club), visit(server=club, size=PHONE, color_scheme="dark")
    page = stranger.go("leaders")
    expect(page.locator("main h1")).to_have_text("The <i>Ring</i> Club")
    for words in ("Bring tea.", "You need an invitation", "Lost your password?"):
        expect(page.locator("main")).to_contain_text(words)
    look(page, "door")

    desk = admin.go()
    look(desk, "lobby")
    desk.get_by_role("link", name="Run the club").click()
    desk.get_by_role("link", name="Invitations").click()
    admin.button("Invite somebody").click()
    give_reason(desk, "Who it is for", "A friend")
    link = desk.get_by_label("The link").input_value()
    look(desk, "invitation")

    page.goto(link)
    expect(page.locator("main h1")).to_contain_text("Join")
    page.get_by_label("Name").fill("Cy")
    page.get_by_label("Password").fill(PASSWORD)
    look(page, "join")
    page.keyboard.press("Enter")
    expect(page.locator("main h1")).to_have_text("Pick a game")
    expect(page.locator("main")).not_to_contain_text("No sign-up")

    admin.go("admin/members")
    desk.get_by_label("Part of a name").fill("cy")
    admin.button("Find").click()
    expect(desk.locator(".rows li")).to_have_count(1)
    desk.locator(".rows a").click()
    admin.button("Reset the password").click()
    give_reason(desk)
    link = desk.get_by_label("The link").input_value()
    page = visit(server=club).page
    page.goto(link)
    page.get_by_label("New password").fill("a new long secret")
    page.keyboard.press("Enter")
    expect(page.locator(".account")).to_have_text("Cy")
    expect(page.locator("main h1")).to_have_text("Pick a game")


@pytest.mark.parametrize("look_of", [{}, {"size": PHONE, "color_scheme": "dark"}], ids=["wide", "phone"])
def test_a_report_leads_to_the_evidence_a_ruling_and_a_ban(visit, club, look_of):
    tag = "phone" if look_of else "wide"
    cheat, victim = people = member(club, f"<b>Sly {tag}"), member(club, f"Bo {tag}")
    match = victim.resign(play(start("yinsh", *people, rated=True), people, 14))
    reporter, admin = visit(victim, server=club, **look_of), visit(club.admin, server=club, **look_of)
    page = reporter.sit(match)
    reporter.button("Report a player").click()
    page.get_by_label("What happened").fill("Every move took three seconds. <script>")
    look(page, f"report-{tag}")
    reporter.button("Send the report").click()
    expect(page.locator("dialog")).to_have_count(0)
    look(page, f"match-{tag}")

    desk = admin.go("admin")
    expect(desk.locator("blockquote")).to_contain_text("<script>")
    look(desk, f"reports-{tag}")
    admin.button("Rule on the match").click()
    admin.choose("Result", f"Bo {tag} wins")
    look(desk, f"ruling-{tag}")
    give_reason(desk)
    expect(desk.locator("dialog")).to_have_count(0)
    assert victim.view(match)["winners"] == [1]

    desk.get_by_role("link", name="See the evidence").click()
    admin.button("Have the engine go over them").click()
    # On a busy machine an analysis gets next to no CPU, so it need not be done yet.
    expect(desk.locator("tr", has_text=f"Bo {tag}")).to_contain_text(re.compile("Under way|%"))
    look(desk, f"evidence-{tag}")
    admin.button("Void 1 rated match").click()
    give_reason(desk)
    expect(desk.locator("main")).to_contain_text("No rated match in this period")
    admin.button("Ban").click()
    give_reason(desk, why="Engine use")
    expect(admin.button("Lift the ban")).to_be_visible()
    assert victim.view(match)["void"]

    admin.go("admin")
    admin.button("Close").click()
    give_reason(desk, "What came of it", "Banned")
    expect(desk.locator("main")).to_contain_text("No report is open")
    for part, words in (
        ("log", f"Ada banned {cheat.name}"),
        ("members", "banned"),
        ("health", "Last good backup"),
    ):
        expect(admin.go(f"admin/{part}").locator("main")).to_contain_text(words)
        look(desk, f"{part}-{tag}")
    expect(visit(cheat, server=club).go().locator("body")).to_contain_text("has banned this account")
    expect(reporter.go("admin").locator("main")).to_contain_text("for the club's staff")
