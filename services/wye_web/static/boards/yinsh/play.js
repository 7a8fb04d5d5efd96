/** What an action does to a YINSH board, for previews and animation. */

import { isNear } from "../common/dom.js";
import { at, line } from "./art.js";

/** @import { Point } from "../common/dom.js" */
/** @import { Beat, Scene } from "../common/drawing.js" */
/** @import { Played } from "../common/history.js" */

/**
 * @typedef {object} Position
 * @property {string} phase
 * @property {string[][]} rings
 * @property {string[][]} markers
 * @property {number} pool
 * @property {number[]} removed
 * @property {number} target
 */

/** @param {string} action */
export function read(action) {
  const [from = "", to = from] = action.replace("x", "").split("-");
  const [single, pair] = action.startsWith("x") ? ["ring", "row"] : ["place", "move"];
  return { kind: action === "pass" ? "pass" : from === to ? single : pair, from, to };
}

/** The seat whose list holds a point, or -1. @type {(lists: string[][], point: string) => number} */
export const owner = (lists, point) => lists.findIndex((points) => points.includes(point));

/** @type {(board: Position, from: string, to: string) => string[]} */
export const flips = (board, from, to) =>
  line(from, to)
    .slice(1, -1)
    .filter((point) => owner(board.markers, point) >= 0);

/** Where a seat's won rings lie: the viewer's in the near corner. @type {(near: boolean, index: number) => Point} */
export function shelf(near, index) {
  const side = near ? 1 : -1;
  return [side * (index * 50 - 282), side * (index * 28 + 236)];
}

/** @param {Scene<Position>} scene @param {Played} event @returns {Generator<Beat<Position>>} */
export function* beats({ board: before, side }, { action, seat = 0 }) {
  const board = structuredClone(before);
  const { kind, from, to } = read(action);
  const lift = (/** @type {string[][]} */ lists, /** @type {string[]} */ points) =>
    lists.map((list) => list.filter((point) => !points.includes(point)));

  if (kind === "place") {
    board.rings[seat]?.push(to);
    yield { board, move: (motion) => motion.appear(`ring ${to}`) };
  } else if (kind === "move") {
    const points = line(from, to);
    const turned = flips(before, from, to);
    board.rings = lift(board.rings, [from]);
    board.rings[seat]?.push(to);
    board.markers = lift(board.markers, turned);
    board.markers[seat]?.push(from);
    for (const point of turned) board.markers[1 - owner(before.markers, point)]?.push(point);
    board.pool -= 1;
    yield {
      board,
      move(motion) {
        const ms = 220 + 35 * points.length;
        motion.play(`marker ${from}`, [{ offset: 0, scale: 0 }], 160);
        motion.travel(`ring ${to}`, [at(from), at(to)], ms, 1.18);
        for (const point of turned) {
          const after = (ms * points.indexOf(point)) / points.length;
          motion.play(`old ${point}`, [{ opacity: 1 }, { opacity: 1, scale: "0 1.2" }], 150, after);
          motion.play(`marker ${point}`, [{ offset: 0, scale: "0 1.2" }], 150, after + 150);
        }
      },
    };
  } else if (kind === "row") {
    const row = line(from, to);
    board.markers = lift(board.markers, row);
    board.pool += row.length;
    yield {
      board,
      move(motion) {
        for (const point of row) motion.vanish(`old ${point}`, 70 * row.indexOf(point));
      },
    };
  } else if (kind === "ring") {
    const won = board.removed[seat] ?? 0;
    board.rings = lift(board.rings, [from]);
    board.removed[seat] = won + 1;
    const route = [at(from), shelf(isNear(seat, side), won)];
    yield { board, move: (motion) => motion.travel(`won ${seat} ${won}`, route, 560, 1.4) };
  } else {
    yield { board, hold: 600 };
  }
}
