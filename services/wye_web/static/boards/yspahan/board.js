/** The Yspahan board. */

import { classes, html, many } from "../common/dom.js";
import { mountDrawing } from "../common/stage.js";
import { badge, SEATS } from "./art.js";
import { city } from "./city.js";
import { closeUp, sure } from "./facts.js";
import { buildings, calendar, caravan, hand, players, tower } from "./panels.js";
import { beats } from "./play.js";
import { ask, doing, pickFor, words } from "./words.js";

/** @import { BoardModule } from "../contract.js" */

/** On a phone the tower and the city share one frame, which a close-up of the city fills. @param {import("./facts.js").Scene} scene */
function draw(scene) {
  const frame = {
    class: classes("yspahan-frame", closeUp(scene) && "yspahan-close"),
    "data-frame": true,
    "data-asked": scene.legal.length > 0,
  };
  const parts = [caravan, hand, players, buildings].map((part) => part(scene));
  return html("div", "yspahan-layout", calendar(scene), html("div", frame, tower(scene), city(scene)), parts);
}

/** @type {BoardModule["mount"]} */
export const mount = (element, host) =>
  mountDrawing(element, host, { game: "yspahan", pause: 650, badge, draw, ask, words, beats, doing, pickFor });

/** @type {BoardModule["seatLook"]} */
export function seatLook(seat) {
  const { name, colour } = sure(SEATS[seat]);
  return { name, colour, badge: () => badge(seat) };
}

/** @type {BoardModule["scoreLabel"]} */
export const scoreLabel = ({ board }, seat) => many(board.seats[seat].points, "point");

/** @type {NonNullable<BoardModule["howWon"]>} */
export const howWon = ({ scores, winners }, winner) =>
  `${winner} had ${scores[winners[0] ?? 0]} points after the third week.`;

export const pointSources = {
  Souks: /the souk/,
  Bazaar: /bonus/,
  Caravan: /caravan\b/,
  Buildings: /building/,
  Cards: /selling/,
};

/** @type {NonNullable<BoardModule["pointer"]>} */
export function pointer({ board: { day, step, hand } }) {
  if (day > 8) return;
  if (day === 8) return ["players", "Week 1 is scored. Press Scores to see each point’s source."];
  if (step === "place") return ["city", "Only a full souk scores: start one that you can fill by day 7."];
  if (["walk", "order", "ransom"].includes(step))
    return ["caravan", "The caravan scores early cubes now, and all cubes each week."];
  if (step === "close" && hand.length) return ["hand", "Cards cost no dice. Play them in your turn, before you build."];
  if (step === "close" || step === "work")
    return ["buildings", "Buildings help all game, and score from your third on."];
  if (day > 5) return ["calendar", "Watch the calendar: a souk must be full by the end of day 7."];
  return ["tower", "Watch the tower: big rows give most, and Vase dice are rare."];
}
