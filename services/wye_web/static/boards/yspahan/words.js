/** What Yspahan asks of the player, and each choice with its effect and price. */

import { capital, many } from "../common/dom.js";
import { badge, cardIcon, die, icon } from "./art.js";
import {
  AREAS,
  amount,
  BUILDINGS,
  buildingPoints,
  CARDS,
  closeUp,
  diceIn,
  emptyShops,
  haul,
  loadingPoints,
  player,
  price,
  soukOf,
  sure,
  visited,
  walkPrice,
  worth,
} from "./facts.js";

/** @import { Played } from "../common/history.js" */
/** @import { Choice, Question } from "../common/line.js" */
/** @import { Scene, Table } from "./facts.js" */

/** More buttons than this fit a phone only as bare numbers. */
const MAX_WORDED_PAYMENTS = 6;

/** @param {string} name A souk, or one of its shops. */
const soukName = (name) => `the ${soukOf(name).points}-point ${soukOf(name).area} souk`;

/** @param {Scene} scene @param {string} shop */
function whose({ board, names, you }, shop) {
  const seat = sure(board.city[shop]);
  return `${seat === you ? "your" : `${names[seat]}’s`} cube in ${soukName(shop)}`;
}

/** @param {Table} board */
const eitherWay = (board) =>
  `Either way you load the caravan${loadingPoints(board) ? `, for ${many(loadingPoints(board), "point")}` : ""}.`;

/** @param {string} building @param {string} [waiver] */
function cost(building, waiver) {
  const { camels, gold, cards } = price(building, waiver);
  const parts = [camels && amount(camels, "camel"), gold && amount(gold, "gold")];
  const waiving = cards.length > 1 ? "both building cards" : cards[0] && CARDS[cards[0]]?.title;
  return [...parts, waiving].filter(Boolean).join(" and ");
}

/** @param {Table} board @param {string} paid @param {number} count */
function proceeds(board, paid, count) {
  if (board.pending.paying === "swap") return amount(count, paid === "gold" ? "camel" : "gold");
  return many(paid === "gold" ? count : 2 * count, "point");
}

/** @param {string} action @param {Scene} scene @returns {Choice} */
function choice(action, scene) {
  const { board } = scene;
  const [verb, what = "", more] = action.split(":");
  /** @type {(label: string, note?: string, icon?: Element) => Choice} */
  const offer = (label, note, icon) => ({ action, label, note, icon });
  switch (verb) {
    case "yellow":
      if (what === "0") return offer("Roll", "the white dice", die(5, false));
      return offer(`Add ${what} yellow`, `for ${what} gold`, die(Number(what), true));
    case "take":
      if (!AREAS.includes(what)) return offer(`Take ${haul(board, what).words}`, undefined, icon(what));
      return offer(`Place ${haul(board, what).words}`, `in the ${what} souks`, icon(what));
    case "walk":
      return offer(`Walk ${many(board.tower[what]?.face ?? 0, "space")}`, "with the supervisor", icon("supervisor"));
    case "draw":
      return offer("Draw a card", board.deck + board.discard.length ? undefined : "but none is left", icon("card"));
    case "work":
      return offer("Build", undefined, icon("hammam"));
    case "boost":
      return offer("Discard", "to count one more die", die(1, false));
    case "play":
      return offer(`Play ${CARDS[what]?.title}`, `to ${CARDS[what]?.effect.toLowerCase()}`, cardIcon(what));
    case "fill": {
      const souk = soukOf(what);
      const points = worth(board, souk, player(board));
      return offer(`Fill ${what}`, `(${many(emptyShops(board, souk).length, "cube")}, ${points} points)`);
    }
    case "put":
      return offer(`Put a cube in ${what}`, `(${emptyShops(board, soukOf(what)).length - 1} more to fill the souk)`);
    case "stop":
      return offer("Decline the Hoist’s cube");
    case "to": {
      const gold = walkPrice(board, what);
      const visits = visited(board, what).map((shop) => whose(scene, shop));
      const go = what === board.supervisor ? "Stay on" : "Walk to";
      const label = `${go} ${what} for ${gold ? `${gold} gold` : "free"}`;
      return offer(label, `and visit ${visits.join(" and ") || "nobody"}`);
    }
    case "first":
      return offer(`Visit ${what} first`, `(${whose(scene, what)})`, badge(sure(board.city[what])));
    case "keep":
      return offer("Pay 1 camel to keep it", "and send a new cube instead", icon("camel"));
    case "send":
      return offer("Let it go", "to the caravan", badge(scene.you ?? 0));
    case "pay":
      return offer(`Pay ${amount(Number(more), what)}`, `for ${proceeds(board, what, Number(more))}`);
    case "build":
      return offer(`Build the ${capital(what)}`, `for ${cost(what, more)}`, icon(what));
    default:
      return offer("End your turn");
  }
}

