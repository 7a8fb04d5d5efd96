/** Passing messages, seen and unseen. */

import { html } from "../boards/common/dom.js";
import { hold } from "../boards/common/steady.js";
import { Problem } from "../net/api.js";

const TOAST_MS = 7000;
const MOST_ANNOUNCED = 12;

export const toasts = html("div", { class: "toasts", role: "status" });
export const announcements = html("div", { class: "unseen", role: "log" });

/** @param {string} words @param {string} [href] */
export function toast(words, href) {
  for (const old of [...toasts.children]) if (old.textContent === words) old.remove();
  const note = toasts.appendChild(html(href ? "a" : "p", { class: "toast", href }, words));
  hold(note);
  note.addEventListener("click", () => note.remove());
  setTimeout(() => note.remove(), TOAST_MS);
}

addEventListener("hashchange", () => {
  for (const link of toasts.querySelectorAll("a")) if (link.hash === location.hash) link.remove();
});

/** For screen readers alone. @param {string} words */
export function announce(words) {
  announcements.append(html("p", {}, words));
  if (announcements.childElementCount > MOST_ANNOUNCED) announcements.firstChild?.remove();
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** What to tell the player, or "" if they merely left the screen. @param {unknown} error */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  if (isAbort(error)) return "";
  reportError(error);
  return "Something went wrong. Reloading the page may mend it, and loses nothing.";
}

/** @param {unknown} error */
export function complain(error) {
  const words = explain(error);
  if (words) toast(words);
}
