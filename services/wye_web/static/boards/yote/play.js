/** What an action does to a Yoté board, for previews and animation. */

import { at, PITS } from "./art.js";

/** @import { Point } from "../common/dom.js" */
/** @import { Beat, Played, Scene } from "../common/stage.js" */

/**
 * @typedef {object} Position
 * @property {string[]} rows
 * @property {number[]} hands
 * @property {string} phase
 * @property {string | null} jumper
 * @property {number} huffs
 * @property {number} quiet
 */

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

/** Where a piece in hand lies: the viewer's in the near trough. @type {(near: boolean, index: number) => Point} */
export const inHand = (near, index) => [index * 33 - 258, near ? 300 : -288];

/** @param {Scene<Position>} scene @param {Played} event @returns {Generator<Beat<Position>>} */
export function* beats({ board: before, you }, { action, seat = 0 }) {
  const { kind, from, to, taken } = read(action);
  const cells = PITS.map((pit, index) => {
    if (pit === from || pit === taken) return ".";
    return pit === to ? "BW"[seat] : before.rows.join("")[index];
  }).join("");
  const hands = before.hands.map((count, side) => count - Number(kind === "drop" && side === seat));
  yield {
    board: { ...before, rows: cells.match(/.{6}/g) ?? [], hands },
    hold: kind === "pass" ? 600 : 0,
    move(motion) {
      if (taken) motion.vanish(`old ${taken}`, from ? 200 : 0);
      if (from) motion.travel(to, [at(from), at(to)], kind === "step" ? 260 : 400, kind === "step" ? 1.1 : 1.5);
      if (kind === "drop") motion.travel(to, [inHand(seat === (you ?? 0), hands[seat] ?? 0), at(to)], 380, 1.2);
    },
  };
}
