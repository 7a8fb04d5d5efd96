"""Alerts from the browser's side, on a real server with a push service and a mail server on loopback."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.people import eventually, ok, play, start
from tests.support.post import MailServer, PushService
from tests.support.processes import Up
from tests.web.harness import PHONE
from tests.web.visitors import PASSWORD, look, member

# A browser subscribes only at its maker's service, so that one call is replaced.
SUBSCRIBING = """
const { endpoint, ...keys } = %s;
const made = { endpoint, toJSON: () => ({ endpoint, keys }), unsubscribe: async () => delete window.pushKey };
PushManager.prototype.subscribe = async (terms) => (window.pushKey = terms.applicationServerKey) && made;
PushManager.prototype.getSubscription = async () => (window.pushKey ? made : null);
"""


@pytest.fixture(scope="module")
def club(browser, tmp_path_factory):
    with PushService() as push, MailServer() as mail:
        settings = {"push_services": push.origin, "ai_processes": 1, **mail.settings}
        with Up(tmp_path_factory.mktemp("alerts"), **settings) as server:
            server.push, server.mail = push, mail
            yield server
            assert "Traceback" not in server.log.read_text()


def test_a_device_subscribes_is_told_once_away_and_its_worker_serves_nothing(visit, club):
    ann, bo = member(club, "Ann"), member(club, "Bo")
    visitor = visit(ann, server=club, size=PHONE, color_scheme="dark", permissions=["notifications"])
    visitor.context.add_init_script(SUBSCRIBING % json.dumps(club.push.subscription))
    page = visitor.go("account")
    visitor.button("Notify this device").click()
    expect(visitor.button("Stop notifying this device")).to_be_visible()
    look(page, "alerts-phone")
    tools = visitor.context.new_cdp_session(page)
    manifest = tools.send("Page.getAppManifest")
    assert manifest["errors"] == [] and manifest["manifest"]["startUrl"] == f"{club.url}/"
    assert not page.reload().from_service_worker and page.evaluate(
        "navigator.serviceWorker.controller !== null"
    )
    assert page.evaluate("caches.keys()") == []

    page.goto("about:blank")
    match = start("yote", ann, bo, clock={"days": 1})
    ((_, message),) = eventually(lambda: club.push.requests, 80)
    assert message["path"] == f"#/match/{match['id']}"
    (worker,) = visitor.context.service_workers
    shown = worker.evaluate(
        """(data) => new Promise((resolve) => {
          registration.showNotification = async (title, { body }) => resolve([title, body]);
          dispatchEvent(Object.assign(new PushEvent("push", { data }), { waitUntil() {} }));
        })""",
        json.dumps(message),
    )
    assert shown == ["Your turn in Yoté", f"Yoté with {bo.name}."]


def test_play_goes_on_while_the_push_service_hangs(club):
    ann, bo = club.person(), club.person()
    club.push.answer, before = "hang", len(club.push.requests)
    ok(ann.post("/v1/me/push", club.push.subscription))
    match = start("yote", ann, bo)
    eventually(lambda: len(club.push.requests) > before)
    assert play(match, [ann, bo], 10)["ply"] == 10 and club.stranger.get("/readyz").is_success


def test_an_address_is_confirmed_unsubscribed_and_resets_the_password(visit, club):
    ann, mail = member(club, "Ann"), club.mail
    owner, elsewhere = visit(ann, server=club), visit(server=club, size=PHONE)
    page = owner.go("account")
    owner.button("Add an e-mail address").click()
    page.get_by_label("E-mail address").fill("ann@wye.test")
    page.get_by_label("Your password").fill(PASSWORD)
    look(page, "address-wide")
    owner.button("Send me a link").click()
    eventually(lambda: mail.messages)
    phone = elsewhere.go(f"confirm/{mail.code('confirm')}")
    look(phone, "confirm-phone")
    elsewhere.button("Confirm").click()
    expect(phone.locator("h1")).to_have_text("Your address is confirmed")
    page.reload()
    expect(page.get_by_label("By e-mail")).to_be_checked()
    look(page, "alerts-wide")

    start("yote", ann, club.person(), clock={"days": 1})
    owner.context.close()
    eventually(lambda: len(mail.messages) == 2, 80)
    expect(elsewhere.go(f"unsubscribe/{mail.code('unsubscribe')}").locator("h1")).to_have_text(
        "You are unsubscribed"
    )
    elsewhere.go("account")
    elsewhere.button("Get a link by e-mail").click()
    phone.get_by_role("dialog").get_by_label("Name").fill(ann.name)
    elsewhere.button("Send the link").click()
    eventually(lambda: len(mail.messages) == 3)
    elsewhere.go(f"reset/{mail.code('reset')}").get_by_label("New password").fill("another secret")
    elsewhere.button("Set it and sign in").click()
    expect(phone.locator(".toasts")).to_contain_text(f"Welcome, {ann.name}")
