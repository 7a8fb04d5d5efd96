"""Tournaments, run and played by clicking."""

import csv
import os

from playwright.sync_api import expect

from tests.support.people import eventually, ok
from tests.support.processes import run_wye
from tests.web.harness import PHONE, serious_faults
from tests.web.players import click_action, tap_action
from tests.web.visitors import member


def reads_well(*visitors):
    for page in (visitor.page for visitor in visitors):
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        assert not serious_faults(page)


def downloaded(visitor, label):
    with visitor.page.expect_download() as download:
        visitor.button(label).click()
    return download.value.path()


def test_an_evening_from_the_form_to_the_podium(visit, up):
    name, people = f"<b>Cup {os.urandom(3).hex()}", [member(up, "Ann"), member(up, "=Bo")]
    host, ann, bo = visit(member(up)), visit(people[0]), visit(people[1], size=PHONE, color_scheme="dark")
    host.go().get_by_role("link", name="Tournaments").click()
    host.button("Organise a tournament: Yoté").click()
    host.page.get_by_label("Name", exact=True).fill(name)
    host.choose("Format", "Round robin")
    host.page.get_by_label("Everybody meets twice").check()
    host.page.get_by_text("More options").click()
    host.page.get_by_label("Check-in").check()
    host.page.get_by_label("Seconds between rounds").fill("0")
    host.page.get_by_label("Seconds for a first move").fill("300")
    reads_well(host)
    host.button("Create the tournament").click()
    expect(host.page.get_by_role("heading", name=name)).to_be_visible()
    address = host.page.url.partition("#/")[2]

    for player in ann, bo:
        player.go().get_by_role("link", name="Play in a tournament").click()
        player.page.get_by_role("link", name=name).click()
        player.button("Join").click()
        expect(player.button("Withdraw")).to_be_visible()
    host.button("Open check-in").click()
    for player in ann, bo:
        player.button("Check in").click()
        expect(player.page.get_by_text("You have checked in.")).to_be_visible()
    ann.go("rules")
    host.button("Start now").click()
    host.button("Start").click()

    # Both are taken to the match, from whichever screen they had open.
    first = ann.match
    assert first["id"] == bo.match["id"]
    expect(bo.page.locator(".countdown")).to_contain_text("or the match is forfeited")
    expect(ann.page.get_by_role("button", name="Take back")).to_have_count(0)
    for ply, player in enumerate(sorted((ann, bo), key=lambda one: one.match["you"])):
        (tap_action if player is bo else click_action)(player.page, "yote", ("a1", "f5")[ply], {"ply": ply})
    host.button("Pause").click()
    expect(host.button("Resume")).to_be_visible()
    resign(bo)
    bo.page.get_by_role("link", name="Back to the tournament").click()
    expect(bo.page.get_by_text("Your rank is 2 of 2")).to_be_visible()
    expect(bo.page.get_by_text("Paused by the organiser").first).to_be_visible()
    host.button("Resume").click()
    ann.page.wait_for_url(lambda url: first["id"] not in url)
    assert ann.match["id"] == bo.match["id"] != first["id"]
    resign(bo)

    hall = visit()
    hall.go(address).get_by_role("link", name="Show on a projector").click()
    expect(hall.page.locator(".projected .place-1")).to_have_text(f"{people[0].name}1st2 points")
    host.button("Edit players and results").click()
    expect(host.page.locator(".podium")).to_be_visible()
    host.button("The round before").click()
    host.page.get_by_role("button", name="Correct").click()
    host.choose(people[1].name, "1st")
    host.page.get_by_label("Reason").fill("<i>Agreed drawn")
    host.button("Set the result").click()
    expect(host.page.get_by_text("Set by the organiser: <i>Agreed drawn")).to_be_visible()
    expect(hall.page.locator(".standings .points")).to_have_text(["1½", "½"])
    bo.page.get_by_role("link", name="Back to the tournament").click()
    expect(bo.page.locator(".cross .own .earned")).to_contain_text(["½", "0"])
    reads_well(host, bo, hall)

    rows = csv.DictReader(downloaded(bo, "Results as CSV").read_text("utf-8-sig").splitlines())
    assert [(row["name"], row["points"]) for row in rows] == [
        (people[0].name, "1.5"),
        (f"'{people[1].name}", "0.5"),
    ]
    *_, head = bo.page.locator("code").inner_text().split()
    verdict = run_wye("verify", downloaded(bo, "Signed records"), "--head", head)
    assert verdict.returncode == 0 and "All 2 counted results agree" in verdict.stdout


def resign(visitor):
    visitor.button("Resign").click()
    visitor.page.get_by_role("dialog").get_by_role("button", name="Resign").click()


def test_a_guests_arena_takes_a_stranger_by_link_and_the_organiser_removes_and_cancels(visit, up):
    host, stranger = visit(size=PHONE), visit()
    host.go("tournaments")
    host.button("Organise a tournament: Yspahan").click()
    host.page.get_by_label("Name", exact=True).fill("Caravan")
    host.choose("Clock", "3 days")
    host.choose("Format", "Arena")
    expect(host.page.get_by_label("3 days")).not_to_be_checked()
    reads_well(host)
    host.button("Create the tournament").click()
    address = host.page.get_by_label("Link to this tournament").input_value().partition("#/")[2]
    path, others = f"/v1/tournaments/{address.partition('/')[2]}", [up.person(), up.person()]
    for person in others:
        ok(person.post(f"{path}/join"))
    host.button("Start now").click()
    [match] = eventually(lambda: ok(up.stranger.get(path))["rounds"])[0]["matches"]
    host.button("Edit players and results").click()
    host.button(f"Remove {others[0].name}").click()
    host.button("Remove").click()
    expect(host.page.locator(".standings tr", has_text=others[0].name)).to_contain_text("removed")
    reads_well(host)

    stranger.go(address)
    stranger.button("Join").click()
    expect(stranger.button("Withdraw")).to_be_visible()
    others[0].resign({"id": match})
    assert {seat["player"] for seat in stranger.match["seats"]} > {others[1].id}
    host.button("Cancel the tournament").click()
    host.page.get_by_label("Reason").fill("The hall is shut.")
    host.button("Cancel it for good").click()
    expect(host.page.get_by_role("timer")).to_contain_text("The hall is shut.")


def test_a_round_robins_cross_table_shows_the_byes_that_its_points_include(visit, up):
    people = [up.person() for _ in range(3)]
    terms = {"name": "League", "game": "yote", "format": "round_robin", "clock": {"days": 3}}
    cup = ok(people[0].post("/v1/tournaments", terms))["id"]
    for person in people:
        ok(person.post(f"/v1/tournaments/{cup}/join"))
    ok(people[0].post(f"/v1/tournaments/{cup}/start"))
    page = visit(size=PHONE).go(f"tournament/{cup}")
    expect(page.locator(".cross th[scope=col]")).to_have_text(["No.", "Player", *"123", "Byes", "Points"])
    expect(page.locator(".cross tbody tr").first.locator("td")).to_have_text(["1", "", "", "", "1", "1"])
