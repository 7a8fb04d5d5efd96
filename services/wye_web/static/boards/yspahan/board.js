/** The Yspahan board. */

import { html, many } from "../common/dom.js";
import { mountDrawing } from "../common/stage.js";
import { badge, SEATS } from "./art.js";
import { city } from "./city.js";
import { sure } from "./facts.js";
import { buildings, calendar, caravan, hand, players, tower } from "./panels.js";
import { beats } from "./play.js";
import { ask, doing, pickFor, words } from "./words.js";

/** @import { BoardModule } from "../contract.js" */

/** @param {import("./facts.js").Scene} scene */
const draw = (scene) =>
  html(
    "div",
    "yspahan-layout",
    [calendar, tower, city, caravan, hand, players, buildings].map((part) => part(scene)),
  );

/** @type {BoardModule["mount"]} */
export const mount = (element, host) =>
  mountDrawing(element, host, { game: "yspahan", pause: 650, badge, draw, ask, words, beats, doing, pickFor });

/** @type {BoardModule["seatLook"]} */
export function seatLook(seat) {
  const { name, colour } = sure(SEATS[seat]);
  return { name, colour, badge: () => badge(seat) };
}

/** @type {BoardModule["scoreLabel"]} */
export const scoreLabel = (view, seat) => many(view.scores[seat] ?? 0, "point");
