/** Which screen an address shows. It is all after the `#`, so a private match's id stays out of proxies' logs. */

import { html } from "../boards/common/dom.js";
import { get, Problem } from "../net/api.js";
import { isShutOut } from "../net/club.js";
import { button, linkButton } from "../ui/controls.js";
import { complain, explain, isAbort } from "../ui/toast.js";
import { setTitle } from "./alerts.js";

/**
 * @typedef {object} Visit
 * @property {string[]} parts What the address has after the screen's name.
 * @property {AbortSignal} signal Aborts when the screen is left.
 * @property {(title: string, content: HTMLElement) => void} show
 */

const ID = "([a-z2-7]{16})";
/** @type {[string, () => Promise<{open: (visit: Visit) => Promise<void>}>][]} */
const SCREENS = [
  ["", () => import("../screens/lobby.js")],
  [`match/${ID}(?:/(\\d+))?`, () => import("../screens/match.js")],
  [`review/${ID}(?:/(\\d+))?`, () => import("../screens/review.js")],
  [`retry/${ID}/(\\d)`, () => import("../screens/retry.js")],
  ["study/(\\w+)(?:\\?(.*))?", () => import("../screens/study.js")],
  [`puzzles/(\\w+)(?:/(daily|next|${ID}))?`, () => import("../screens/puzzles.js")],
  [`player/${ID}`, () => import("../screens/player.js")],
  ["rules(?:/(\\w+))?", () => import("../screens/rules.js")],
  ["learn/(\\w+)(?:/([1-9]\\d?))?", () => import("../screens/learn.js")],
  ["leaders(?:/(\\w+)/(\\w+)(?:/(people|bots))?)?", () => import("../screens/leaders.js")],
  ["history(?:\\?(.*))?", () => import("../screens/history.js")],
  ["tournaments", () => import("../screens/tournaments.js")],
  [`tournament/${ID}(/projector)?`, () => import("../screens/tournament.js")],
  ["(join|reset)/(\\w+)", () => import("../screens/link.js")],
  ["(confirm|unsubscribe)/(\\w+)", () => import("../screens/mail.js")],
  ["account", () => import("../screens/account.js")],
  [`admin(?:/(members|invitations|log|health|${ID}))?`, () => import("../screens/admin.js")],
  ["import", () => import("../screens/import.js")],
];

export const main = html("main", { tabindex: -1 });
/** @type {AbortController | undefined} */
let current;

/** The table whose screen was last before the account's, or else the lobby. */
export let wayBack = "#/";

export async function route() {
  if (location.hash !== "#/account") wayBack = /^#\/(match|tournament)\//.test(location.hash) ? location.hash : "#/";
  const arriving = !current;
  current?.abort();
  current = new AbortController();
  const { signal } = current;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.ariaBusy = "true";
  /** @type {Visit["show"]} */
  const show = (title, content) => {
    signal.throwIfAborted();
    main.replaceChildren(content);
    main.ariaBusy = null;
    setTitle(title);
    scrollTo(0, 0);
    if (!arriving) main.focus({ preventScroll: true });
  };
  try {
    // The address stays, so that whoever signs in gets to where they were going.
    const address =
      isShutOut() && !/^#\/(join|reset|confirm|unsubscribe)\//.test(location.hash) ? "#/account" : location.hash;
    for (const [pattern, load] of SCREENS) {
      const found = address.match(`^(?:#/?)?${pattern}/?$`);
      if (found) return await (await load()).open({ parts: found.slice(1), signal, show });
    }
    throw new Problem("unknown_screen", "There is nothing at this address. The link may have been cut short.");
  } catch (error) {
    if (!(await reloadIfCutOff(error)) && !signal.aborted) show("Sorry", apology(error));
  }
}

/**
 * Whether loading failed for want of the server. If so, the page reloads when that is back, since a browser never
 * tries a module a second time.
 * @param {unknown} error
 */
async function reloadIfCutOff(error) {
  if (error instanceof Problem || isAbort(error) || (await get("server", { once: true }).catch(() => null)))
    return false;
  get("server").then(() => location.reload(), complain);
  return true;
}

/** Deals with the failure of a part that loads after its screen is shown. @param {unknown} error */
export async function partFailed(error) {
  if (!(await reloadIfCutOff(error))) complain(error);
}

/** @param {unknown} error */
export function apology(error) {
  const missing = error instanceof Problem && error.code.startsWith("unknown_");
  const way = missing
    ? linkButton("Back to the lobby", "#/", { kind: "primary" })
    : button("Reload", () => location.reload(), { kind: "primary" });
  const heading = html("h1", {}, missing ? "Not found" : "This did not load");
  return html("div", "page apology", heading, html("p", {}, explain(error)), way);
}
