/** What the player must know beside the board: who is missing, and what is on offer. */

import { html, many } from "../boards/common/dom.js";
import { del, post } from "../net/api.js";
import { me } from "../net/session.js";
import { invitesMe } from "../shell/alerts.js";
import { ensurePlayer } from "../shell/guest.js";
import { button, linkButton } from "../ui/controls.js";
import { copyable } from "../ui/forms.js";
import { listed } from "../ui/words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Feed } from "./feed.js" */

const QUIET_EVENTS = 20;

/** @type {(title: string, words: Child[], buttons?: Child[], kind?: string) => HTMLElement} */
export const notice = (title, words, buttons = [], kind = "") =>
  html("div", `notice ${kind}`, html("h2", {}, title), ...words, html("div", "buttons", ...buttons));

/** @param {string | false | null} words */
export const line = (words) => words && html("p", {}, words);

/** @param {Feed} feed @param {string} name */
export async function command(feed, name, send = post) {
  feed.offer(await send(`matches/${feed.view.id}/${name}`, {}, { signal: feed.signal }));
}

/** @param {Feed} feed @param {string[]} names */
export function beforeTheStart(feed, names) {
  const { view } = feed;
  const free = view.seats.filter(({ kind }) => kind === "open").length;
  const invited = names.filter((_, seat) => view.seats[seat]?.kind === "invite");
  const join = async () => {
    await ensurePlayer();
    await command(feed, "join");
  };
  const leave = async () => {
    await command(feed, "leave");
    location.hash = "#/";
  };
  if (invitesMe(view)) {
    const buttons = [button("Accept", join, { kind: "primary" }), button("Decline", leave)];
    return notice(view.rematch_of ? "A rematch is on offer" : "You are invited", [], buttons, "asking");
  }
  if (view.you === null && free) {
    if (view.rated && (!me || me.guest)) {
      const way = linkButton("Take a name, or sign in", "#/account", { kind: "primary" });
      return notice("A seat is free", [line("This table is rated, so it is for players with names.")], [way], "asking");
    }
    const words = line(!me && "You need no account.");
    return notice("A seat is free", [words], [button("Take a seat", join, { kind: "primary" })], "asking");
  }
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const link = free > 0 && [
    html("p", {}, "Send this link. The match starts when the last seat is taken."),
    copyable("Link to this table", location.href),
    local && html("small", "help", "This address works only on this computer. For others, run wye up --host 0.0.0.0."),
  ];
  const asks = (!me || me.guest) && view.you === null && invited.length > 0;
  const hint = asks && html("p", {}, "Is that you? ", html("a", { href: "#/account" }, "Sign in"), " to accept.");
  const mine = view.creator === me?.id;
  const out = (mine || view.you !== null) && button(mine ? "Call it off" : "Leave the table", leave);
  return notice(`Waiting for ${listed(free ? [...invited, many(free, "player")] : invited)}`, [link, hint], [out]);
}

/** What keeps the player from playing, if anything. @param {Feed} feed */
export function hindrance({ view }) {
  if (view.paused) return notice("Paused", [line("The operator has stopped the match and its clocks.")]);
  return view.seats[view.you ?? -1]?.forfeited && notice("You are out", [line("The AI plays your seat to the end.")]);
}

/** Whether the draw on offer follows close on one that was turned down. @param {Feed} feed */
export function isPestering({ view, events }) {
  const [earlier, latest] = events
    .filter(({ type, seat }) => type === "draw_offered" && seat === view.draw_offer)
    .slice(-2);
  return view.draw_offer !== view.you && Boolean(earlier && latest && latest.version - earlier.version <= QUIET_EVENTS);
}

/** The draw or takeback that waits for the player's answer, if one does. @param {Feed} feed @param {string[]} names */
export function offer(feed, names) {
  const { status, you, seats, draw_offer, takeback_offer, takeback_agreed } = feed.view;
  if (status !== "playing" || you === null || seats[you]?.forfeited) return null;
  /** @type {(seat: number | null, name: string, asks: string, yes: string) => HTMLElement | false} */
  const ask = (seat, name, asks, yes) => {
    const accept = button(yes, () => command(feed, name), { kind: "primary" });
    const decline = button("Decline", () => command(feed, name, del));
    return (seat ?? you) !== you && notice(`${names[seat ?? 0]} ${asks}`, [], [accept, decline], "asking");
  };
  return (
    (!takeback_agreed?.includes(you) && ask(takeback_offer, "takeback", "asks for a takeback", "Allow it")) ||
    (!isPestering(feed) && ask(draw_offer, "draw", "offers a draw", "Accept the draw"))
  );
}
