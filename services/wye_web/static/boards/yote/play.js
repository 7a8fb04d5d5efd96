/** What an action does to a Yoté board, for previews and animation. */

import { isNear } from "../common/dom.js";
import { at, CELL, PITS } from "./art.js";

/** @import { Point } from "../common/dom.js" */
/** @import { Beat, Scene } from "../common/drawing.js" */
/** @import { Played } from "../common/history.js" */

/**
 * @typedef {object} Position
 * @property {string[]} rows
 * @property {number[]} hands
 * @property {string} phase
 * @property {string | null} jumper
 * @property {number} huffs
 * @property {number} quiet
 */

const PIECES = 12;

/** `taken` is the pit that loses a piece. An action that is only a word has no pits. @param {string} action */
export function read(action) {
  const [, from = "", sign = "", to = ""] = /^([a-f]\d(?=.))?([-x]?)([a-f]\d)$/.exec(action) ?? [];
  if (!to) return { kind: action, from, to, taken: "" };
  if (!from) return { kind: sign ? "huff" : "drop", from, to, taken: sign && to };
  const middle = PITS[(PITS.indexOf(from) + PITS.indexOf(to)) / 2] ?? "";
  if (sign === "x") return { kind: "jump", from, to, taken: middle };
  return {
    kind: [2, 12].includes(Math.abs(PITS.indexOf(from) - PITS.indexOf(to))) ? "hop" : "step",
    from,
    to,
    taken: "",
  };
}

/** The seat whose piece is in a pit, or -1. @type {(board: Position, pit: string) => number} */
export const owner = (board, pit) => "BW".indexOf(board.rows.join("")[PITS.indexOf(pit)] ?? ".");

/** How many of the other side's pieces a seat has taken. @type {(board: Position, seat: number) => number} */
export const captures = (board, seat) =>
  PIECES - (board.hands[1 - seat] ?? 0) - PITS.filter((pit) => owner(board, pit) === 1 - seat).length;

/** What a click on a pit that offers nothing would mean. @param {Scene<Position>} scene @param {string} pit */
export function attempt({ board, picked, played, you }, pit) {
  const theirs = (/** @type {string} */ each) => owner(board, each) === 1 - (you ?? 0);
  /** @type {(from: string, to: string) => boolean} */
  const leaps = (from, to) => {
    const gaps = at(from).map((each, axis) => Math.abs(each - (at(to)[axis] ?? 0)) / CELL);
    return from !== to && gaps.every((gap) => gap === 0 || gap === 2) && theirs(read(`${from}x${to}`).taken);
  };
  if (board.phase === "huff") {
    const jumper = read(played.findLast(({ action }) => read(action).kind === "jump")?.action ?? "").to;
    const ends = PITS.filter((end) => jumper && owner(board, end) < 0 && leaps(jumper, end));
    const end = ends.find((each) => pit === each || (pit === jumper && (each[0] === pit[0] || each[1] === pit[1])));
    return end ? `${jumper}x${end}` : `x${pit}`;
  }
  const from = board.jumper ?? picked;
  if (board.jumper && owner(board, pit) >= 0) return `x${pit}`;
  if (from) return `${from}${leaps(from, pit) ? "x" : "-"}${pit}`;
  return owner(board, pit) < 0 ? pit : `${pit}-${pit[0]}${pit[1] === "1" ? 2 : Number(pit[1]) - 1}`;
}

/** Where a piece in hand lies: the viewer's in the near trough. @type {(near: boolean, index: number) => Point} */
export const inHand = (near, index) => [index * 33 - 258, near ? 300 : -288];

/** @param {Scene<Position>} scene @param {Played} event @returns {Generator<Beat<Position>>} */
export function* beats({ board: before, side }, { action, seat = 0 }) {
  const { kind, from, to, taken } = read(action);
  const cells = PITS.map((pit, index) => {
    if (pit === from || pit === taken) return ".";
    return pit === to ? "BW"[seat] : before.rows.join("")[index];
  }).join("");
  const hands = before.hands.map((count, each) => count - Number(kind === "drop" && each === seat));
  yield {
    board: { ...before, rows: cells.match(/.{6}/g) ?? [], hands },
    hold: kind === "pass" ? 600 : 0,
    move(motion) {
      if (taken) motion.vanish(`old ${taken}`, from ? 200 : 0);
      if (from) motion.travel(to, [at(from), at(to)], kind === "step" ? 260 : 400, kind === "step" ? 1.1 : 1.5);
      if (kind === "drop") motion.travel(to, [inHand(isNear(seat, side), hands[seat] ?? 0), at(to)], 380, 1.2);
    },
  };
}
