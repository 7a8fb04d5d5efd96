/** A match as one line of a list. */

import { html } from "../boards/common/dom.js";
import { gameNamed, iconOf } from "../net/games.js";
import { isOver } from "../net/live.js";
import { invitesMe, isMyTurn } from "../shell/alerts.js";
import { named } from "../ui/controls.js";
import { ago, moment, ordinal, outcome, seatName, signed, termsLine } from "../ui/words.js";

/** @import { View } from "../net/types.js" */

/** @param {string} game @param {number} size */
export const gameIcon = (game, size) =>
  Object.assign(html("img", { src: iconOf(game), width: size, height: size }), { alt: "" });

/** A word on how it stands, and that word's look. @param {View} view @param {number} seat @returns {[string, string]} */
function standing(view, seat) {
  if (isMyTurn(view)) return ["Your turn", "urgent"];
  if (invitesMe(view)) return ["Invitation", "urgent"];
  if (view.status === "waiting") return seat < 0 ? ["Join", "inviting"] : ["Waiting", ""];
  if (view.status === "playing") {
    if (view.you === null) return [view.paused ? "Paused" : "Watch", ""];
    return [view.seats[view.you]?.forfeited ? "You are out" : view.paused ? "Paused" : "Their turn", ""];
  }
  if (view.void) return ["Void", ""];
  if (view.status === "aborted") return [outcome(view, []), ""];
  if (seat < 0 && view.winners.length) return ["Replay", ""];
  const won = view.winners.includes(seat);
  const lost = view.seats.length > 2 ? ordinal(view.places[seat] ?? 0) : "Lost";
  const place = won ? "Won" : view.winners.length ? lost : outcome(view, []);
  const change = view.seats[seat]?.rating_change;
  return [typeof change === "number" ? `${place} ${signed(change)}` : place, won ? "inviting" : ""];
}

/** Whose turn it is among several, and how long a turn of days has left. @param {View} view */
function turnFacts({ seats, to_act, you, clock, clocks }) {
  const acting = seats.length > 2 && to_act !== you && seats[to_act ?? -1];
  const due = you !== null && clock?.days && clocks?.deadline;
  return [acting && [" · ", named(seatName(acting)), " to play"], due ? ` · due ${moment(due)}` : ""].flat();
}

/** @param {View["seats"]} seats */
function namesOf(seats) {
  const names = seats.map(seatName);
  return [...new Set(names)].flatMap((name, index) => {
    const count = names.filter((other) => other === name).length;
    return [index > 0 && ", ", count > 1 && `${count} × `, named(name)];
  });
}

/** @param {View} view @param {string | undefined} player Whose list it is. */
function row(view, player) {
  const seat = view.seats.findIndex((each) => each.player === player);
  const others = view.seats.filter((each, index) => index !== seat && each.kind !== "open");
  const free = view.seats.filter(({ kind }) => kind === "open").length;
  const winners = seat < 0 ? others.filter((each) => view.winners.includes(view.seats.indexOf(each))) : [];
  const rest = others.filter((each) => !winners.includes(each));
  const names = [...namesOf(winners), ...(winners.length && rest.length ? [" beat "] : []), ...namesOf(rest)];
  const [words, look] = standing(view, seat);
  const facts = [gameNamed(view.game).title, termsLine(view)];
  if (isOver(view)) facts.push(ago(view.updated_at));
  else if (free && view.seats.length > 2) facts.push(`${free} free`);
  const title = html("b", {}, names.length ? [seat >= 0 && "With ", ...names] : "Open table");
  return html(
    "a",
    { href: `#/match/${view.id}` },
    gameIcon(view.game, 36),
    html("span", "about", title, html("small", {}, facts.join(" · "), view.status === "playing" && turnFacts(view))),
    html("span", `tag ${look}`, words),
  );
}

/** @param {View[]} views @param {string} [player] */
export const matchList = (views, player) =>
  html("ul", "rows", ...views.map((view) => html("li", {}, row(view, player))));
