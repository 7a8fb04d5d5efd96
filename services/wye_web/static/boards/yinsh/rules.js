/** YINSH in a minute. */

import { arrow, rect, svg } from "../common/dom.js";
import { picture, rulesSheet } from "../common/rules.js";
import { at, grid, line, marker, on, ring, stroke, turning } from "./art.js";

/** @import { Child } from "../common/dom.js" */

/**
 * A strip of the board, turned so that row 6 lies across it.
 * @type {(label: string, ...children: Child[]) => SVGElement}
 */
const strip = (label, ...children) =>
  picture(
    "-170 -66 340 132",
    label,
    rect("yinsh-field", [-170, -66], 340, 132),
    svg("g", { transform: "rotate(-30)" }, grid(), ...children),
  );

/** @type {import("../contract.js").RulesModule["rules"]} */
export const rules = (options = {}) =>
  rulesSheet("yinsh", [
    {
      title: "The aim",
      words: [
        "Line up five markers of your colour. Each such row lets you take one of your rings off the board.",
        options.blitz ? "This is blitz: the first ring wins." : "The first to take off three rings wins.",
      ],
      picture: strip(
        "Five white markers in a line",
        stroke("yinsh-row", "d6", "h6"),
        line("d6", "h6").map((point) => on(point, marker(0))),
      ),
    },
    {
      title: "Place, then move",
      words: [
        "First take turns to place your five rings on empty points. White begins.",
        "Then each turn, move one ring along a line to an empty point. It leaves a marker of your colour behind.",
      ],
      picture: strip(
        "A ring slides three points and leaves a marker where it stood",
        on("d6", marker(0)),
        arrow("b-go", at("d6"), at("g6"), 28),
        on("g6", ring(0)),
      ),
    },
    {
      title: "Jump and flip",
      words: [
        "A ring may jump one unbroken run of markers, and must stop right behind it. Every marker that it jumps turns over, whatever its colour.",
        "A ring never jumps a ring.",
      ],
      picture: strip(
        "A ring jumps two black markers and a white one, and all three turn over",
        on("d6", marker(0)),
        [1, 1, 0].map((seat, index) => on(`${"efg"[index]}6`, marker(seat), turning(1 - seat))),
        on("h6", ring(0)),
      ),
    },
    {
      title: "Score",
      words: [
        "A row belongs to the player of its colour, whoever made it. Remove its five markers, then any one of your rings. Each point leaves you one ring fewer to play with.",
        "If a move makes rows for both players, the mover scores first. Of rows that cross, or a line of more than five, you choose which five to remove.",
        "If all 51 markers are on the board, or no ring can move, the higher score wins, and level scores draw. A player with no move passes.",
      ],
    },
  ]);
