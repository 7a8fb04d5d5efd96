/** Buttons, links and lists. */

import { html } from "../boards/common/dom.js";
import { byTouch, shield } from "../boards/common/steady.js";
import { icon } from "./icons.js";
import { complain } from "./toast.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * A button that is busy until its task ends, and shows what went wrong.
 * @param {string} label @param {() => unknown} task
 * @param {{kind?: string, icon?: IconName, name?: string, disabled?: boolean, repeats?: boolean}} look `name` is
 *   for a screen reader. Unless the button `repeats`, a double tap or click is one press.
 */
export function button(label, task, { kind = "", icon: drawn, name, disabled, repeats } = {}) {
  const attributes = { type: "button", class: `button ${kind}`, "aria-label": name, title: !label && name };
  // `disabled` would drop the keyboard's focus.
  const element = html("button", { ...attributes, "aria-disabled": disabled }, drawn && icon(drawn), label);
  element.addEventListener("click", (event) => {
    if (element.ariaDisabled === "true" || (!repeats && !byTouch && event.detail > 1)) return;
    if (!repeats) shield(event);
    busyWith(element, task).catch(complain);
  });
  return element;
}

/** @param {HTMLElement} element @param {() => unknown} task */
export async function busyWith(element, task) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await task();
  } finally {
    element.ariaBusy = null;
  }
}

/** @type {(label: string, href: string, look?: {kind?: string, icon?: IconName}) => HTMLElement} */
export const linkButton = (label, href, { kind = "", icon: drawn } = {}) =>
  html("a", { class: `button ${kind}`, href }, drawn && icon(drawn), label);

/** A name may run right to left, and must not take its neighbours with it. @param {string} name */
export const named = (name) => html("bdi", {}, name);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const panel = (title, ...children) => html("section", "panel", html("h2", {}, title), ...children);

/** @param {string} words */
export const nothing = (words) => html("p", "nothing", words);

/** @type {(label: string, links: {label: string, href: string, current: boolean}[]) => HTMLElement} */
export const tabs = (label, links) =>
  html(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(({ label, href, current }) => html("a", { href, "aria-current": current && "page" }, label)),
  );

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export function grid(headings, rows) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ cells) =>
    html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const body = html("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return html("table", "grid", html("thead", {}, row("th", headings)), body);
}

/** Each container's children as they were drawn, before any became busy. @type {WeakMap<Element, Node>} */
const drawn = new WeakMap();

/**
 * Replaces the children unless they would look the same, and keeps the keyboard's place. A handler may thus
 * outlive the drawing that made it, and should read what can change when it is called.
 * @param {HTMLElement} container @param {Child[]} children
 */
export function redraw(container, ...children) {
  const fresh = html("div", {}, ...children);
  if (drawn.get(container)?.isEqualNode(fresh)) return;
  drawn.set(container, fresh.cloneNode(true));
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  container.replaceChildren(...fresh.childNodes);
  if (!focused || focused === container) return;
  const key = (/** @type {Element} */ control) => control.getAttribute("href") ?? control.textContent;
  const controls = /** @type {HTMLElement[]} */ ([...container.querySelectorAll("a, button")]);
  controls.find((control) => key(control) === key(focused))?.focus({ preventScroll: true });
}

/** @param {Blob} file @param {string} name */
export function save(file, name) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
