/** What the player must know beside the board: who is missing, what is on offer, and how it ended. */

import { html, many } from "../boards/common/dom.js";
import { del, post } from "../net/api.js";
import { isOver, myMatches } from "../net/live.js";
import { me } from "../net/session.js";
import { invitesMe } from "../shell/alerts.js";
import { ensurePlayer } from "../shell/guest.js";
import { button, linkButton } from "../ui/controls.js";
import { copyable } from "../ui/forms.js";
import { listed, ordinal, outcome, signed } from "../ui/words.js";
import { FORFEITS } from "./moves.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { View } from "../net/types.js" */
/** @import { Feed } from "./feed.js" */

/** @type {(title: string, words: Child[], buttons?: Child[], kind?: string) => HTMLElement} */
export const notice = (title, words, buttons = [], kind = "") =>
  html("div", `notice ${kind}`, html("h2", {}, title), ...words, html("div", "buttons", ...buttons));

/** @param {string | false | null} words */
const line = (words) => words && html("p", {}, words);

/** @param {Feed} feed @param {string} name */
export async function command(feed, name, send = post) {
  feed.offer(await send(`matches/${feed.view.id}/${name}`, {}, { signal: feed.signal }));
}

/** @param {Feed} feed @param {string[]} names */
function beforeTheStart(feed, names) {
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
    const words = line(!me && "You need no account.");
    return notice("A seat is free", [words], [button("Take a seat", join, { kind: "primary" })], "asking");
  }
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const link = free > 0 && [
    html("p", {}, "Send this link. The match starts when the last seat is taken."),
    copyable("Link to this table", location.href),
    local && html("small", "help", "This address works only on this computer. For others, run wye up --host 0.0.0.0."),
  ];
  const mine = view.creator === me?.id;
  const out = (mine || view.you !== null) && button(mine ? "Call it off" : "Leave the table", leave);
  return notice(`Waiting for ${listed(free ? [...invited, many(free, "player")] : invited)}`, [link], [out]);
}

/** Why it ended. @param {View} view @param {string[]} names */
export function reason({ seats, you, end_reason, end_detail }, names) {
  const who = seats.flatMap(({ forfeited }, seat) =>
    forfeited && forfeited === end_reason ? [seat === you ? "You" : (names[seat] ?? "")] : [],
  );
  return who.length ? `${listed(who)} ${FORFEITS[end_reason ?? ""]}.` : end_detail;
}

/** @param {Feed} feed @param {string[]} names */
function ending(feed, names) {
  const { view, signal } = feed;
  const offered = () => [...myMatches.values()].find(({ rematch_of }) => rematch_of === view.id);
  const offer = offered();
  const rematch = async () => {
    location.hash = `#/match/${(await post(`matches/${view.id}/rematch`, {}, { signal })).id}`;
  };
  const decline = () => post(`matches/${offered()?.id}/leave`, {}, { signal });
  const played = view.you !== null && view.seats.every(({ kind }) => kind === "player" || kind === "ai");
  const asked = offer && invitesMe(offer);
  const look = /** @type {const} */ ({ kind: "primary", icon: "again" });
  const buttons = [
    offer && !asked
      ? linkButton("Go to the rematch", `#/match/${offer.id}`, look)
      : played && button(asked ? "Accept the rematch" : "Rematch", rematch, look),
    asked && button("Decline", decline),
    view.ply > 0 ? linkButton("Review", `#/review/${view.id}`, { icon: "chart" }) : linkButton("Lobby", "#/"),
  ];
  const unrated = ["guest", "options", "early", "repeat", "void"].includes(view.unrated_reason ?? "");
  const words = [
    line(reason(view, names)),
    unrated && view.unrated_detail !== view.end_detail && line(view.unrated_detail),
  ];
  const won = view.you !== null && view.winners.includes(view.you);
  const [place, change] = [view.places[view.you ?? -1], view.seats[view.you ?? -1]?.rating_change];
  if (place && !won && view.seats.length > 2) words.push(line(`You came ${ordinal(place)}.`));
  if (typeof change === "number") words.push(line(`Your rating: ${signed(change)}`));
  return notice(outcome(view, names), words, buttons, won ? "ending won" : "ending");
}

/** @param {Feed} feed @param {string[]} names @param {boolean} caughtUp Whether the board has shown the last move. */
export function noticeFor(feed, names, caughtUp) {
  const { view } = feed;
  if (view.status === "waiting") return beforeTheStart(feed, names);
  if (isOver(view)) return caughtUp && ending(feed, names);
  if (view.paused) return notice("Paused", [line("The operator has stopped the match and its clocks.")]);
  if (view.seats[view.you ?? -1]?.forfeited) return notice("You are out", [line("The AI plays your seat to the end.")]);
  if (view.you === null || view.draw_offer === null || view.draw_offer === view.you) return null;
  const accept = button("Accept the draw", () => command(feed, "draw"), { kind: "primary" });
  const decline = button("Decline", () => command(feed, "draw", del));
  return notice(`${names[view.draw_offer]} offers a draw`, [], [accept, decline], "asking");
}
