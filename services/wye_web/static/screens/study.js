/** The analysis board: move for any seat, from the start or from a match that is over. */

import { html, loadSheet } from "../boards/common/dom.js";
import { standing } from "../boards/common/history.js";
import { eventsAfter } from "../match/feed.js";
import { namesOf } from "../match/seats.js";
import { get, Problem } from "../net/api.js";
import { boardOf, gameNamed } from "../net/games.js";
import { chooseDice, chooseRules, playOn } from "../study/dialogs.js";
import { Engine } from "../study/engine.js";
import { Explorer } from "../study/explorer.js";
import { grow, Node, spell } from "../study/tree.js";
import { Variations } from "../study/variations.js";
import { button, linkButton, named, redraw } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { copyable } from "../ui/forms.js";
import { complain } from "../ui/toast.js";
import { termsLine } from "../ui/words.js";

/** @import { BoardModule } from "../boards/contract.js" */
/** @import { Game, Options, View } from "../net/types.js" */
/** @import { Position } from "../study/positions.js" */

const MOST_LINES = 300;

/** Spells the options that are not at their defaults. @param {Game} game @param {Options} options */
const spellOptions = (game, options) =>
  Object.entries(options)
    .filter(([name, value]) => value !== game.options.properties[name]?.default)
    .map((pair) => pair.join(":"))
    .join(",");

/** @param {string} text @returns {Options} */
function readOptions(text) {
  const pairs = text.split(",").map((pair) => pair.split(":"));
  const typed = (value = "") => (/^(true|false|0|[1-9]\d*)$/.test(value) ? JSON.parse(value) : value);
  return Object.fromEntries(pairs.flatMap(([name, value]) => (name ? [[name, typed(value)]] : [])));
}

/** @param {string} game @param {Record<string, string | undefined>} parts */
function address(game, parts) {
  const query = Object.entries(parts).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  return [`#/study/${game}`, query.join("&")].filter(Boolean).join("?");
}

/** Adds a match's moves to an empty tree, as its main line. @param {Node} root @param {string} id @param {AbortSignal} signal */
async function addMatch(root, id, signal) {
  const events = await eventsAfter(encodeURIComponent(id), 0, signal);
  /** @type {View} */
  const view = await get(`matches/${encodeURIComponent(id)}?min_version=${events.length}`, { signal });
  let node = root;
  for (const event of standing(events)) {
    node.ply = event.ply;
    node = node.after(event.action);
    node.event = event;
  }
  node.ply = view.ply;
  return view;
}

/** @param {Explorer} explorer */
function steps(explorer) {
  /** @type {Record<string, () => Promise<unknown>>} */
  const keys = {
    Home: () => explorer.go(explorer.root),
    ArrowLeft: () => explorer.back(),
    ArrowRight: () => explorer.forward(),
    End: () => explorer.go(explorer.cursor.end),
    ArrowUp: () => explorer.sideways(-1),
    ArrowDown: () => explorer.sideways(1),
    Delete: () => explorer.prune(),
  };
  const press = (/** @type {string} */ key) => void keys[key]?.().catch(complain);
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    const typing = event.target instanceof Element && event.target.closest("textarea, select, dialog");
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    // Without a fork, these two scroll the page as ever.
    const idle = /Up|Down/.test(event.key) && explorer.cursor.path.every(({ parent }) => parent?.children.length === 1);
    if (typing || modified || idle || event.defaultPrevented || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    press(event.key);
  };
  addEventListener("keydown", pressed, { signal: explorer.signal });
  /** @type {(icon: import("../ui/icons.js").IconName, name: string, task: () => unknown) => HTMLElement} */
  const tool = (icon, name, task) => button("", task, { kind: `quiet ${icon}`, icon, name, repeats: icon !== "close" });
  const prune = tool("close", "Delete this move and all after it", () => press("Delete"));
  explorer.moved.listen(() => (prune.ariaDisabled = explorer.prunable ? null : "true"));
  const share = () => {
    const words = explorer.origin.match
      ? "It holds all your variations, and opens the match too."
      : "It holds all your variations.";
    openDialog("Link to this analysis", [copyable("The link", location.href), html("p", "help", words)], "narrow");
  };
  return {
    tool,
    element: html(
      "div",
      { class: "steps", role: "group", "aria-label": "Step through the moves" },
      tool("first", "First position", () => press("Home")),
      tool("back", "Previous move", () => press("ArrowLeft")),
      tool("next", "Next move", () => press("ArrowRight")),
      tool("last", "End of the line", () => press("End")),
      prune,
      tool("link", "Link to this analysis", share),
    ),
  };
}

