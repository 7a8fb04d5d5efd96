/** Yoté in a minute, under the options of the match. */

import { arrow, cross, rect } from "../common/dom.js";
import { picture, rulesSheet } from "../common/rules.js";
import { at, grain, hollow, PITS, pieceIn } from "./art.js";

/** @import { Child } from "../common/dom.js" */

/** Pits b3 to e3. @type {(label: string, ...children: Child[]) => SVGElement} */
const strip = (label, ...children) =>
  picture(
    "-200 -54 400 108",
    label,
    rect("yote-wood", [-200, -54], 400, 108),
    grain(),
    PITS.filter((pit) => /[b-e]3/.test(pit)).map(hollow),
    ...children,
  );

/** @type {Record<string, string>} */
const BLOCKED = {
  pass: "A player who cannot move passes.",
  most_pieces: "If a player cannot move, the side with more pieces wins.",
  loses: "A player who cannot move loses.",
};

/** @type {import("../contract.js").RulesModule["rules"]} */
export function rules(options = {}) {
  const { multi_jump = true, bonus_turn = true, blocked_player = "pass", no_progress_limit = 100 } = options;
  const must = options.mandatory_capture;
  return rulesSheet("yote", [
    {
      title: "Drop or step",
      words: [
        "Capture all 12 opposing pieces to win. Both sides start with theirs in hand, and Black begins.",
        "On your turn, drop a piece in any empty pit, or step one to the next pit along a row or column.",
        options.jump_own
          ? "A piece may instead hop over one of your own."
          : "No piece moves diagonally, or over one of its own side.",
      ],
      picture: strip(
        "A black piece steps to the next pit",
        pieceIn("b3", 0),
        arrow("b-go", at("b3"), at("c3"), 30),
        pieceIn("e3", 1),
      ),
    },
    {
      title: "Jump to capture",
      words: [
        "Or jump over an opposing piece next to yours, into the empty pit behind it. The jumped piece is captured.",
        must ? "If you can jump, you must." : "You never have to jump.",
        multi_jump
          ? `The same piece ${must ? "must" : "may"} go on jumping, along any row or column.`
          : "A turn has a single jump: the piece cannot go on jumping.",
      ],
      picture: strip(
        "A black piece jumps a white one",
        pieceIn("b3", 0),
        pieceIn("c3", 1),
        arrow("b-go", at("b3"), at("d3"), 20),
        cross([-24, -24]),
      ),
    },
    {
      title: "Take a second piece",
      words: [
        `For each jump you ${options.mandatory_huff ? "must" : "may"} then take one more opposing piece from anywhere on the board. This is a huff. Pieces in hand are safe.`,
        bonus_turn ? "After capturing, you play another turn." : "Then your turn is over.",
      ],
      picture: strip(
        "After its jump, Black takes a white piece from elsewhere",
        pieceIn("b3", 1),
        cross([-120, -24]),
        pieceIn("e3", 0),
      ),
    },
    {
      title: "Other endings",
      words: [
        BLOCKED[String(blocked_player)] ?? false,
        `With three pieces or fewer on both sides, ${options.three_piece_draw === "automatic" ? "the game is drawn" : "either player may claim a draw"}.`,
        Boolean(no_progress_limit) && `It is a draw after ${no_progress_limit} turns without a drop or a jump.`,
      ],
    },
  ]);
}
