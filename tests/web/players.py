"""Making any legal action through a board's real controls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page

BOARD = ".b-board"
IN_ITS_DRAWING = """(control) => {
  const [box, all] = [control, control.closest("svg") ?? control].map((one) => one.getBoundingClientRect());
  return box.left >= all.left && box.right <= all.right && box.top >= all.top && box.bottom <= all.bottom;
}"""


def _selection(game: str, action: str) -> str | None:
    """What a player selects before the action is on offer: a piece, a row of dice, a card or a building."""
    if game != "yspahan":
        move = re.fullmatch(r"([a-k]\d+)[-x][a-k]\d+", action)
        return move and move[1]
    verb, what = [*action.split(":"), ""][:2]
    kinds = dict.fromkeys(("take", "walk", "draw", "work"), "row")
    kind = (kinds | {"play": "card", "boost": "card", "build": "building"}).get(verb)
    return kind and f"{kind}:{what}"


def make_action(page: Page, game: str, action: str, view: dict, press) -> None:
    board = page.locator(f'{BOARD}[data-ply="{view["ply"]}"]')
    board.locator(".b-yours").wait_for()
    control = board.locator(f'[data-action="{action}"]')
    if not control.count():
        selection = _selection(game, action)
        press(board.locator(f'[data-pick="{selection}"]' if selection else "[aria-pressed=true]").last)
    if board.locator("[data-look]").count() and not control.last.evaluate(IN_ITS_DRAWING):
        press(board.locator("[data-look]"))
    press(control.last)
    confirm = board.get_by_role("button", name="Confirm", exact=True)
    if confirm.count():
        press(confirm)


def click_action(page: Page, game: str, action: str, view: dict) -> None:
    """Waits until the board shows `view` (only its `ply` is read) and takes input, then clicks `action`.

    The match page sends a view's `forced_action` by itself, so do not click that one.
    """
    make_action(page, game, action, view, Locator.click)


def settle(page: Page) -> None:
    """Ends the moment after a change in which taps are ignored, as if the player had waited."""
    page.evaluate(
        """() => {
          for (const held of document.querySelectorAll("[data-held]")) held.removeAttribute("data-held");
          for (const shield of document.querySelectorAll(".b-shield")) shield.remove();
        }"""
    )


@contextmanager
def one_moment(page: Page) -> Iterator[None]:
    """Stops the page's timers, so that what is done inside is quick however busy the machine is."""
    settle(page)
    page.evaluate(
        """() => {
          const later = (window.later = setTimeout.bind(window));
          window.setTimeout = (task, ms) => (ms >= 400 ? 0 : later(task, ms));
        }"""
    )
    yield
    page.evaluate("() => { window.setTimeout = later; }")
    settle(page)


def centre(control: Locator) -> tuple[float, float]:
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(control: Locator, force: bool = False) -> None:
    """One deliberate tap."""
    control.wait_for()
    settle(control.page)
    control.tap(force=force)


def tap_action(page: Page, game: str, action: str, view: dict) -> None:
    """As `click_action`, in a context that has touch."""
    make_action(page, game, action, view, tap)


def key_action(page: Page, game: str, action: str, view: dict) -> None:
    """As `click_action`, with only Tab, the arrow keys and Enter."""

    def press(control: Locator) -> None:
        target = control.element_handle()
        for _ in range(100):
            key = target.evaluate(_NEXT_KEY)
            page.keyboard.press(key)
            if key == "Enter":
                return
        raise AssertionError(f"the keyboard never reached the control for {action}")

    make_action(page, game, action, view, press)


_NEXT_KEY = """(target) => {
  const here = document.activeElement;
  if (here === target) return "Enter";
  if (target.closest("[data-grid]")?.contains(here)) {
    const [from, to] = [here.getBoundingClientRect(), target.getBoundingClientRect()];
    if (Math.abs(to.x - from.x) > 8) return to.x > from.x ? "ArrowRight" : "ArrowLeft";
    return to.y > from.y ? "ArrowDown" : "ArrowUp";
  }
  return here.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
}"""
