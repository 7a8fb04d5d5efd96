"""Somebody with a browser, on a real server."""

import json
import os
import random

from playwright.sync_api import expect

from tests.support.people import Stranger
from tests.web.harness import PLAIN_HOST, serious_faults
from tests.web.players import click_action

PATIENCE_MS = 90_000
PASSWORD = "a long secret"

expect.set_options(timeout=PATIENCE_MS)


def member(server, name="Player"):
    return server.person(name=f"{name} {os.urandom(3).hex()}", password=PASSWORD)


class Visitor:
    """`plain` reaches the server by a name that is not localhost. Without a `pace`, nothing is animated."""

    def __init__(self, browser, server, person, size, *, plain=False, pace=0, **context):
        self.server, self.errors = server, []
        self.url = server.url.replace("127.0.0.1", PLAIN_HOST) if plain else server.url
        stored = {"wye:settings": {"pace": pace}}
        if person:
            guest = person.name.startswith("Guest ")
            stored["wye:me"] = {"id": person.id, "name": person.name, "token": person.token, "guest": guest}
        items = [{"name": name, "value": json.dumps(value)} for name, value in stored.items()]
        state = {"cookies": [], "origins": [{"origin": self.url, "localStorage": items}]}
        self.context = browser.new_context(storage_state=state, **size, **context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("weberror", lambda fault: self.errors.append(fault.error.stack))
        self.context.on("console", self._note)
        self.page = self.context.new_page()

    def _note(self, message):
        # The browser logs every refusal and lost connection, and the page deals with those.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.errors.append(message.text)

    def go(self, address="", page=None):
        page = page or self.page
        page.evaluate("document.querySelector('main')?.replaceChildren()")
        page.goto(f"{self.url}/#/{address}")
        page.locator("main h1").wait_for()
        return page

    def sit(self, match, page=None):
        page = self.go(f"match/{match['id']}", page)
        page.locator(".b-bar").wait_for()
        return page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def header_link(self, name):
        """The lobby below can link to the same name, once it has heard who is online or waiting."""
        return self.page.get_by_role("banner").get_by_role("link", name=name)

    def choose(self, group, label):
        self.page.get_by_role("group", name=group, exact=True).get_by_label(label, exact=True).check()

    @property
    def api(self):
        """The same player, speaking plain HTTP."""
        client = Stranger(self.server.http)
        client.token = self.page.evaluate("JSON.parse(localStorage['wye:me']).token")
        return client

    @property
    def match(self):
        """The match on screen, once there is one."""
        self.page.locator(".match .b-bar").wait_for()
        return self.api.view({"id": self.page.url.rpartition("/")[2]})

    def play(self, pick=None, make=click_action, actions=10_000):
        """Plays through the board to the end, leaving forced actions to the page. Gives the last view."""
        view, api, pick = self.match, self.api, pick or random.Random(0).choice
        while view["status"] == "playing" and actions:
            if view["legal_actions"] and not view["forced_action"]:
                make(self.page, view["game"], pick(view["legal_actions"]), view)
                actions -= 1
            ply = view["ply"]
            while view["ply"] == ply and view["status"] == "playing":
                view = api.view(view, min_version=view["version"] + 1)
        return view


def shows(page, ply):
    """Wait until the board has come to rest at this ply. The lobby's small boards, in links, do not count."""
    expect(page.locator(".b-board:not(a *)")).to_have_attribute("data-ply", str(ply))


def scroll_to_matches(page):
    """Bring the lobby's lists into sight, once the company above them has taken its room."""
    page.locator(".company .chat").wait_for()
    page.get_by_role("heading", name="Being played").evaluate("heading => heading.scrollIntoView()")


def look(page, name):
    """Check a screen for faults of access and of width. WYE_TEST_SHOTS names a folder for a picture of it."""
    assert not (faults := serious_faults(page)), (name, faults)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("WYE_TEST_SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=not page.locator("dialog").count())
