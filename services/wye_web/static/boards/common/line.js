/** The line that says what is being asked, with its buttons. */

import { classes, html } from "./dom.js";

/**
 * A button, which plays `action`, selects `pick`, or shows the part `look` of a drawing. With `short` it shows
 * only that and its icon, and keeps its words for a screen reader.
 * @typedef {{label: string, note?: string, short?: string, icon?: Element, action?: string, pick?: string, look?: string}} Choice
 */
/** @typedef {{ask: string, note?: string, choices?: Choice[]}} Question */

/** @param {Choice} choice */
const button = ({ label, note, short, icon, action, pick, look }) =>
  html(
    "button",
    {
      type: "button",
      class: "b-choice",
      "aria-label": short && `${label} ${note}`,
      "data-action": action,
      "data-pick": pick,
      "data-look": look,
    },
    icon,
    html("span", {}, short ?? [label, note && html("small", {}, ` ${note}`)]),
  );

/** @param {Question} question @param {{kind: string, badge: Element | false, canCancel: boolean}} look */
export const line = ({ ask, note, choices = [] }, { kind, badge, canCancel }) =>
  html(
    "div",
    classes("b-bar", kind),
    html("div", "b-line", html("span", "b-who", badge), html("p", "b-ask", ask), html("p", "b-note", note)),
    html(
      "div",
      "b-choices",
      choices.map(button),
      canCancel && html("button", { type: "button", class: "b-choice b-plain", "data-cancel": true }, "Cancel"),
    ),
  );
