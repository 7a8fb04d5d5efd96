"""The page under trouble: many tabs, lost replies, reloads and restarts."""

import pytest
from playwright.sync_api import expect

from tests.support.people import ok, play, start
from tests.support.processes import Up
from tests.web.players import click_action
from tests.web.visitors import shows

NO_WORKER_AND_OUT_OF_SIGHT = """
  delete window.SharedWorker;
  Object.defineProperty(document, "hidden", { value: true });
"""
LISTENING = """
  window.alerts = [];
  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(words) { alerts.push(words); }
  };
  OscillatorNode.prototype.stop = () => alerts.push("sound");
  document.hasFocus = () => false;
"""


@pytest.mark.parametrize(
    "script", ["", NO_WORKER_AND_OUT_OF_SIGHT], ids=["shared worker", "no shared worker"]
)
def test_eight_tabs_stay_live_on_plain_http(visit, up, script):
    me, ann, bo = (up.person() for _ in range(3))
    matches = [start("yote", ann, me if index % 2 else bo) for index in range(8)]
    visitor = visit(me, plain=True)
    visitor.context.add_init_script(script)
    tabs = [visitor.sit(match, visitor.context.new_page()) for match in matches]
    assert tabs[0].evaluate("[isSecureContext, 'locks' in navigator]") == [False, False]
    tabs.pop(0).close()
    tabs.insert(0, visitor.sit(matches[0]))
    for match in matches:
        ok(ann.act(match, "a1"))
    for tab in tabs:
        shows(tab, 1)
    click_action(tabs[-1], "yote", "b2", {"ply": 1})
    shows(tabs[-1], 2)


def test_one_tab_sounds_and_notifies_when_it_is_my_turn(visit, up):
    me, other = up.person(), up.person()
    match, visitor = start("yote", other, me), visit(me)
    visitor.context.add_init_script(LISTENING)
    tabs = [visitor.go(), visitor.go(page=visitor.context.new_page())]
    visitor.button("Settings").click()
    visitor.page.get_by_label("Notifications").check()
    visitor.button("Close").click()
    tabs[1].wait_for_function("() => JSON.parse(localStorage['wye:settings']).notify")
    for tab in tabs:
        tab.get_by_text("Their turn").wait_for()
        tab.get_by_role("heading", name="Pick a game").click()
    ok(other.act(match, "a1"))
    for tab in tabs:
        expect(tab).to_have_title("(1) Wye")
    assert sorted(sorted(set(tab.evaluate("alerts"))) for tab in tabs) == [[], ["Your turn in Yoté", "sound"]]


def test_a_move_whose_reply_is_lost_is_sent_again_and_played_once(visit, up):
    ann, bo = up.person(), up.person()
    match, bodies = start("yspahan", ann, bo), []
    page = visit(ann).sit(match)

    def lose_the_first_reply(route):
        bodies.append(route.request.post_data_json)
        reply = route.fetch()
        route.fulfill(response=reply) if len(bodies) > 1 else route.abort()

    page.route("**/actions", lose_the_first_reply)
    with page.expect_response("**/actions"):
        click_action(page, "yspahan", "yellow:0", match)
    shows(page, 2)
    assert bodies == [bodies[0]] * 2
    assert [event["nonce"] for event in ann.events(match) if "nonce" in event] == [bodies[0]["nonce"]]


def test_a_move_that_never_left_survives_a_reload(visit, up):
    ann, bo = up.person(), up.person()
    page = visit(ann).sit(match := start("yote", ann, bo))
    page.route("**/actions", lambda route: route.abort())
    click_action(page, "yote", "c3", match)
    expect(page.locator(".offline")).to_contain_text("Offline")
    address = page.url
    page.goto("about:blank")
    page.unroute("**/actions")
    assert ann.view(match)["ply"] == 0
    page.goto(address)
    expect(page.locator(".moves button")).to_have_text(["Drops a piece on c3"])


