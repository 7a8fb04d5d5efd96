/** This tab's end of the shared stream: my matches and tickets as they stand, and news of any match. */

import { get, reportStalled } from "./api.js";
import { Hub } from "./hub.js";
import { workerAddress } from "./scripts.js";
import { me, meChanged } from "./session.js";
import { Topic } from "./topic.js";
import { backoff } from "./waiting.js";

/** @import { Report, Wish } from "./hub.js" */
/** @import { Event, Ticket, View } from "./types.js" */

/** My matches that are waiting or in play, invitations included. @type {Map<string, View>} */
export const myMatches = new Map();
/** @type {Map<string, Ticket>} */
export const myTickets = new Map();
export const mineChanged = new Topic();

/**
 * `before` is the match as last heard of, if it is mine. `fresh` is false for what a tab finds when it opens.
 * @type {Topic<{view: View, events: Event[], before?: View, fresh: boolean, lead: boolean}>}
 */
export const matchNews = new Topic();

/** The match whose chat has changed, or "" if any may have. @type {Topic<string>} */
export const chatNews = new Topic();

/** The match on screen, or "". */
export let watching = "";
let settled = false;
/** @type {(wish: Wish | null) => void} */
let send = () => {};

/** @param {View} view */
export const isOver = ({ status }) => status === "finished" || status === "aborted";

/** A guest is nothing but a token, so only the server's own word that it is bad may drop it. */
async function askWhy() {
  if (await get("me").catch(() => null)) setTimeout(() => wish(true), backoff(Infinity));
}

/** @param {Report} report */
function receive({ token, lead, word }) {
  if (token !== (me?.token ?? "")) return;
  if (word.type === "refused") return void askWhy();
  reportStalled("stream", word.type === "offline");
  if (word.type === "offline") return;
  if (word.type === "chat" || word.type === "snapshot") chatNews.tell(word.type === "chat" ? word.match : "");
  if (word.type === "chat") return;
  const known = new Map(myMatches);
  if (word.type === "snapshot") {
    myMatches.clear();
    myTickets.clear();
  }
  for (const ticket of word.type === "snapshot" ? word.tickets : word.type === "ticket" ? [word.ticket] : []) {
    if (ticket.status === "waiting") myTickets.set(ticket.id, ticket);
    else myTickets.delete(ticket.id);
  }
  for (const view of word.type === "snapshot" ? word.matches : word.type === "match" ? [word.match] : []) {
    if (!isOver(view) && view.seats.some(({ player }) => player === me?.id)) myMatches.set(view.id, view);
    else myMatches.delete(view.id);
    const events = word.type === "match" ? word.events : [];
    matchNews.tell({ view, events, before: known.get(view.id), fresh: settled, lead });
  }
  settled = true;
  mineChanged.tell();
}

const wish = (afresh = false) => send({ token: me?.token ?? "", watch: watching, afresh });

/** Hear of a match, mine or not, until `signal` aborts. @param {string} id @param {AbortSignal} signal */
export function watch(id, signal) {
  signal.throwIfAborted();
  watching = id;
  wish();
  signal.addEventListener("abort", () => {
    watching = "";
    wish();
  });
}

/** With no shared worker, only tabs that are in sight hold a connection. */
function goAlone() {
  const hub = new Hub(() => document.hidden);
  const tab = { postMessage: receive };
  send = (wish) => hub.hear(tab, wish);
  document.addEventListener("visibilitychange", () => wish(true));
  wish();
}

function share() {
  const worker = new SharedWorker(workerAddress("shared"), { type: "module" });
  worker.onerror = goAlone;
  worker.port.onmessage = ({ data }) => receive(data);
  send = (wish) => worker.port.postMessage(wish);
  wish();
}

export function goLive() {
  try {
    share();
  } catch {
    goAlone();
  }
  meChanged.listen(() => {
    myMatches.clear();
    myTickets.clear();
    settled = false;
    mineChanged.tell();
    wish(true);
  });
  addEventListener("focus", () => wish());
  addEventListener("pagehide", () => send(null));
  addEventListener("pageshow", ({ persisted }) => persisted && wish());
  // A connection can outlive its network without a sign.
  addEventListener("online", () => wish(true));
  addEventListener("offline", () => wish(true));
}
