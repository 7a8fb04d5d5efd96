"""The review: importing, the analysis, downloads, and the audit in the browser."""

import copy
import json

import pytest
from msgspec import to_builtins
from playwright.sync_api import expect

from tests.support.people import ok, play, start
from tests.support.processes import run_wye
from tests.web.harness import random_game
from tests.web.visitors import shows
from wye.advice.model import Review
from wye.ai.analysis import analyse

AUDIT = """async (text) => {
  const [record, keys, receipts] = JSON.parse(text);
  const { audit } = await import(new URL("review/audit.js", document.querySelector("script").src));
  const found = await audit(record, { id: record.match, keys, receipts, hasChance: true });
  return Object.fromEntries(found.map(({ title, sound }) => [title, sound]));
}"""


def test_an_imported_game_is_analysed_and_its_record_verifies(visit, tmp_path):
    last = random_game("yote", 0, preset="classic")[-1]
    actions = [event["action"] for event in last.events]
    # The server's own analysis gives way to all other work, so on a busy machine it can take any time.
    analysis = analyse("yote", {"preset": "classic"}, actions, seconds=1)
    replies = {"POST": Review("pending"), "GET": Review("done", analysis)}
    visitor = visit()
    page = visitor.go("import")
    page.route("**/analysis", lambda route: route.fulfill(json=to_builtins(replies[route.request.method])))
    page.get_by_label("Or the moves").fill("a1 a1")
    visitor.choose("Game", "Yoté")
    visitor.button("Import and review").click()
    expect(page.locator(".fault")).to_contain_text("line 1")
    file = tmp_path / "game.txt"
    file.write_text(" ".join(actions))
    page.get_by_label("A file").set_input_files(file)
    page.get_by_label("Options").fill("preset=classic")
    visitor.button("Import and review").click()

    slider = page.get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuenow", str(len(last.events)))
    worst = analysis.mistakes[0]
    page.get_by_role("list", name="The biggest mistakes").get_by_role("button").first.click()
    shows(page, worst.ply)
    expect(page.locator(".b-note")).to_contain_text("Better:")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".remark .verdict")).to_have_text(worst.label)
    expect(slider).to_have_attribute("aria-valuenow", str(worst.ply + 1))

    with page.expect_download() as download:
        visitor.button("Signed record").click()
    assert run_wye("verify", download.value.path()).returncode == 0


def test_on_plain_http_the_audit_says_why_it_cannot_run(visit, up):
    ann, bo = up.person(), up.person()
    view = ann.resign(start("yote", ann, bo))
    page = visit(plain=True).go(f"review/{view['id']}")
    expect(page.get_by_text("browsers offer their cryptography only on localhost and HTTPS")).to_be_visible()
    expect(page.locator("code")).to_have_text(f"wye verify yote-{view['id']}.json")


@pytest.fixture
def long_match(site):
    """A record in which the deck runs out, with its keys and the receipts of its first player."""
    people = site.people(4)
    view = start("yspahan", *people)
    while view["status"] == "playing":
        person = people[view["to_act"]]
        site.work()
        legal = person.view(view)["legal_actions"]
        eager = [
            action
            for verb in ("play", "build", "boost", "draw")
            for action in legal
            if action.startswith(verb)
        ]
        view = ok(person.act(view, (eager or legal)[0], nonce=f"n{view['ply']}"))
    record = ok(site.stranger.get(f"/v1/matches/{view['id']}/record"))
    events = record["events"]
    assert sum(event["type"] == "dealt" for event in events) > 36
    mine = [event for event in events if event["type"] == "acted" and event["seat"] == 0]
    receipts = {"heads": {event["hash"]: event["version"] for event in mine}, "sent": copy.deepcopy(mine)}
    return record, ok(site.stranger.get("/v1/keys"))["keys"], receipts


def test_the_audit_finds_each_kind_of_forgery(visit, long_match):
    page = visit().go("rules")

    def faults(kind=None, **forged):
        record, keys, receipts = copy.deepcopy(long_match)
        next((event for event in record["events"] if event["type"] == kind), record).update(forged)
        found = page.evaluate(AUDIT, json.dumps([record, keys, receipts]))
        return {title for title, sound in found.items() if not sound}

    assert faults() == set()
    assert faults("rolled", action="roll:666666666") == {"The chain", "Dice and cards"}
    assert faults("dealt", action="card:none") == {"Dice and cards"}
    assert faults("dealt", salt="0" * 32) == {"Dice and cards"}
    assert faults("ended", secret="0" * 64) == {"The chain", "Dice and cards"}
    assert faults("acted", nonce="other") == {"The chain", "What you played", "Dice and cards"}
    assert faults("acted", hash="0" * 64) == {"The chain", "What you saw"}
    assert faults(names=["A", "B", "C", "D"]) == {"The signature"}
    assert faults(public_key="0" * 64) == {"The signature"}


def test_stepping_passes_over_the_dice(visit, up):
    ann, bo = up.person(), up.person()
    view = ann.resign(play(start("yspahan", ann, bo), [ann, bo], 2))
    page = visit().go(f"review/{view['id']}")
    for key, ply in ("Home", 0), ("ArrowRight", 2), ("ArrowLeft", 0):
        page.keyboard.press(key)
        shows(page, ply)
