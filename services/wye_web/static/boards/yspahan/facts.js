/** What is printed on Yspahan's board and cards, and the sums that previews need. */

import { many, range } from "../common/dom.js";

/** @import { Point } from "../common/dom.js" */

/** @typedef {{gold: number, camels: number, points: number, buildings: string[], cards: number}} Goods */
/** @typedef {{face: number, white: number, yellow: number}} Group */
/**
 * @typedef {object} Table
 * @property {string} step
 * @property {number} day
 * @property {number} week
 * @property {number} round
 * @property {number[]} order
 * @property {number} turn
 * @property {{left?: number, area?: string | null, resume?: string, face?: number, visits?: string[],
 *   drawer?: number, paying?: string, yellow?: number}} pending
 * @property {Record<string, Group>} tower
 * @property {Record<string, number>} city
 * @property {string} supervisor
 * @property {number[]} caravan
 * @property {Goods[]} seats
 * @property {number | null} seat
 * @property {string[] | null} hand
 * @property {string[]} discard
 * @property {number} deck
 */
/** @typedef {import("../common/drawing.js").Scene<Table>} Scene */

export const DAYS = 21;
export const WEEK = 7;
export const AREAS = ["sack", "barrel", "chest", "vase"];
export const ROWS = ["camel", ...AREAS, "gold"];
export const LOADING_POINTS = [2, 1, 0];
const BUILDING_POINTS = [0, 0, 5, 5, 5, 10];

/** For keys that the rules guarantee. @template T @param {T | undefined} value */
export const sure = (value) => /** @type {T} */ (value);

/** @type {(pairs: string) => Point[]} */
const cells = (pairs) => pairs.split(" ").map((pair) => /** @type {Point} */ (pair.split(",").map(Number)));

/**
 * Places are cells of an 18 by 12 grid.
 * @param {string} id @param {number} points @param {string} plot @param {string} label @param {string} shops
 */
const souk = (id, points, plot, label, shops) => ({
  id,
  points,
  area: id.slice(0, -2),
  plot: /** @type {[Point, Point]} */ (cells(plot)),
  label: sure(cells(label)[0]),
  cells: cells(shops),
  shops: cells(shops).map((_, index) => `${id}${index + 1}`),
});

/** @typedef {ReturnType<typeof souk>} Souk */

export const SOUKS = [
  souk("sack-a", 3, "7,5 9,6", "8,6", "9,5 9,6 7,5"),
  souk("sack-b", 4, "7,8 9,10", "8,9", "9,8 9,10 7,10 7,8"),
  souk("sack-c", 6, "3,5 5,9", "4,6", "5,5 3,5 5,7 3,7 4,9"),
  souk("sack-d", 8, "0,5 1,11", "1,11", "1,5 0,6 1,7 0,8 1,9 0,10"),
  souk("barrel-a", 3, "11,5 12,6", "12,6", "11,5 12,5"),
  souk("barrel-b", 4, "11,7 14,7", "14,7", "11,7 12,7 13,7"),
  souk("barrel-c", 6, "14,5 17,6", "14,6", "14,5 16,5 15,6 17,6"),
  souk("barrel-d", 8, "11,9 14,11", "12,10", "11,9 11,11 13,9 13,11 14,10"),
  souk("chest-a", 4, "6,3 8,3", "7,3", "8,3 6,3"),
  souk("chest-b", 6, "0,2 4,3", "2,2", "4,3 2,3 0,3"),
  souk("chest-c", 8, "7,0 9,2", "8,1", "9,2 9,0 7,0 7,2"),
  souk("vase-a", 4, "11,2 11,3", "11,2", "11,3"),
  souk("vase-b", 6, "11,0 13,1", "12,0", "11,1 13,1"),
  souk("vase-c", 12, "13,2 17,3", "15,2", "13,3 15,3 17,3"),
];

/** @param {string} name A souk, or one of its shops. */
export const soukOf = (name) => sure(SOUKS.find(({ id }) => name.startsWith(id)));

/** @type {Map<string, Point>} */
export const SHOPS = new Map(
  SOUKS.flatMap(({ shops, cells }) => shops.map((shop, index) => [shop, sure(cells[index])])),
);

/** @type {(name: string, length: number, right: number, down: number) => [string, Point][]} */
const arm = (name, length, right, down) =>
  range(length).map((index) => [`${name}${index + 1}`, [10 + right * (index + 1), 4 + down * (index + 1)]]);

/** @type {Map<string, Point>} */
export const ROAD = new Map([
  ["c0", [10, 4]],
  ...arm("n", 4, 0, -1),
  ...arm("e", 7, 1, 0),
  ...arm("s", 7, 0, 1),
  ...arm("w", 10, -1, 0),
]);

/** @type {Record<string, {camels: number, gold: number, effect: string}>} */
export const BUILDINGS = {
  paddock: { camels: 2, gold: 0, effect: "1 more camel from the camel dice" },
  shop: { camels: 2, gold: 2, effect: "2 more gold from the gold dice" },
  hammam: { camels: 2, gold: 2, effect: "Change a walk by up to 3 for free" },
  caravanserai: { camels: 3, gold: 3, effect: "A card when your cube is visited" },
  bazaar: { camels: 4, gold: 4, effect: "2 more points for each full souk" },
  hoist: { camels: 4, gold: 4, effect: "1 more cube when you place" },
};

