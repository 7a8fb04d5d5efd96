"""A board on a page of its own, driven from the rules. The browser is handed the files: no server runs."""

import json
import os
import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, Route, sync_playwright

from tests.support.tools import lacking, need
from wye import games

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
BOARDS = ROOT / "services/wye_web/static/boards"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "require-trusted-types-for 'script'"
)
NAMES = ["Ada", "<b>Bo</b>", "Computer, level 3", "Di"]
PLAIN_HOST = "wye.test"
FLAGS = [
    # A name other than localhost, to which browsers deny their cryptography.
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1",
    "--no-proxy-server",
    # The rest save time. Each new window would load the address bar's own pages, for one.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,HttpsUpgrades,MediaRouter,PaintHolding",
    "--enable-features=NetworkServiceInProcess2",
    "--process-per-site",
    "--disable-gpu",
]
WIDE = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
SMALL = PHONE | {"viewport": {"width": 320, "height": 568}}
SIDEWAYS = PHONE | {"viewport": {"width": 667, "height": 375}}


@dataclass(frozen=True)
class Position:
    state: games.State
    events: tuple[dict, ...] = ()

    def after(self, *actions: str) -> "Position":
        state, events = self.state, self.events
        for action in actions:
            seat = state.private_to if state.to_act == games.CHANCE else state.to_act
            event = {"ply": len(events), "action": action, "text": state.describe(action)}
            kind = {"type": "rolled"} if seat is None else {"type": "acted", "seat": seat}
            state, events = state.apply(action), (*events, event | kind)
        return Position(state, events)

    def refusal(self, action: str) -> str:
        try:
            self.state.apply(action)
        except games.IllegalAction as refusal:
            return str(refusal)
        raise AssertionError(f"{action} is legal")

    def events_for(self, you: int | None) -> list[dict]:
        hidden = {"action": "card:?", "text": "draws a card"}
        return [
            event | hidden if event["action"].startswith("card:") and event["seat"] != you else event
            for event in self.events
        ]

    def view(self, you: int | str | None = "mover") -> dict:
        state = self.state
        you = (state.to_act or 0) if you == "mover" else you
        return {
            "status": "finished" if state.to_act is None else "playing",
            "options": dict(state.options),
            "ply": len(self.events),
            "you": you,
            "to_act": state.to_act,
            "legal_actions": state.legal_actions() if you == state.to_act else [],
            "board": state.view(you),
            "scores": state.scores,
            "winners": state.winners,
        }


def start(game: str, **options) -> Position:
    return Position(games.get(game).new(options))


@cache
def random_game(game: str, seed: int, **options) -> list[Position]:
    """Each position that a viewer can be shown. Kinds of action are equally likely, so rare ones come up."""
    rng, position, positions = random.Random(seed), start(game, **options), []
    while True:
        state = position.state
        if state.to_act == games.CHANCE:
            position = position.after(state.sample_chance(rng))
            continue
        positions.append(position)
        if state.to_act is None:
            return positions
        legal = state.legal_actions()
        kind = rng.choice(sorted({kind_of(game, action) for action in legal}))
        position = position.after(rng.choice([action for action in legal if kind_of(game, action) == kind]))


def kind_of(game: str, action: str) -> str:
    """An action without its particulars, such as `.-.` for a move or `build:free`."""
    if game != "yspahan":
        points = action.translate(str.maketrans("abcdefghijk", "." * 11, "0123456789"))
        return action if action.isalpha() else points
    verb, *rest = action.split(":")
    return ":".join([verb, *{"build": rest[1:], "play": rest, "pay": rest[:1]}.get(verb, [])])


@contextmanager
def chromium() -> Iterator[Browser]:
    """Chromium, or the Firefox that `WYE_TEST_FIREFOX` names."""
    if firefox := os.environ.get("WYE_TEST_FIREFOX"):
        with sync_playwright() as playwright:
            settings = {"network.dns.localDomains": PLAIN_HOST, "network.proxy.type": 0}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=settings
            )
        return
    others = map(shutil.which, ("chromium-headless-shell", "chromium-browser", "google-chrome"))
    program = next(filter(None, others), None) or need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


def serious_faults(page: Page) -> list[tuple[str, str]]:
    """What axe finds on the page as it stands."""
    axe = ROOT / "node_modules/axe-core/axe.min.js"
    if not axe.exists():
        lacking("axe-core is not installed: run `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {axe.read_text()} }}")
    found = page.evaluate(
        "async () => (await axe.run({ preload: false, resultTypes: ['violations'] })).violations"
    )
    return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]


def _serve(route: Route) -> None:
    name = urlsplit(route.request.url).path.removeprefix("/")
    file = BOARDS / name.removeprefix("boards/") if name.startswith("boards/") else HERE / name
    route.fulfill(path=file, headers={"Content-Security-Policy": POLICY})


class Table:
    """One tab. What its board sends collects in `sent`, and whatever goes wrong in `errors`."""

    def __init__(self, browser: Browser, **context) -> None:
        self.errors: list[str] = []
        self.page = page = browser.new_context(**context).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.route("**/*", _serve)
        page.expose_function("whyNot", lambda action: self.position.refusal(action))
        page.goto("https://boards.invalid/index.html")

    def mount(self, game: str, *, pace: float = 0, confirm: str = "touch") -> None:
        self.page.evaluate(
            """async ([game, names, pace, confirm]) => {
              window.board?.destroy();
              Object.assign(window, { sent: [], played: [], refusing: false, hurried: false });
              const { mount } = await import(`./boards/${game}/board.js`);
              window.board = await mount(document.querySelector("main"), {
                names: () => names,
                pace: () => pace,
                confirm: () => confirm,
                hurried: () => hurried,
                whyNot,
                onPlay: (event) => played.push(event.action),
                async send(action, ply) {
                  sent.push([action, ply]);
                  if (refusing) throw new Error("refused");
                },
              });
            }""",
            [game, NAMES, pace, confirm],
        )

    def show(self, position: Position, you="mover", *, wait=True, afresh=False, **options) -> dict:
        """`afresh` first shows another ply, so that the board forgets what it sent."""
        self.position, view = position, position.view(you)
        reset = "board.show({ ...args[0], ply: -1 }, []), " if afresh else ""
        script = f"(args) => ({reset}{'' if wait else 'void '}board.show(...args))"
        self.evaluate_json(script, [view, position.events_for(view["you"]), options])
        return view

    def evaluate_json(self, script: str, argument):
        """As `page.evaluate`, but many times faster for large values."""
        wrapped = f"async (text) => JSON.stringify((await ({script})(JSON.parse(text))) ?? null)"
        return json.loads(self.page.evaluate(wrapped, json.dumps(argument)))

    def watch_line(self) -> None:
        """Collects each thing that the line says from now on in the page's `lines`."""
        self.page.evaluate(
            """() => {
              const line = document.querySelector(".b-ask");
              window.lines = [];
              new MutationObserver(() => lines.push(line.textContent)).observe(line, { childList: true });
            }"""
        )

    @property
    def sent(self) -> list[list]:
        return self.page.evaluate("sent")

    @property
    def note(self) -> Locator:
        return self.page.locator(".b-note")

    @property
    def line(self) -> str:
        return self.page.locator(".b-ask").inner_text()
