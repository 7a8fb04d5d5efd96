/** Everything around the city: calendar, tower, caravan, players, buildings and the viewer's cards. */

import { capital, classes, html, many, path, place, range, scaled, svg } from "../common/dom.js";
import { badge, cardIcon, cube, die, icon, pictogram, SEATS } from "./art.js";
import {
  AREAS,
  amount,
  BUILDINGS,
  CARDS,
  diceIn,
  goods,
  haul,
  LOADING_POINTS,
  owns,
  player,
  ROWS,
  sure,
  WEEK,
} from "./facts.js";
import { brief, pickFor, recent } from "./words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Group, Scene } from "./facts.js" */

/** @param {string} words */
const unseen = (words) => html("span", "b-unseen", words);

/** @type {(kind: string, label: string, ...children: Child[]) => HTMLElement} */
const panel = (kind, label, ...children) =>
  html("div", { class: `yspahan-${kind}`, role: "group", "aria-label": label }, ...children);

/** What a click on each kind of tile would mean. @type {Record<string, string>} */
const VERBS = { row: "take", card: "play", building: "build" };

/**
 * A row, card or building: a button that selects it while it offers an action.
 * @param {Scene} scene @param {string} pick
 * @param {string | null} action Played at once instead.
 * @param {Child[]} children
 */
function tile({ board, legal, picked, hint }, pick, action, ...children) {
  const selects = legal.some((each) => pickFor(each, board) === pick);
  const hinted = hint && pickFor(hint, board) === pick;
  const attributes = {
    type: "button",
    class: classes("yspahan-tile", hinted && "b-hinted"),
    "data-piece": pick,
    "data-pick": selects && pick,
    "data-action": action,
    "data-attempt": legal.length > 0 && !selects && !action && pick.replace(/\w+/, (kind) => sure(VERBS[kind])),
    "aria-pressed": selects && String(pick === picked),
    "aria-disabled": !selects && !action,
    tabindex: !selects && !action && -1,
  };
  return html("button", attributes, ...children);
}

/** @type {Record<string, string>} */
const PICTURES = { gold: "gold", camels: "camel", cards: "card", points: "star" };

/**
 * What a seat has of something, with what this beat changed.
 * @param {Scene} scene @param {number} seat @param {"gold" | "camels" | "cards" | "points"} kind
 */
function counter({ board, before }, seat, kind) {
  const count = goods(board, seat)[kind];
  const change = before ? count - goods(before, seat)[kind] : 0;
  return html(
    "span",
    { class: "yspahan-count", role: "img", "aria-label": amount(count, kind), title: amount(count, kind) },
    icon(sure(PICTURES[kind])),
    String(count),
    change !== 0 && html("i", {}, change > 0 ? `+${change}` : `−${-change}`),
  );
}

/** @type {(scene: Scene, seat: number) => HTMLElement[]} */
const purse = (scene, seat) => [
  counter(scene, seat, "gold"),
  counter(scene, seat, "camels"),
  counter(scene, seat, "cards"),
];

/**
 * On a phone the viewer's purse takes the place of the days, since their panel is out of sight.
 * @param {Scene} scene
 */
export function calendar(scene) {
  const { board, options, you } = scene;
  const today = (board.day - 1) % WEEK;
  const roll = options.long_days ? `, roll ${board.round} of ${board.seats.length}` : "";
  const days = range(WEEK).map((day) =>
    html(
      "li",
      classes(day < today && "yspahan-past", day === today && "yspahan-today"),
      day === WEEK - 1 ? "★" : String(day + 1),
    ),
  );
  const scoring = today === WEEK - 1 ? "scoring tonight" : `scoring after day ${WEEK}`;
  return panel(
    "calendar",
    "Calendar",
    html("p", {}, html("b", {}, `Week ${board.week} of 3, day ${today + 1} of ${WEEK}${roll}`), unseen(`, ${scoring}`)),
    you !== null && html("span", { class: "yspahan-purse", "aria-hidden": true }, purse(scene, you)),
    html("ol", { "aria-hidden": true, title: capital(scoring) }, days),
  );
}

/** @param {Group} group @param {string} row */
export const dice = ({ face, white, yellow }, row) =>
  range(white + yellow).map((index) =>
    html("span", { "data-piece": `die ${row} ${index}` }, die(face, index >= white)),
  );

const DOME = "M99 26C92 10 116 10 125 0C134 10 158 10 151 26z";
const BATTLEMENTS = `M0 27${"v-11l5-4l5 4v6h10v5".repeat(13)}z`;

/** @type {Record<string, string>} */
const USED = { take: "taken", walk: "for a walk", draw: "for a card", work: "to build" };