/** @param {string} action @param {Scene} scene */
export function words(action, scene) {
  const { label, note } = choice(action, scene);
  const [verb, what = ""] = action.split(":");
  const said = [label, verb === "boost" && CARDS[what]?.title, note].filter(Boolean).join(" ");
  return verb === "walk" || verb === "draw" || verb === "work" ? `${said}, using the ${what} row` : said;
}

/** The tower's row, the card or the building that offers an action. @param {string} action @param {Table} board */
export function pickFor(action, board) {
  const [verb = "", what] = action.split(":");
  if (["take", "walk", "draw", "work"].includes(verb)) return board.step === "boosted" ? null : `row:${what}`;
  if (verb === "play" || verb === "boost") return `card:${what}`;
  return verb === "build" ? `building:${what}` : null;
}

/** @param {Table} board */
const nextBuilding = (board) =>
  buildingPoints(board) ? `Building scores ${buildingPoints(board)} points.` : undefined;

/** A button for each card that can be used. @param {Scene} scene @returns {Choice[]} */
const usableCards = ({ board, legal }) =>
  [...new Set(board.hand)]
    .filter((card) => legal.some((action) => pickFor(action, board) === `card:${card}`))
    .map((card) => ({ label: `${CARDS[card]?.title}…`, icon: cardIcon(card), pick: `card:${card}` }));

/** @param {Scene} scene @param {string} picked @returns {Question} */
function askAbout(scene, picked) {
  const { board, legal } = scene;
  const [kind, what = ""] = picked.split(":");
  const rank = (/** @type {string} */ action) =>
    ["take", "walk", "draw", "work", "play", "boost"].indexOf(sure(action.split(":")[0]));
  const actions = legal.filter((action) => pickFor(action, board) === picked).sort((a, b) => rank(a) - rank(b));
  const choices = actions.map((action) => choice(action, scene));
  if (kind === "hand") return { ask: "Pick a card", choices: usableCards(scene) };
  if (kind === "card") return { ask: `Use ${CARDS[what]?.title}?`, choices };
  if (kind === "building") {
    return { ask: `${capital(what)}: ${BUILDINGS[what]?.effect.toLowerCase()}`, note: nextBuilding(board), choices };
  }
  const note = actions.includes(`take:${what}`) ? undefined : "No souk there is open to you.";
  return { ask: `Use the ${what} ${diceIn(board, what) > 1 ? "dice" : "die"} to…`, note, choices };
}

