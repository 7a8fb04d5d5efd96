"""The boards in a real browser, each on a page of its own and driven from the rules."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.games.yspahan_positions import empty_deck
from tests.web.harness import BOARDS, kind_of, random_game, serious_faults, start
from tests.web.players import click_action, key_action, settle, tap, tap_action
from tests.web.samples import GAMES, OPTIONS, samples


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("make", [click_action, key_action, tap_action])
def test_every_kind_of_action_can_be_made(tabs, game, make):
    table, wanted = tabs["phone" if make is tap_action else "wide"], []
    table.mount(game)
    for position, action in samples(game):
        if make is tap_action and ":" in kind_of(game, action):
            continue  # More cards and ways to pay would add nothing to the test of touch.
        view = table.show(position, animate=False, afresh=True)
        make(table.page, game, action, view)
        wanted.append([action, view["ply"]])
    assert table.sent == wanted


@pytest.mark.parametrize("game", GAMES)
def test_the_controls_offer_exactly_the_legal_actions(table, game):
    table.mount(game)
    positions = [p for given in OPTIONS[game] for p in random_game(game, 0, **given)[::17]][:40]
    views = [position.view() for position in [*positions, *(position for position, _ in samples(game))]]
    offered = table.evaluate_json(
        """async (views) => {
          const values = (key) =>
            [...document.querySelectorAll(`[data-${key}]`)].map((control) => control.dataset[key]);
          const found = [];
          for (const [ply, view] of views.entries()) {
            await board.show({ ...view, ply }, [], { animate: false });
            const actions = values("action");
            for (const pick of new Set(values("pick"))) {
              const control = document.querySelector(`[data-pick="${pick}"][aria-pressed]`);
              control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
              actions.push(...values("action"));
            }
            found.push([...new Set(actions)].sort());
          }
          return found;
        }""",
        views,
    )
    assert offered == [view["legal_actions"] for view in views]


@pytest.mark.parametrize(
    ("game", "fields"),
    [("yinsh", ["rings", "markers", "pool", "removed"]), ("yote", ["rows", "hands"]), ("yspahan", None)],
)
def test_animations_arrive_where_the_rules_do(table, game, fields):
    for seed, given in enumerate(OPTIONS[game]):
        positions = random_game(game, seed, **given)
        replay = {
            "game": game,
            "view": positions[0].view(0),
            "events": positions[-1].events_for(0),
            "stops": [len(position.events) for position in positions[1:]],
        }
        reached = table.evaluate_json(
            """async ({ game, view, events, stops }) => {
              const { beats } = await import(`./boards/${game}/play.js`);
              let { board } = view;
              const boards = events.map((event) => {
                board = [...beats({ ...view, board, names: [] }, event)].at(-1).board;
                for (const points of [...(board.rings ?? []), ...(board.markers ?? [])]) {
                  points.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
                }
                return board;
              });
              return stops.map((ply) => boards[ply - 1]);
            }""",
            replay,
        )
        for position, board in zip(positions[1:], reached, strict=True):
            true = position.state.view(0)
            assert {name: board[name] for name in fields or true} == {
                name: true[name] for name in fields or true
            }, position.events[-2:]


@pytest.mark.parametrize("version", [1, 2])
def test_a_caravan_card_is_animated_under_the_matchs_version_of_the_rules(table, version):
    state = empty_deck(version)[0]
    scene = {"board": state.view(None), "options": dict(state.options), "rules": version, "names": []}
    script = """async (scene) => {
      const { beats } = await import("./boards/yspahan/play.js");
      return beats(scene, { action: "play:caravan" }).at(-1).board;
    }"""
    assert table.evaluate_json(script, scene) == state.apply("play:caravan").view(None)
    script = (
        """async (args) => (await (await import("./boards/yspahan/rules.js")).rules(...args)).textContent"""
    )
    words = table.page.evaluate(script, [scene["options"], version])
    assert ("the Caravan card, unless the deck is empty" in words) == (version == 2)


def test_views_that_arrive_together_are_played_in_order_and_told(table):
    first = start("yspahan").after("yellow:0", "roll:111223456")
    actions = ["take:camel", "end", "take:sack", "put:sack-a1", "put:sack-a2", "walk:barrel", "to:s1"]
    table.mount("yspahan", pace=0.1)
    table.show(first, 3)
    table.watch_line()
    table.show(first.after(*actions[:2]), 3, wait=False)
    table.show(first.after(*actions[:5]), 3, wait=False)
    table.show(first.after(*actions), 3)
    assert table.page.evaluate("played") == actions
    lines = table.page.evaluate("lines")
    assert lines[0] == "Ada takes 3 camels"
    assert lines[-2:] == [
        "<b>Bo</b> has no camel to pay with, so the cube goes to the caravan",
        "Your turn: pick a row of dice from the tower",
    ]
    assert table.page.locator(".yspahan-did").all_inner_texts() == [
        "Takes 3 camels",
        "Cube in sack-a1, cube in sack-a2",
        "Supervisor to s1",
        "",
    ]


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
@pytest.mark.parametrize("game", GAMES)
def test_pieces_move_unless_motion_is_reduced(table, game, motion, moves):
    table.page.emulate_media(reduced_motion=motion)
    table.mount(game, pace=0.05)
    table.page.evaluate(
        """() => {
          window.animated = 0;
          const animate = (window.animate ??= Element.prototype.animate);
          Element.prototype.animate = function (...args) { animated += 1; return animate.apply(this, args); };
        }"""
    )
    positions = random_game(game, 0)
    table.show(positions[0], None)
    table.show(positions[3], None)
    assert table.page.evaluate("played") == [event["action"] for event in positions[3].events]
    assert table.page.evaluate("animated > 0") is moves


def test_a_jump_or_escape_cuts_the_animation_short(table):
    positions = random_game("yinsh", 0)
    table.mount("yinsh", pace=100)
    table.show(positions[10])
    table.show(positions[14], wait=False)
    table.show(positions[12], readOnly=True)
    assert table.line == "Ada to move"
    assert table.page.evaluate("document.getAnimations().length") == 0
    table.show(positions[14], wait=False)
    table.page.locator(".b-board").press("Escape")
    assert table.line == "Your move: pick one of your rings"


@pytest.mark.parametrize("game", GAMES)
def test_spectators_and_past_positions_have_no_controls(table, game):
    position = random_game(game, 0)[20]
    table.mount(game)
    controls = table.page.locator("[data-action], [data-pick]")
    for you, options, usable in [
        (None, {}, False),
        ("mover", {"readOnly": True}, False),
        ("mover", {}, True),
    ]:
        table.show(position, you, **options)
        assert bool(controls.count()) is usable
    table.show(random_game(game, 0)[-1], None)
    assert table.line == "The game is over"


def test_a_tap_is_previewed_and_sent_only_when_confirmed(tabs):
    table = tabs["phone"]
    table.mount("yote")
    table.show(start("yote"))
    table.page.locator("[data-spot=c3]").tap()
    assert (table.line, table.sent) == ("Drop a piece on c3?", [])
    tap(table.page.get_by_role("button", name="Cancel"))
    for pit in "c3", "d4", "d4":
        tap(table.page.locator(f"[data-spot={pit}]"))
    assert table.sent == [["d4", 0]]


def test_a_tap_beside_the_road_finds_the_nearest_space(tabs):
    table = tabs["phone"]
    table.mount("yspahan")
    table.show(start("yspahan").after("yellow:0", "roll:111223456", "walk:barrel"))
    space = table.page.locator("[data-spot=e4]")
    settle(table.page)
    box = space.bounding_box()
    table.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] - 8)
    assert table.line == "Walk to e4 for 1 gold and visit nobody?"


def test_one_action_is_sent_at_a_time_and_a_refusal_gives_the_board_back(table):
    table.mount("yote")
    table.show(start("yote"))
    table.page.evaluate("refusing = true")
    table.page.locator("[data-spot=a1]").click()
    table.page.evaluate("refusing = false")
    table.page.locator("[data-spot=b1]").click()
    table.show(start("yote"))
    table.page.locator("[data-spot=c1]").click(force=True)
    assert table.sent == [["a1", 0], ["b1", 0]]


def test_a_ring_shows_its_flips_keeps_its_selection_and_can_be_dragged(table):
    position = start("yinsh").after(*"e3 a5 b5 c6 d6 e4 h7 g2 g3 g8 d6-d7 c6-c5".split())  # noqa: SIM905
    table.mount("yinsh")
    table.show(position)
    ring, end = table.page.locator("[data-spot=d7]"), table.page.locator("[data-spot=d5]")
    ring.click()
    table.show(position)
    end.hover()
    expect(table.page.locator(".b-note")).to_have_text("Move from d7 to d5, flipping 1 marker")
    expect(table.page.locator(".yinsh-turning")).to_have_count(1)
    ring.click()
    expect(ring).to_have_attribute("aria-pressed", "false")
    ring.drag_to(end)
    assert table.sent == [["d7-d5", 12]]


def test_arrow_keys_are_the_pages_until_the_keyboard_enters_the_board(table):
    table.mount("yote")
    table.show(start("yote").after("a1", "f5"))
    table.page.evaluate("() => { onkeydown = (event) => { window.taken = event.defaultPrevented; }; }")
    table.page.locator("[data-spot=a1]").click()
    table.page.keyboard.press("ArrowLeft")
    assert table.page.evaluate("taken") is False
    table.page.locator("[data-spot=a1]").press("ArrowUp")
    assert table.page.evaluate("[taken, document.activeElement.ariaLabel]") == [
        True,
        "a2, empty. Step from a1 to a2",
    ]


def test_the_keyboard_keeps_its_place_through_a_turn(table):
    position = start("yspahan").after("yellow:0", "roll:111222456")
    table.mount("yspahan")
    table.show(position)
    table.page.locator('[data-pick="row:sack"]').press("Enter")
    table.page.keyboard.press("Enter")
    table.show(position.after("take:sack"))
    table.page.keyboard.press("Enter")
    assert table.sent == [["take:sack", 2], ["fill:sack-a", 3]]


def test_a_hint_opens_the_way_to_its_action_and_ends_with_the_ply(table):
    position = start("yspahan").after("yellow:0", "roll:111123456")
    table.mount("yspahan")
    table.show(position)
    table.page.evaluate("board.hint('take:camel')")
    expect(table.page.locator(".b-choice.b-hinted")).to_have_text("Take 4 camels")
    expect(table.page.get_by_role("status")).to_contain_text("Hint: Take 4 camels")
    table.show(position.after("take:camel"))
    expect(table.page.locator(".b-hinted")).to_have_count(0)


@pytest.mark.parametrize("game", GAMES)
def test_a_review_can_word_every_kind_of_action_for_a_spectator(table, game):
    table.mount(game)
    cases = [(position.view(None), action) for position, action in samples(game)]
    notes = table.evaluate_json(
        """(cases) => cases.map(([view, action]) => {
          board.show(view, [], { animate: false, readOnly: true });
          board.hint(action, "Better");
          return document.querySelector(".b-note").textContent;
        })""",
        cases,
    )
    assert all(re.fullmatch(r"Better: (?!.*(undefined|NaN|null)).+", note) for note in notes), notes


def test_the_owner_of_a_cube_is_asked_out_of_turn(table):
    position = start("yspahan", players=2).after(
        "yellow:0", "roll:11233456", "take:camel", "take:gold", "take:sack", "put:sack-a1",
        "yellow:0", "roll:11233456", "walk:camel", "to:w1",
    )  # fmt: skip
    table.mount("yspahan")
    table.show(position, 1)
    assert table.line == "Waiting for Ada to answer the supervisor"
    table.show(position, 0)
    assert table.line == "The supervisor wants your cube in sack-a1"


@pytest.mark.parametrize("game", GAMES)
def test_a_board_fits_both_windows(tabs, game):
    for table in tabs.values():
        table.mount(game)
        table.show(random_game(game, 0)[20], None)
        width, height = table.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert (width <= 375 - 16) if table is tabs["phone"] else (width <= 880 and height <= 800)


@pytest.mark.parametrize("game", GAMES)
def test_axe_finds_nothing_serious_on_the_board_or_in_its_rules(tabs, game):
    position = random_game(game, 0)[40]
    for table, scheme in zip(tabs.values(), ["light", "dark"], strict=True):
        table.page.emulate_media(color_scheme=scheme)
        table.mount(game)
        table.show(position)
        table.page.evaluate("(action) => board.hint(action)", position.state.legal_actions()[-1])
        sheet = table.page.evaluate_handle(
            """async (game) => {
              const { rules } = await import(`./boards/${game}/rules.js`);
              return document.querySelector("main").appendChild(await rules());
            }""",
            game,
        )
        faults = serious_faults(table.page)
        sheet.evaluate("(sheet) => sheet.remove()")
        assert not faults


def test_the_rules_follow_the_options(table):
    def rules(game, **options):
        script = """async ([game, options]) => {
          const { rules } = await import(`./boards/${game}/rules.js`);
          return (await rules(options)).textContent;
        }"""
        return table.page.evaluate(
            script, [game, dict(start(game, **options).state.options) if options else {}]
        )

    for game, options, words in [
        ("yinsh", {"blitz": True}, "the first ring wins"),
        ("yote", {"preset": "classic"}, "more pieces wins"),
        ("yote", {"preset": "classic"}, "A turn has a single jump"),
        ("yspahan", {"players": 2}, "Building takes your whole turn"),
        ("yspahan", {"players": 3}, "The last day is played in the usual order"),
    ]:
        assert words in rules(game, **options)
        assert words not in rules(game)
    general = rules("yspahan")
    for words in (
        "lowest score",
        "no dice left",
        "share the win",
        "are lost",
        "1 gold each",
        "With two players",
    ):
        assert words in general


@pytest.mark.parametrize("game", GAMES)
def test_a_board_is_under_45_kb_compressed(game):
    files = [*(BOARDS / "common").iterdir(), *(BOARDS / game).iterdir()]
    loaded = [
        file
        for file in files
        if file.suffix in (".js", ".css") and file.stem not in ("rules", "chance", "drawing")
    ]
    assert sum(len(gzip.compress(file.read_bytes())) for file in loaded) < 45_000