/** @type {Record<string, {title: string, effect: string}>} */
export const CARDS = {
  camels: { title: "Three Camels", effect: "Gain 3 camels" },
  gold: { title: "Three Gold", effect: "Gain 3 gold" },
  caravan: { title: "Caravan", effect: "Load a cube on the caravan" },
  stall: { title: "Stall", effect: "Place 1 cube anywhere" },
  sellcamels: { title: "Sell Camels", effect: "Sell up to 4 for 2 points each" },
  sellgold: { title: "Sell Gold", effect: "Sell up to 10 for 1 point each" },
  swap: { title: "Swap", effect: "Trade camels and gold 1 for 1" },
  nocamels: { title: "Build Without Camels", effect: "Pay only a building’s gold" },
  nogold: { title: "Build Without Gold", effect: "Pay only a building’s camels" },
};

/** @type {(count: number, thing: string) => string} */
export const amount = (count, thing) => many(count, thing.replace(/s$/, ""), thing === "gold" ? thing : undefined);

/** The seat whose turn it is. @param {Table} table */
export const player = (table) => sure(table.order[table.turn]);

/** @param {Table} table */
export const goods = (table, seat = player(table)) => sure(table.seats[seat]);

/** @param {Table} table @param {string} building */
export const owns = (table, building, seat = player(table)) => goods(table, seat).buildings.includes(building);

/** The dice of a row that count for the player. @param {Table} table @param {string} row */
export function diceIn(table, row) {
  const { white = 0, yellow = 0 } = table.tower[row] ?? {};
  return white + (player(table) === table.order[0] ? yellow : 0);
}

/** What taking a row gives the player. @param {Table} table @param {string} row */
export function haul(table, row) {
  const [thing, building, extra] =
    row === "camel" ? [row, "paddock", 1] : row === "gold" ? [row, "shop", 2] : ["cube", "hoist", 1];
  const count = diceIn(table, row) + Number(table.step === "boosted") + (owns(table, building) ? extra : 0);
  return { count, words: amount(count, thing) };
}

/** @param {Table} table @param {Souk} souk */
export const emptyShops = (table, souk) => souk.shops.filter((shop) => !(shop in table.city));

/** @param {Table} table @param {Souk} souk @param {number} seat */
export const worth = (table, souk, seat) => souk.points + (owns(table, "bazaar", seat) ? 2 : 0);

/** Every space of a walk, both ends included. @type {(from: string, to: string) => string[]} */
export function route(from, to) {
  const outwards = (/** @type {string} */ space) =>
    range(Number(space.slice(1)) + 1).map((number) => (number ? `${space[0]}${number}` : "c0"));
  const [back, out] = [outwards(from), outwards(to)];
  const shared = back.filter((space) => out.includes(space)).length;
  return [...back.slice(shared).reverse(), ...out.slice(shared - 1)];
}

/** @param {Table} table @param {string} space */
export function walkPrice(table, space) {
  const change = Math.abs(route(table.supervisor, space).length - 1 - (table.pending.face ?? 0));
  return Math.max(0, change - (owns(table, "hammam") ? 3 : 0));
}

/** The shops beside a space that hold a cube. @param {Table} table @param {string} space */
export function visited(table, space) {
  const [x, y] = sure(ROAD.get(space));
  const beside = [...SHOPS].filter(([, cell]) => Math.abs(cell[0] - x) + Math.abs(cell[1] - y) === 1);
  return beside
    .map(([shop]) => shop)
    .filter((shop) => shop in table.city)
    .sort();
}

/** What the next cube on the caravan scores at once. @param {Table} table */
export const loadingPoints = (table) => LOADING_POINTS[Math.floor(table.caravan.length / table.seats.length)] ?? 0;

/** @param {Table} table */
export const buildingPoints = (table) => BUILDING_POINTS[goods(table).buildings.length] ?? 0;

/** The price of a building, less what cards waive. @param {string} building @param {string} [waiver] */
export function price(building, waiver) {
  const cards = waiver === "free" ? ["nocamels", "nogold"] : waiver ? [waiver] : [];
  const { camels, gold } = sure(BUILDINGS[building]);
  return { cards, camels: cards.includes("nocamels") ? 0 : camels, gold: cards.includes("nogold") ? 0 : gold };
}

/** The place in the city that an action names, if any. @param {string | null} action */
export const target = (action) => /^(?:fill|put|to|first):(.*)/.exec(action ?? "")?.[1];

/** The half of the city that an action is in, or null on the road between them. @param {string | null} action */
function sideOf(action) {
  const name = target(action) ?? "c0";
  const [x] = ROAD.get(name) ?? soukOf(name).label;
  return x === 10 ? null : x < 10 ? "west" : "east";
}

/**
 * What a phone shows of the city while a place in it is asked for: a neighbourhood, or else a half, with the
 * `other` half if that has choices too.
 * @param {Scene} scene @returns {{part: string, other?: string} | null}
 */
export function closeUp({ board, legal, narrow, look, hint, aim }) {
  const offered = legal.length ? legal : aim ? [aim] : [];
  if (!narrow || !offered.length || !["place", "walk"].includes(board.step)) return null;
  if (board.pending.area) return { part: board.pending.area };
  const free = offered.filter((action) => board.step !== "walk" || !walkPrice(board, target(action) ?? "c0"));
  const count = (/** @type {string} */ side) => free.filter((action) => sideOf(action) === side).length;
  const part = look ?? sideOf(hint) ?? (count("west") > count("east") ? "west" : "east");
  const other = part === "west" ? "east" : "west";
  return offered.some((action) => sideOf(action) === other) ? { part, other } : { part };
}