/** @param {Scene} scene @returns {Question} */
export function ask(scene) {
  const { board, legal, picked } = scene;
  if (picked) return askAbout(scene, picked);
  const { left = 0, area, face = 0, visits = [], paying = "" } = board.pending;
  const starting = (/** @type {string[]} */ ...verbs) =>
    verbs.flatMap((verb) => legal.filter((action) => action.startsWith(verb)));
  const offered = (/** @type {string[]} */ ...verbs) => starting(...verbs).map((action) => choice(action, scene));
  const cards = starting("play:").length > 0;
  // On a phone the hand, and half of the city, may be out of sight.
  const hand = scene.narrow && usableCards(scene).length ? [{ label: "Cards…", icon: icon("card"), pick: "hand" }] : [];
  const other = closeUp(scene)?.other;
  const turn = other ? [{ label: other === "west" ? "← See the west" : "See the east →", look: other }] : [];
  switch (board.step) {
    case "dawn":
      return {
        ask: "Your roll",
        note: cards ? "Or play a card first." : "Yellow dice are yours alone.",
        choices: [...offered("yellow"), ...hand],
      };
    case "choose": {
      const note = starting("play:", "boost:").length
        ? "Or first use one of your cards."
        : "Take what it shows, or use it to walk the supervisor or draw a card.";
      return { ask: "Your turn: pick a row of dice from the tower", note, choices: hand };
    }
    case "boosted":
      return { ask: "Pick the row to take", note: "Your discarded card counts as one more die." };
    case "place":
      return {
        ask: `Place ${many(left, "cube")} in ${area ? `the ${area} souks` : "any neighbourhood"}`,
        note: "Only a full souk scores, at the end of the week.",
        choices: [...offered(...(scene.narrow && !area ? [] : ["fill", "stop"])), ...turn],
      };
    case "walk":
      return {
        ask: "Pick where the supervisor stops",
        note: `Walking ${many(face, "space")} is free; coins show other prices. A cube beside him joins the caravan.`,
        choices: turn,
      };
    case "order":
      return { ask: "Which cube does he visit first?", choices: offered("first") };
    case "ransom":
      return {
        ask: `The supervisor wants your cube in ${visits[0]}`,
        note: eitherWay(board),
        choices: offered("keep", "send"),
      };
    case "pay": {
      const sorted = [...legal].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      const [ask, choices] = [`${CARDS[paying]?.title}: how many?`, sorted.map((action) => choice(action, scene))];
      if (choices.length <= MAX_WORDED_PAYMENTS) return { ask, choices };
      const short = choices.map((each) => {
        const [, paid, count] = sure(each.action).split(":");
        return { ...each, short: count, icon: icon(paid === "gold" ? "gold" : "camel") };
      });
      return { ask, note: `Pick what you pay. ${CARDS[paying]?.effect}.`, choices: short };
    }
    default: {
      const builds = Object.keys(BUILDINGS)
        .filter((building) => starting(`build:${building}`).length)
        .map((building) => ({ label: `${capital(building)}…`, icon: icon(building), pick: `building:${building}` }));
      const may = [cards && "play a card", builds.length > 0 && "build"].filter(Boolean).join(" or ");
      const ask = board.step === "work" ? "Pick a building" : may ? `You may ${may}` : "Nothing more to do";
      return {
        ask,
        note: builds.length ? nextBuilding(board) : undefined,
        choices: [...offered("end"), ...usableCards(scene), ...builds],
      };
    }
  }
}

/** @type {Record<string, string>} */
const DOING = {
  dawn: "to roll",
  place: "to place cubes",
  walk: "to move the supervisor",
  order: "to move the supervisor",
  ransom: "to answer the supervisor",
  pay: "to pay",
  work: "to build",
  close: "to finish the turn",
};

/** @param {Table} board */
export const doing = (board) => DOING[board.step] ?? "to pick dice";

/** Says whether an action changes nothing worth a look. @param {string} action */
export const isDull = (action) => action === "end" || action === "yellow:0";

/** An action in a few words, or none where the next one says it all. @param {Played} event */
export function brief({ action, text = action }) {
  const [verb = "", what = ""] = action.split(":");
  /** @type {Record<string, string>} */
  const short = {
    take: AREAS.includes(what) ? "" : text,
    walk: "",
    draw: "",
    work: "",
    first: "",
    fill: `fills ${what}`,
    put: `cube in ${what}`,
    to: `supervisor to ${what}`,
    card: "draws a card",
    boost: "discards a card",
    play: `plays ${CARDS[what]?.title}`,
    build: `builds the ${capital(what)}`,
    keep: "pays a camel",
    send: "lets a cube go",
    yellow: `buys ${what} yellow`,
  };
  return short[verb] ?? text;
}

/** Each seat's latest turn, without what needs no telling. @param {Scene} scene */
export function recent({ played, board }) {
  const found = [];
  /** Seats whose picking of dice has been passed, going back. @type {Set<number | undefined>} */
  const done = new Set([undefined]);
  for (const event of played.slice(-20 * board.seats.length).reverse()) {
    if (done.has(event.seat) || isDull(event.action)) continue;
    found.unshift(event);
    if (/^(take|walk|draw|work):/.test(event.action)) done.add(event.seat);
  }
  return found;
}
