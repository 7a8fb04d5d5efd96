/** Yspahan's pieces and pictograms. Each is drawn about 24 units across, around the origin. */

import { circle, emblem, path, place, rect, svg, text } from "../common/dom.js";
import { sure } from "./facts.js";

/** Each seat has a sign as well as a colour. */
export const SEATS = [
  { name: "Red", colour: "#c92f2a", sign: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0" },
  { name: "Blue", colour: "#1f5fc4", sign: "M0-4.6L4.8 3.8H-4.8z" },
  { name: "Green", colour: "#1c7a3e", sign: "M-1.6-4.6h3.2v3h3v3.2h-3v3h-3.2v-3h-3v-3.2h3z" },
  { name: "Purple", colour: "#6d2f96", sign: "M0-5.2L4.6 0L0 5.2L-4.6 0z" },
];

const [CLAY, CREAM, WOOD, GOLD, TILE, DOOR] = ["#d9a05b", "#f7ead0", "#a5672f", "#f6c431", "#35aeb0", "#5a3a1c"];
const CAMEL =
  "M2.5 13C2.5 9 5 8.5 6 7.5C8 3.5 11 4 12.5 8C13.5 10 15 11 16.5 10L17 5C17.3 3 19 2.4 20 3.2L23.2 4.6L23 6.6L20.2 6.8C20.2 11 19 14 15.8 15L15.8 22.5H13.5L12.8 16H8.4L7.2 18.5L7.4 22.5H5L4.3 16z";
const ARCH = "M9.5 22v-4.5q0-2 2.5-3.5q2.5 1.5 2.5 3.5v4.5z";

/** Fill and outline of each part, on a square from 0 to 24. @type {Record<string, string[][]>} */
const PICTOGRAMS = {
  camel: [[CLAY, CAMEL]],
  gold: [
    [GOLD, "M2.5 12a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0"],
    ["#ffe68a", "M12 6l1.9 4.1L18 12l-4.1 1.9L12 18l-1.9-4.1L6 12l4.1-1.9z"],
  ],
  sack: [
    ["#dcc08a", "M9.5 7L7.5 2.5q2.5 1.2 4.5 0q2 1.2 4.5 0L14.5 7C19 10 21 15 20 19q-.6 3-8 3t-8-3C3 15 5 10 9.5 7z"],
    [WOOD, "M8.8 6.3h6.4v2H8.8z"],
    ["none", "M9 12q-2 3-1.5 6"],
  ],
  barrel: [
    ["#bd7c3c", "M6.5 2.5h11q5 9.5 0 19h-11q-5-9.5 0-19z"],
    ["none", "M10 2.5q-1.8 9.5 0 19M14 2.5q1.8 9.5 0 19"],
    ["#c4c8cc", "M5 6h14l.5 2h-15zM4.5 16h15l-.5 2H5z"],
  ],
  chest: [
    ["#a8452f", "M2.5 20.5V10q0-5.5 5-5.5h9q5 0 5 5.5v10.5zM2.5 11.5h19"],
    [GOLD, "M5.5 5h2v15.5h-2zM16.5 5h2v15.5h-2zM10.3 9.5h3.4v5h-3.4z"],
  ],
  vase: [
    [TILE, "M8 2h8l-1.8 2.5v2.5c7 3.5 5.5 10 .8 13l1 2H8l1-2c-4.7-3-6.2-9.5 .8-13V4.5z"],
    [CREAM, "M5.5 11.5h13v3h-13z"],
  ],
  card: [
    ["#1f7f8c", "M5 2h14v20H5z"],
    [CREAM, "M12 6.5l4 5.5l-4 5.5L8 12z"],
  ],
  supervisor: [
    ["#2d2a4a", "M4.5 23q1-9 5-11.5h5q4 2.5 5 11.5z"],
    [GOLD, "M6.5 16.5h11l.6 2H5.9z"],
    ["#e0ac7c", "M8.5 7.5h7v2.5q-.5 3.5-3.5 4.5q-3-1-3.5-4.5z"],
    ["#fff", "M7.5 8C4.5 4 8 1.5 12 .5c4 1 7.5 3.5 4.5 7.5q-4.5-1.5-9 0z"],
  ],
  star: [[GOLD, "M12 1.5l3 3.2h4.3V9l3.2 3l-3.2 3v4.3H15l-3 3.2l-3-3.2H4.7V15l-3.2-3l3.2-3V4.7H9z"]],
  swap: [
    [GOLD, "M3 6h11V3l7 4.5l-7 4.5V9H3z"],
    [CLAY, "M21 15H10v-3l-7 4.5l7 4.5v-3h11z"],
  ],
  palm: [
    [WOOD, "M10.5 23q2-7 .8-14h1.8q1.6 7 .4 14z"],
    ["#5f9e57", "M12 8Q6 7 2 12Q2 5 9.5 6Q8 3 4.5 2.5Q10 .5 12 5.5Q14 .5 19.5 2.5Q16 3 14.5 6Q22 5 22 12Q18 7 12 8z"],
  ],
  paddock: [
    ["#8fbf6a", "M1 22q11-7 22 0z"],
    [WOOD, "M1.5 10h21v2.2h-21zM1.5 15h21v2.2h-21z"],
    [CLAY, "M3 21V8l1.5-2L6 8v13zM10.5 21V8L12 6l1.5 2v13zM18 21V8l1.5-2L21 8v13z"],
  ],
  shop: [
    [CREAM, "M4 10h16v12H4z"],
    ["#d6574a", "M4 4h16l2.5 6q-2.6 3-5.2 0q-2.7 3-5.3 0q-2.6 3-5.3 0q-2.6 3-5.2 0z"],
    [DOOR, ARCH],
  ],
  hammam: [
    [TILE, "M5 13C4 7 9 6 12 2.5c3 3.5 8 4.5 7 10.5z"],
    [CREAM, "M2.5 13h19v9h-19z"],
    ["#4d9bd8", ARCH],
  ],
  caravanserai: [
    [CLAY, "M1.5 22V5h1.7v1.5h1.6V5h1.7v5H8V7h8v3h1.5V5h1.7v1.5h1.6V5h1.7v17z"],
    [DOOR, "M8.5 22v-7q0-2.5 3.5-4.5q3.5 2 3.5 4.5v7z"],
  ],
  bazaar: [
    [GOLD, "M1.5 12q0-4 3.5-5.5q3.5 1.5 3.5 5.5zM15.5 12q0-4 3.5-5.5q3.5 1.5 3.5 5.5z"],
    [TILE, "M7.5 12q-1-6 4.5-9q5.5 3 4.5 9z"],
    [CREAM, "M1.5 12h21v10h-21z"],
    [DOOR, `${ARCH}M3.5 22v-4l1.7-1.5L7 18v4zM17 22v-4l1.8-1.5l1.7 1.5v4z`],
  ],
  hoist: [
    [WOOD, "M2 22v-2h3V5H3V2.5h18V5h-7l-6.5 6.5V20H11v2z"],
    ["none", "M18 5v7"],
    [CLAY, "M14 12h8v7h-8z"],
  ],
};

/** @param {string} name */
export const pictogram = (name) =>
  svg(
    "g",
    { class: "yspahan-pictogram", transform: "translate(-12 -12)" },
    sure(PICTOGRAMS[name]).map(([fill, d]) => svg("path", { fill, d })),
  );

/** @param {string} name */
export const icon = (name) => emblem(12, pictogram(name));

/** @param {number} seat @param {string} [name] For animation. */
export function cube(seat, name) {
  const { colour: fill, sign } = sure(SEATS[seat]);
  return svg(
    "g",
    { "data-piece": name },
    svg("path", { class: "yspahan-cube", fill, d: "M-10-6l4-4h16v16l-4 4h-16z" }),
    path("yspahan-lit", "M-10-6l4-4h16l-4 4z"),
    path("b-shadow", "M6-6l4-4v16l-4 4z"),
    place([-2, 2], path("yspahan-sign", sign)),
  );
}

/** @param {number} seat */
export const badge = (seat) => emblem(12, cube(seat));

/** The pips of each face, numbered across a three by three square. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face @param {boolean} yellow */
export const die = (face, yellow) =>
  emblem(
    12,
    rect(yellow ? "yspahan-die yspahan-yellow" : "yspahan-die", [-11, -11], 22, 22, 4.5),
    // A yellow die has a second rim, for those who cannot tell it by colour.
    yellow && rect("yspahan-rim", [-9, -9], 18, 18, 3),
    [...sure(PIPS[face])]
      .map(Number)
      .map((pip) => circle("yspahan-pip", 2.1, [(pip % 3) * 5 - 5, Math.floor(pip / 3) * 5 - 5])),
  );

/** A card's picture: what it acts on, and a corner mark for how. @type {Record<string, string[]>} */
const CARD_PICTURES = {
  camels: ["camel", "3"],
  gold: ["gold", "3"],
  caravan: ["camel", "+"],
  stall: ["shop", "+"],
  sellcamels: ["camel", "★"],
  sellgold: ["gold", "★"],
  swap: ["swap"],
  nocamels: ["camel", "0"],
  nogold: ["gold", "0"],
};

/** @param {string} card */
export function cardIcon(card) {
  const [name = "card", mark] = sure(CARD_PICTURES[card]);
  const corner = mark && place([7, 7], circle("yspahan-corner", 6), text("yspahan-mark", [0, 0], mark));
  return emblem(12, pictogram(name), corner);
}
