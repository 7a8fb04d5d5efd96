/** The layout of a game's illustrated rules. */

import { html, loadStyles, svg } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @typedef {{title: string, words: (string | false)[], picture?: Element, below?: Element}} Section */

/** @type {(viewBox: string, label: string, ...children: Child[]) => SVGElement} */
export const picture = (viewBox, label, ...children) =>
  svg("svg", { class: "b-picture", viewBox, role: "img", "aria-label": label }, ...children);

/** @param {string} game @param {Section[]} sections */
export async function rulesSheet(game, sections) {
  await loadStyles(game);
  const parts = sections.map(({ title, words, picture, below }) => {
    const paragraphs = words.map((paragraph) => paragraph && html("p", {}, paragraph));
    return html("section", {}, html("div", {}, html("h3", {}, title), paragraphs, below), picture);
  });
  return html("div", "b-rules", parts);
}
