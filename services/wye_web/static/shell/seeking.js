/** Waiting to be paired, whatever screen is open. */

import { html } from "../boards/common/dom.js";
import { del, get, Problem, post, serverNow } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { mineChanged, myTickets } from "../net/live.js";
import { me } from "../net/session.js";
import { sleep } from "../net/waiting.js";
import { button, redraw } from "../ui/controls.js";
import { complain, toast } from "../ui/toast.js";
import { clockName, termsLine, timeLeft } from "../ui/words.js";
import { goToPairing } from "./alerts.js";

/** @import { Ticket } from "../net/types.js" */

/** Tickets whose fate this tab has yet to learn. @type {Set<string>} */
const awaited = new Set();
/** Those asked for in this tab, which goes to the match even when it is out of sight. @type {Set<string>} */
const own = new Set();
const MOST_LOOKS = 20;

export const seekingBar = html("div", { class: "seeking", role: "status" });

/** @param {object} terms @param {AbortSignal} signal */
export async function seek(terms, signal, path = "tickets") {
  /** @type {Ticket & {others?: string[]}} */
  const ticket = await post(path, terms, { signal });
  own.add(ticket.id);
  for (const id of ticket.others ?? []) {
    own.add(id);
    awaited.add(id);
  }
  if (ticket.others?.length) setTimeout(update, 1000);
  await learn(ticket);
}

/** @param {Ticket} ticket */
async function learn(ticket) {
  if (ticket.status === "waiting") {
    awaited.add(ticket.id);
    // The stream may have told of its end before this reply came.
    if (!myTickets.has(ticket.id)) setTimeout(update, 1000);
  } else if (ticket.match && (own.has(ticket.id) || !document.hidden)) {
    // A pairing names its match a moment before the match is made.
    for (let looks = 0; looks < MOST_LOOKS; looks += 1) {
      if (await get(`matches/${ticket.match}`).catch(() => sleep(500))) break;
    }
    goToPairing(ticket.match);
  } else if (ticket.status === "expired") toast("The search for an opponent has lapsed.");
}

function update() {
  for (const id of awaited) {
    if (myTickets.has(id)) continue;
    awaited.delete(id);
    if (me) get(`tickets/${id}`).then(learn, (error) => error instanceof Problem || complain(error));
  }
  for (const id of myTickets.keys()) awaited.add(id);
  // The tickets of one search were made at the same moment.
  const tickets = [...myTickets.values()];
  const firsts = new Map(tickets.map((ticket) => [ticket.created_at, ticket]));
  redraw(seekingBar, [...firsts.values()].map(row));
  tick();
}

/** @param {Ticket} ticket */
function row(ticket) {
  const together = () => [...myTickets.values()].filter(({ created_at }) => created_at === ticket.created_at);
  const clocks = together().map(({ clock }) => clockName(clock));
  const terms = termsLine(ticket).replace(clockName(ticket.clock), clocks.join(" or "));
  return html(
    "div",
    {},
    html("span", "spinner"),
    html("p", {}, html("b", {}, "Looking for an opponent "), `${gameNamed(ticket.game).title} · ${terms}`),
    html("span", { class: "waited", "data-since": ticket.created_at, "aria-hidden": true }),
    button("Cancel", () => Promise.all(together().map(({ id }) => del(`tickets/${id}`))), {
      name: "Cancel the search",
    }),
  );
}

function tick() {
  for (const face of seekingBar.querySelectorAll(".waited")) {
    face.textContent = timeLeft(serverNow() - Number(face.getAttribute("data-since")));
  }
}

export function startSeeking() {
  mineChanged.listen(update);
  setInterval(tick, 500);
}

/** For a player who is leaving this browser. */
export const endSearches = () =>
  Promise.allSettled([...myTickets.keys()].map((id) => del(`tickets/${id}`, {}, { once: true })));
