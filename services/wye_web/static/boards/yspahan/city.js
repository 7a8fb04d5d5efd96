/** The city: souks, shops, the road and the supervisor. */

import { adviceMarks, capital, circle, classes, path, place, rect, scaled, svg, text } from "../common/dom.js";
import { spot } from "../common/input.js";
import { cube, pictogram, SEATS } from "./art.js";
import {
  closeUp,
  emptyShops,
  player,
  ROAD,
  route,
  SHOPS,
  SOUKS,
  soukOf,
  sure,
  target,
  visited,
  walkPrice,
  worth,
} from "./facts.js";
import { recent, words } from "./words.js";

/** @import { Point } from "../common/dom.js" */
/** @import { Scene, Souk, Table } from "./facts.js" */

const CELL = 40;

/** @type {(cell: Point) => Point} */
const centre = ([x, y]) => [x * CELL, y * CELL];

/** @param {string} name A shop or a space of the road. */
export const at = (name) => centre(sure(SHOPS.get(name) ?? ROAD.get(name)));

/**
 * A box over the cells from one corner to the other.
 * @type {(corners: [Point, Point], inset: number) => Record<string, number>}
 */
const box = ([[left, top], [right, bottom]], inset) => ({
  x: (left - 0.5) * CELL + inset,
  y: (top - 0.5) * CELL + inset,
  width: (right - left + 1) * CELL - 2 * inset,
  height: (bottom - top + 1) * CELL - 2 * inset,
  rx: 7,
});

/** @param {string} name A souk, a shop or a space. */
function outline(name, inset = 0) {
  const cell = SHOPS.get(name) ?? ROAD.get(name);
  return box(cell ? [cell, cell] : soukOf(name).plot, inset);
}

/** @type {(kind: string, name: string) => SVGElement} */
const frame = (kind, name) => svg("rect", { class: kind, ...outline(name, 1) });

/** @type {Record<string, {corners: [Point, Point], sign: Point}>} */
const QUARTERS = {
  chest: {
    corners: [
      [0, 0],
      [9, 3],
    ],
    sign: [2.6, 0.3],
  },
  vase: {
    corners: [
      [11, 0],
      [17, 3],
    ],
    sign: [15.5, 0.3],
  },
  sack: {
    corners: [
      [0, 5],
      [9, 11],
    ],
    sign: [4, 10.3],
  },
  barrel: {
    corners: [
      [11, 5],
      [17, 11],
    ],
    sign: [16.2, 8.4],
  },
};

/** The view box of each close-up. @type {Record<string, string>} */
const CLOSE_UPS = {
  chest: "-24 -28 408 300",
  vase: "400 -28 308 240",
  sack: "-24 140 408 328",
  barrel: "400 140 308 328",
  west: "-22 -24 486 488",
  east: "336 -24 372 488",
};

/** @type {[string, number, number][]} */
const SCENERY = [
  ["palm", 0.2, 0.5],
  ["hammam", 5, 0.4],
  ["palm", 5.8, 0.7],
  ["palm", 5.5, 2],
  ["palm", 2, 8],
  ["palm", 6, 7],
  ["palm", 2.3, 10.7],
  ["palm", 6, 10.8],
  ["bazaar", 16, 10.7],
  ["palm", 17, 10.6],
  ["palm", 14.1, 0.2],
];

export const ground = () => [
  rect("yspahan-sand", [-28, -28], 736, 496, 14),
  ...SCENERY.map(([name, x, y]) => svg("g", "yspahan-scenery", place(centre([x, y]), scaled(1.5, pictogram(name))))),
  path("yspahan-road", "M-28 160H708M400-28V468"),
  ...[...ROAD.keys()].flatMap((space) => [
    svg("rect", { class: "yspahan-paving", ...outline(space, 4) }),
    text("yspahan-name", at(space), space),
  ]),
  ...Object.entries(QUARTERS).map(([area, { sign }]) =>
    place(centre(sign), place([0, -6], scaled(1.7, pictogram(area))), text("yspahan-area", [0, 29], capital(area))),
  ),
];

/** @param {string} shop */
const stall = (shop) =>
  place(
    at(shop),
    rect("yspahan-stall", [-15, -12], 30, 29, 3),
    path("yspahan-awning", "M-14-17h28l3 7q-3.4 4-6.8 0q-3.4 4-6.8 0q-3.4 4-6.8 0q-3.4 4-6.8 0q-3.4 4-6.8 0z"),
    path("yspahan-stripes", "M-8.4-17h5.6l-.6 7q-3.4 4-6.8 0zM2.8-17h5.6l1.8 7q-3.4 4-6.8 0z"),
    svg("g", { "data-piece": `shop ${shop}` }, text("yspahan-name", [0, 5], shop.slice(-2))),
  );

/**
 * A full souk's star turns gold, and shows what its owner will score.
 * @param {Pick<Table, "city">} table @param {Souk} souk
 */
export function drawSouk(table, souk, points = souk.points) {
  const full = souk.shops.every((shop) => shop in table.city);
  const star = svg(
    "g",
    { class: classes("yspahan-star", full && "yspahan-full"), "data-piece": `star ${souk.id}` },
    scaled(1.9, pictogram("star")),
    text(classes("yspahan-worth", points > 9 && "yspahan-long"), [0, 0], points),
  );
  return svg(
    "g",
    `yspahan-souk-${souk.id.at(-1)}`,
    svg("rect", { class: "yspahan-plot", ...outline(souk.id, 1) }),
    souk.shops.map(stall),
    place(centre(souk.label), star),
  );
}

