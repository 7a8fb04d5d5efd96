/** YINSH's grid and pieces. Columns run up the page, as on the printed board. */

import { circle, oriented, path, place, range, svg, text } from "../common/dom.js";

/** @import { Point } from "../common/dom.js" */

const STEP = 60;
const COLUMNS = "abcdefghijk";
const FIRST_ROW = [2, 1, 1, 1, 1, 2, 2, 3, 4, 5, 7];
const LAST_ROW = [5, 7, 8, 9, 10, 10, 11, 11, 11, 11, 10];

export const COLOURS = ["white", "black"];

export const POINTS = FIRST_ROW.flatMap((first, column) =>
  range((LAST_ROW[column] ?? 0) - first + 1).map((index) => `${COLUMNS[column]}${first + index}`),
);

/** @type {(point: string) => Point} */
const cell = (point) => [COLUMNS.indexOf(point.charAt(0)), Number(point.slice(1))];

/** @type {(point: string, right: number, up: number) => string} */
function shifted(point, right, up) {
  const [column, row] = cell(point);
  return `${COLUMNS[column + right]}${row + up}`;
}

/** @type {(point: string) => Point} */
export function at(point) {
  const [column, row] = cell(point);
  return oriented([(column - 5) * 52, (3.5 - row + column / 2) * STEP]);
}

/** The points of a line, both ends included. @type {(from: string, to: string) => string[]} */
export function line(from, to) {
  const [right, up] = [cell(to)[0] - cell(from)[0], cell(to)[1] - cell(from)[1]];
  const length = Math.max(Math.abs(right), Math.abs(up));
  return range(length + 1).map((step) => shifted(from, step * Math.sign(right), step * Math.sign(up)));
}

/** @type {(kind: string, from: string, to: string) => SVGElement} */
export const stroke = (kind, from, to) => path(kind, `M${at(from)}L${at(to)}`);

/** @type {Point[]} */
const AXES = [
  [0, 1],
  [1, 0],
  [1, 1],
];

/** The other end of each line of `length` points that starts or ends at a point. @type {(point: string, length: number) => string[]} */
export const reach = (point, length) =>
  [length - 1, 1 - length]
    .flatMap((steps) => AXES.map(([right, up]) => shifted(point, right * steps, up * steps)))
    .filter((end) => POINTS.includes(end));

const LINES = POINTS.flatMap((point) =>
  AXES.map(([right, up]) => shifted(point, right, up))
    .filter((next) => POINTS.includes(next))
    .map((next) => `M${at(point)}L${at(next)}`),
).join("");
const RIM = "a2 a5 b6 b7 e10 f10 g11 j11 j10 k10 k7 j6 j5 g2 f2 e1 b1 b2".split(" ").map(at);

export const grid = () => path("yinsh-grid", LINES);

export const field = () => path("yinsh-field", `M${RIM.join("L")}z`);

export const coordinates = () =>
  POINTS.map((point) => {
    const [[x, y], [side]] = [at(point), oriented([1, 0])];
    return [
      !POINTS.includes(shifted(point, 0, -1)) && text("yinsh-label", [x, y + 39 * side], point.charAt(0)),
      !POINTS.includes(shifted(point, -1, 0)) && text("yinsh-label", [x - 36 * side, y - 21 * side], point.slice(1)),
    ];
  });

/** @type {(seat: number, piece?: string) => SVGElement} */
export const ring = (seat, piece) =>
  svg(
    "g",
    { class: `yinsh-${COLOURS[seat]}`, "data-piece": piece },
    circle("yinsh-ring-shadow", 21.5, [1, 3]),
    circle("yinsh-ring-edge", 21.5),
    circle("yinsh-ring", 21.5),
    path("yinsh-shine", "M-20-8A21.5 21.5 0 0 1 2-21.4"),
  );

/** The other face shows along the lower edge. @type {(seat: number, piece?: string) => SVGElement} */
export const marker = (seat, piece) =>
  svg(
    "g",
    { class: `yinsh-${COLOURS[seat]}`, "data-piece": piece },
    circle("b-shadow", 16, [1, 4]),
    circle("yinsh-back", 15.5, [0, 2]),
    circle("yinsh-face", 15.5, [0, -1]),
    circle("yinsh-groove", 10.5, [0, -1]),
  );

/** Laid over a marker that would flip: half of it shows the colour `seat`. @param {number} seat */
export const turning = (seat) =>
  svg("g", `yinsh-${COLOURS[seat]}`, path("yinsh-face", "M11-12A15.5 15.5 0 0 1-11 10z"), circle("yinsh-turning", 20));

/** @type {(point: string, ...pieces: (SVGElement | false)[]) => SVGElement} */
export const on = (point, ...pieces) => place(at(point), ...pieces);