def test_a_screen_asked_for_while_offline_opens_by_itself(visit):
    visitor = visit()
    page = visitor.go()
    visitor.context.set_offline(True)
    page.get_by_role("link", name="Leaders").click()
    expect(page.locator(".offline")).to_contain_text("Offline")
    visitor.context.set_offline(False)
    expect(page.get_by_role("heading", name="Leaders")).to_be_visible()


@pytest.mark.parametrize(
    ("screen", "file"),
    [("lobby", "hall.js"), ("lobby", "social.css"), ("match", "chat.js"), ("match", "absence.js")],
)
def test_a_part_that_was_cut_off_as_it_loaded_comes_by_itself(visit, up, screen, file):
    ann, held = up.person(), []
    match = start("yote", ann, up.person(), clock={"initial": 1800, "increment": 0})
    visitor = visit(ann)
    page = visitor.go("rules")
    page.route(f"**/{file}", lambda route: held.append(route), times=1)
    visitor.go(f"match/{match['id']}" if screen == "match" else "")
    while not held:
        page.wait_for_timeout(20)
    visitor.context.set_offline(True)
    held[0].abort()
    expect(page.locator(".offline")).to_contain_text("Offline")
    with page.expect_response(f"**/{file}"):
        visitor.context.set_offline(False)
    expect(page.get_by_role("main")).to_contain_text("Chat")


def test_play_goes_on_after_a_restart_and_a_club_asks_for_its_code(visit, tmp_path):
    with Up(tmp_path, club_code="sesame") as server:
        visitor, other = visit(server=server), server.person(club_code="sesame")
        page = visitor.sit(match := other.create("yote", {"kind": "open"}, {"kind": "me"}))
        visitor.button("Take a seat").click()
        page.get_by_label("Club code").fill("sesame")
        visitor.button("Enter").click()
        page.locator(".b-yours").wait_for()

        server.stop()
        expect(page.locator(".offline")).to_contain_text("Offline")
        click_action(page, "yote", "c3", match)
        server.start()
        shows(page, 1)
        ok(other.act({**match, "ply": 1}, "d4"))
        shows(page, 2)
        expect(page.locator(".offline")).to_be_empty()


def test_a_nonce_that_was_swapped_on_the_way_is_noticed_at_once(visit, up):
    ann, bo = up.person(), up.person()
    page = visit(ann).sit(match := start("yspahan", ann, bo))
    swap = {"action": "yellow:0", "ply": 0, "nonce": "chosen"}
    page.route("**/actions", lambda route: route.continue_(post_data=swap))
    click_action(page, "yspahan", "yellow:0", match)
    expect(page.locator(".doubt")).to_contain_text("Your move yellow:0 is not in the server's history")


def test_a_history_that_does_not_fit_its_hashes_is_noticed(visit, up):
    ann, bo = up.person(), up.person()
    view = play(start("yote", ann, bo), [ann, bo], 2)
    events = ann.events(view)
    events[3]["at"] += 1
    visitor = visit(ann)
    visitor.page.route("**/events?*", lambda route: route.fulfill(json={"events": events, "next": None}))
    expect(visitor.sit(view).locator(".doubt")).to_contain_text("Event 4 does not fit")


def test_history_that_the_server_took_back_is_replaced(visit, up):
    ann, bo = up.person(), up.person()
    view = ok(ann.act(start("yote", ann, bo), "a1"))
    events = ann.events(view)
    events[-1] |= {"action": "b2", "text": "drops a piece on b2", "hash": "0" * 64}
    visitor, lost = visit(ann), {"events": events, "next": None}
    visitor.page.route("**/events?*", lambda route: route.fulfill(json=lost), times=1)
    expect(visitor.sit(view).locator(".moves button")).to_have_text(["Drops a piece on a1"])


def test_a_revoked_token_signs_the_browser_out(visit, up):
    person = up.person()
    ok(person.delete("/v1/sessions/current"))
    visitor = visit(person)
    visitor.go()
    expect(visitor.header_link("Sign in")).to_be_visible()