/** @type {(shop: string, seat: number) => SVGElement} */
export const cubeIn = (shop, seat) => place(at(shop), place([0, 3], scaled(1.4, cube(seat, `cube ${shop}`))));

/** @param {string} space */
export const supervisor = (space) =>
  place(
    at(space),
    svg(
      "g",
      { "data-piece": "supervisor" },
      circle("yspahan-stand", 17),
      place([0, -4], scaled(1.75, pictogram("supervisor"))),
    ),
  );

/** @param {Table} board @param {string} name A space of the road. */
function priceTag(board, name) {
  const gold = walkPrice(board, name);
  const tag = gold
    ? [circle("yspahan-price", 14), text("yspahan-worth", [0, 0], gold)]
    : [circle("b-go", 14), path("yspahan-tick", "M-6 0l4 5l8-9")];
  // On the supervisor's own space the tag moves aside.
  const [x, y] = at(name);
  return name === board.supervisor ? place([x + 13, y + 13], scaled(0.75, tag)) : place([x, y], tag);
}

/** @param {Scene} scene */
function preview({ board, aim, picked }) {
  const name = target(aim);
  const area = QUARTERS[(aim?.startsWith("take:") ? aim : picked)?.split(":")[1] ?? board.pending.area ?? ""];
  const marks = [area && svg("rect", { class: "yspahan-quarter", ...box(area.corners, -2) })];
  const risked = aim?.startsWith("to:") ? visited(board, sure(name)) : (board.pending.visits ?? []);
  const ringed = board.step === "ransom" ? risked.slice(0, 1) : risked;
  marks.push(...ringed.map((shop) => circle("yspahan-visit", 24, at(shop))));
  if (name && aim?.startsWith("to:"))
    marks.push(path("yspahan-route", `M${route(board.supervisor, name).map(at).join("L")}`));
  else if (name && board.step === "place") {
    const shops = SHOPS.has(name) ? [name] : emptyShops(board, soukOf(name));
    marks.push(
      svg(
        "g",
        "b-ghost",
        shops.map((shop) => cubeIn(shop, player(board))),
      ),
    );
  }
  return marks;
}

/** @param {Scene} scene */
function summary({ board, names }) {
  const held = SOUKS.flatMap((souk) => {
    const shops = souk.shops.filter((shop) => shop in board.city);
    const seat = board.city[shops[0] ?? ""];
    if (seat === undefined) return [];
    const full = shops.length === souk.shops.length ? ", full" : "";
    return `${names[seat]} (${SEATS[seat]?.name}) holds ${shops.join(", ")}${full}.`;
  });
  return `The city. The supervisor is on ${board.supervisor}. ${held.join(" ") || "Every shop is empty."}`;
}

/** @param {string} action @returns {import("../common/dom.js").Point} */
function middle(action) {
  const { x = 0, y = 0, width = 0, height = 0 } = outline(sure(target(action)));
  return [x + width / 2, y + height / 2];
}

/** @param {Scene} scene */
export function city(scene) {
  const { board, legal, picked, aim, hint } = scene;
  const here = legal.filter(target);
  const latest = recent(scene).flatMap(({ action }) => target(action) ?? []);
  const stillTrue = latest.filter((name) =>
    ROAD.has(name) ? name === board.supervisor : Object.keys(board.city).some((shop) => shop.startsWith(name)),
  );
  const souks = SOUKS.map((souk) => {
    const owner = emptyShops(board, souk).length ? undefined : board.city[sure(souk.shops[0])];
    return drawSouk(board, souk, owner === undefined ? souk.points : worth(board, souk, owner));
  });
  const hinted = target(hint);
  const layers = [
    ground(),
    souks,
    stillTrue.map((name) => frame("yspahan-last", name)),
    here.map((action) => frame(classes("yspahan-open", action === aim && "yspahan-chosen"), sure(target(action)))),
    Object.entries(board.city).map(([shop, seat]) => cubeIn(shop, seat)),
    preview(scene),
    [supervisor(board.supervisor)],
    here.map((action) => action.startsWith("to:") && priceTag(board, action.slice(3))),
    [hinted && frame("b-target b-hint", hinted)],
    adviceMarks(
      scene.advice.flatMap(({ action, label }) => (target(action) ? { label, to: middle(action) } : [])),
      0.6,
    ),
  ];
  const spots = here.map((action) => {
    const name = sure(target(action));
    return svg("rect", { ...spot(name, words(action, scene), { action }), ...outline(name) });
  });
  const refused = [
    ...(board.step === "walk" ? [] : [...SHOPS.keys()])
      .filter((shop) => !legal.includes(`fill:${soukOf(shop).id}`))
      .map((shop) => `put:${shop}`),
    ...(board.step === "place" ? [] : [...ROAD.keys()]).map((space) => `to:${space}`),
  ]
    .filter((action) => legal.length && !picked && !legal.includes(action))
    .map((action) => svg("rect", { class: "b-spot", "data-attempt": action, ...outline(sure(target(action))) }));
  return svg(
    "svg",
    {
      class: "b-drawing yspahan-city",
      viewBox: CLOSE_UPS[closeUp(scene)?.part ?? ""] ?? "-28 -28 736 496",
      role: "group",
      "aria-label": summary(scene),
      "data-snap": true,
    },
    svg(
      "g",
      { "aria-hidden": true },
      layers.map((layer) => svg("g", {}, layer)),
    ),
    svg("g", {}, refused),
    svg("g", {}, spots),
  );
}
