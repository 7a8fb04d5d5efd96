"""The history screen, a profile's totals, and the list of imports."""

import csv
import datetime
import json

import pytest
from playwright.sync_api import expect

from tests.support.people import eventually, ok, play, start
from tests.web.visitors import member


@pytest.fixture(scope="module")
def rivals(browser, up):
    """Ann, Bo, and Ann's one rated loss to him. She also beat him twice, once in private, and lost to Cy."""
    ann, bo, cy = member(up, "=Ann"), member(up, "Bo"), member(up, "Cy")
    loss = ann.resign(play(start("yinsh", ann, bo, rated=True), [ann, bo], 8))
    ann.resign(play(start("yinsh", ann, cy, rated=True), [ann, cy], 8))
    for private in (False, True):
        bo.resign(start("yote", ann, bo, private=private))

    def played():
        return sum(game["played"] for game in ok(ann.get(f"/v1/players/{ann.id}/stats"))["games"].values())

    eventually(lambda: played() == 4)
    return ann, bo, loss


def test_a_search_finds_a_match_and_its_address_shows_it_to_somebody_else(visit, rivals):
    ann, bo, loss = rivals
    visitor = visit(timezone_id="UTC")
    page, today = (
        visitor.go("history"),
        datetime.datetime.fromtimestamp(loss["created_at"] / 1000, datetime.UTC).date(),
    )
    page.get_by_label("Opponent").fill(bo.name)
    visitor.button("Search").click()
    expect(page.get_by_role("alert").filter(has_text="Name a player")).to_be_visible()
    page.get_by_label("Player", exact=True).fill(ann.name.upper())
    visitor.choose("The player's result", "Lost")
    visitor.choose("Kind", "Rated")
    for box in ("From", "To"):
        page.get_by_label(box, exact=True).fill(str(today))
    visitor.button("Search").click()
    page.wait_for_url("**result=lost**")

    other = visit(timezone_id="UTC")
    shared = other.go(page.url.partition("#/")[2])
    expect(shared.locator(".rows a")).to_have_attribute("href", f"#/match/{loss['id']}")
    expect(shared.get_by_label("Opponent")).to_have_value(bo.name)
    files = []
    for label in ("Results as CSV", "Signed records"):
        with shared.expect_download() as download:
            other.button(label).click()
        files.append(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["name_1"] for row in csv.DictReader(files[0])] == [f"'{ann.name}"]
    assert [json.loads(line)["match"] for line in files[1]] == [loss["id"]]

    shared.get_by_label("To", exact=True).fill(str(today - datetime.timedelta(1)))
    other.button("Search").click()
    expect(shared.get_by_text("No match fits.")).to_be_visible()


def test_a_profile_has_totals_and_your_record_against_that_player(visit, rivals):
    ann, bo, loss = rivals
    page = visit().go(f"player/{ann.id}")
    expect(page.locator(".totals tbody tr")).to_have_text(["YINSH2002", "Yoté1100"])
    page = visit(bo).go(f"player/{ann.id}")
    yours = page.locator(".panel", has_text="Your results against them")
    expect(yours.locator("tbody tr")).to_have_text(["YINSH1100", "Yoté2002"])
    yours.get_by_role("link", name="YINSH: 1 won").click()
    expect(page.locator(".finder .rows a")).to_have_attribute("href", f"#/match/{loss['id']}")


def test_an_import_is_listed_on_another_device_and_deleted_there(visit, up):
    owner = member(up)
    view = ok(owner.request("POST", "/v1/imports", content="White: Ann\nBlack: <b>Bo\ne7 e8 resign"))
    visitor = visit(owner)
    page = visitor.go("import")
    visitor.button("Delete YINSH: Ann, <b>Bo").click()
    visitor.button("Delete").click()
    expect(page.get_by_text("None yet.")).to_be_visible()
    assert owner.get(f"/v1/matches/{view['id']}").status_code == 404