/** The ways to have another roll or card than the latest. @param {Explorer} explorer @param {string} game */
function luck(explorer, game) {
  const latest = (/** @type {string} */ type) => explorer.cursor.path.findLast(({ event }) => event?.type === type);
  const [roll, card] = [() => latest("rolled"), () => latest("dealt")];
  /** @type {(label: string, find: () => Node | undefined, task: (node: Node) => unknown) => HTMLElement} */
  const way = (label, find, task) => {
    const element = button(label, () => task(/** @type {Node} */ (find())));
    explorer.moved.listen(() => (element.ariaDisabled = find() ? null : "true"));
    return element;
  };
  return html(
    "div",
    "buttons luck",
    way("Roll again", roll, (node) => explorer.redo(node)),
    way("Choose dice", roll, ({ action, parent }) =>
      chooseDice(game, action, (chosen) => explorer.play(chosen, parent ?? undefined)),
    ),
    way(
      "Draw again",
      () => (card() === explorer.cursor ? card() : undefined),
      (node) => explorer.redo(node),
    ),
  );
}

/** @param {BoardModule} game @param {string[]} names @param {Position} position */
const seats = (game, names, position) =>
  names.map((name, seat) =>
    html(
      "li",
      seat === position.to_act ? "acting" : "",
      game.seatLook(seat).badge(),
      html("span", "name", named(name)),
      html("span", "standing", game.scoreLabel(position, seat)),
    ),
  );

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = "", query = ""], signal, show }) {
  const [info, asked, root] = [gameNamed(name), new URLSearchParams(query), new Node()];
  const match = asked.get("match") || undefined;
  const [game, view] = await Promise.all([
    boardOf(name),
    match ? addMatch(root, match, signal) : null,
    loadSheet("styles/review.css").then(() => loadSheet("styles/study.css")),
  ]);
  const origin = { game: name, ...(match ? { match } : { options: readOptions(asked.get("options") ?? "") }) };
  const explorer = new Explorer(origin, root, view?.you ?? 0, signal);
  const atPly = asked.has("ply") && [root, ...root.end.path].find(({ ply = 0 }) => ply >= Number(asked.get("ply")));
  const cursor = grow(root, asked.get("lines") ?? "", asked.get("at") ?? "");
  if (root.leaves.length > MOST_LINES) throw new Problem("too_large", `A link holds at most ${MOST_LINES} lines.`);
  const [first] = await Promise.all([root, ...root.leaves].map((node) => explorer.positionOf(node)));
  const { options, scores } = /** @type {Position} */ (first);
  const colours = scores.map((_, seat) => game.seatLook(seat).name);
  explorer.names = view ? namesOf(view, game) : colours;

  const board = await explorer.mount(game);
  const engine = new Engine(board, (action) => explorer.play(action).catch(complain), signal);
  const list = new Variations(game, explorer.names, (node) => explorer.go(node).catch(complain));
  const [players, stepping] = [html("ul", { class: "seats", "aria-label": "Players" }), steps(explorer)];
  if (game.hasSides) stepping.element.append(stepping.tool("flip", "Flip the board", () => board.flip()));
  explorer.moved.listen((grown) => {
    if (grown) list.draw(root);
    list.point(explorer.cursor);
    engine.follow(null);
    const rules = match ? { match } : { options: spellOptions(info, options) };
    history.replaceState(null, "", address(name, { ...rules, ...spell(root, explorer.cursor) }));
  });
  explorer.rested.listen((position) => {
    const who = explorer.names[position.to_act ?? -1];
    redraw(players, seats(game, explorer.names, position));
    engine.follow(who === undefined ? null : { place: explorer.placeOf(explorer.cursor), who });
  });

  /** @type {(way: "ai" | "friend") => () => Promise<void>} */
  const playing = (way) => async () => {
    const { to_act } = await explorer.positionOf(explorer.cursor);
    if (to_act === null) throw new Problem("bad_start", "The game is over here. Step back to play on.");
    playOn(way, explorer.placeOf(explorer.cursor), colours, to_act, signal);
  };
  const fresh = () =>
    chooseRules(info, (chosen) => location.assign(address(name, { options: spellOptions(info, chosen) })));
  const terms = termsLine({ game: name, options, clock: null, rated: false }).split(" · ").slice(0, -2);
  const about = html(
    "div",
    {},
    html("h1", {}, "Analysis board"),
    html("small", {}, [info.title, ...terms].join(" · ")),
  );
  const way = match
    ? linkButton("Review", `#/review/${match}`, { kind: "quiet", icon: "chart" })
    : button("New board", fresh, { kind: "quiet", icon: "again" });
  const page = html(
    "div",
    "match",
    html("div", "heading", about, way),
    players,
    info.has_chance && luck(explorer, name),
    explorer.stage,
    html("div", "notices", engine.element),
    html("div", "history", stepping.element, list.element),
    html(
      "div",
      { class: "commands buttons", role: "group", "aria-label": "Play on from here" },
      button("Play on: AI", playing("ai")),
      button("Play on: friend", playing("friend")),
    ),
  );
  show(`${info.title} analysis`, html("div", { class: "review study", "data-game": name }, page));
  await explorer.go(atPly || cursor, true);
}