/** @param {Scene} scene */
export function tower(scene) {
  const { board, before, legal, played, names } = scene;
  const today = played.slice(played.map(({ action }) => action.startsWith("roll:")).lastIndexOf(true) + 1);
  const rows = [...ROWS].reverse().map((row) => {
    const group = board.tower[row];
    const leaving = !group && before?.tower[row];
    const use =
      board.step !== "roll" &&
      today.find(({ action }) => Object.keys(USED).some((verb) => action === `${verb}:${row}`));
    const gives = diceIn(board, row) > 0 && ["choose", "boosted"].includes(board.step) && haul(board, row).words;
    const told =
      group &&
      `, ${many(group.white + group.yellow, "die", "dice")} showing ${group.face}, ${group.yellow || "none"} yellow`;
    return tile(
      scene,
      `row:${row}`,
      board.step === "boosted" && legal.includes(`take:${row}`) ? `take:${row}` : null,
      icon(row),
      html(
        "span",
        "yspahan-row",
        html("b", {}, capital(row), AREAS.includes(row) && unseen(" souks")),
        gives && html("small", {}, ` ${gives}`),
      ),
      html("span", "yspahan-dice", group && dice(group, row), told && unseen(told)),
      leaving &&
        html(
          "span",
          { class: "yspahan-dice yspahan-leaving b-gone", "data-piece": `old ${row}` },
          dice(leaving, "old"),
        ),
      use &&
        !group &&
        html(
          "small",
          "yspahan-used",
          badge(use.seat ?? 0),
          unseen(`${names[use.seat ?? 0]} `),
          USED[sure(use.action.split(":")[0])],
        ),
    );
  });
  const roof = svg(
    "svg",
    { viewBox: "0 0 250 26", "aria-hidden": true },
    path("yspahan-dome", DOME),
    path("yspahan-wall", BATTLEMENTS),
  );
  return panel("tower", "Dice tower", roof, rows);
}

/** One place of the caravan. @param {number | undefined} seat @param {string} [name] */
export const packCamel = (seat, name) =>
  svg(
    "g",
    {},
    svg("g", seat === undefined ? "yspahan-unladen" : "", scaled(1.4, pictogram("camel"))),
    seat !== undefined && place([-5, -9], scaled(0.85, cube(seat, name))),
  );

/** @param {Scene} scene */
export function caravan({ board, names }) {
  const size = board.seats.length;
  const rows = LOADING_POINTS.map((points, row) => {
    const places = range(size).map((index) => row * size + index);
    const owners = board.caravan.slice(row * size, (row + 1) * size).map((seat) => names[seat]);
    const label = `Row ${row + 1}: ${owners.join(", ") || "empty"}`;
    return html(
      "div",
      {},
      svg(
        "svg",
        { viewBox: `-18 -19 ${size * 36} 36`, role: "img", "aria-label": label },
        places.map((index) => place([(index % size) * 36, 0], packCamel(board.caravan[index], `load ${index}`))),
      ),
      html("small", {}, `+${points} now, ×${row + 1} later`),
    );
  });
  return panel("caravan", "Caravan", html("b", { "aria-hidden": true }, "Caravan"), rows);
}

/** @param {Scene} scene */
export function players(scene) {
  const { board, names, you } = scene;
  const turns = recent(scene);
  const cards = board.seats.map((_, seat) => {
    const did = capital(
      turns
        .filter((event) => event.seat === seat)
        .map(brief)
        .filter(Boolean)
        .join(", "),
    );
    const acting = board.step !== "over" && seat === player(board);
    const name = html(
      "b",
      { title: names[seat] },
      names[seat],
      unseen(`, ${SEATS[seat]?.name}${acting ? ", whose turn it is" : ""}`),
    );
    return html(
      "li",
      { class: classes(acting && "yspahan-acting"), "data-piece": `seat ${seat}` },
      html("p", {}, badge(seat), name, seat === you && html("small", {}, "you"), counter(scene, seat, "points")),
      html("p", {}, purse(scene, seat), seat === board.order[0] && html("small", "yspahan-roller", "roller")),
      html("p", { class: "yspahan-did", title: did }, did),
    );
  });
  return html("ul", { class: "yspahan-players", "aria-label": "Players" }, cards);
}

/** @param {Scene} scene */
export function buildings(scene) {
  const { board, names } = scene;
  const tiles = Object.entries(BUILDINGS).map(([building, { camels, gold, effect }]) => {
    const owners = range(board.seats.length).filter((seat) => owns(board, building, seat));
    const built = owners.map((seat) =>
      html("span", { "data-piece": `${building} ${seat}` }, badge(seat), unseen(` Built by ${names[seat]}.`)),
    );
    return tile(
      scene,
      `building:${building}`,
      null,
      html("b", {}, icon(building), capital(building)),
      html("small", {}, ` ${effect}`),
      html(
        "span",
        "yspahan-cost",
        unseen(". Costs "),
        String(camels),
        icon("camel"),
        unseen(" camels "),
        gold > 0 && [String(gold), icon("gold"), unseen(" gold")],
        html("span", "yspahan-owners", built),
      ),
    );
  });
  return panel("buildings", "Buildings", tiles);
}

/** @param {Scene} scene */
export function hand(scene) {
  const { hand, deck, discard } = scene.board;
  const cards = [...new Set(hand)].map((card) => {
    const { title, effect } = sure(CARDS[card]);
    const twice = hand?.indexOf(card) !== hand?.lastIndexOf(card);
    return tile(
      scene,
      `card:${card}`,
      null,
      cardIcon(card),
      html("b", {}, title, twice && " ×2"),
      html("small", {}, ` ${effect}`),
    );
  });
  const pile = discard.map((card) => CARDS[card]?.title).join(", ");
  return panel(
    "hand",
    "Cards",
    html("p", {}, html("b", {}, hand ? "Your cards" : "Cards"), html("small", {}, `${deck} in the deck`)),
    cards.length
      ? html("div", { class: "yspahan-cards", tabindex: 0, role: "group", "aria-label": "Your cards" }, cards)
      : html(
          "small",
          "yspahan-none",
          hand ? "None yet. Any row of dice can be traded for a card." : "Hands are hidden.",
        ),
    pile && html("small", { class: "yspahan-pile", title: pile }, "Used ", discard.map(cardIcon), unseen(pile)),
  );
}
