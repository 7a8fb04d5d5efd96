/** How a match ended, and where its points came from. */

import { html } from "../boards/common/dom.js";
import { standing } from "../boards/common/history.js";
import { post } from "../net/api.js";
import { myMatches } from "../net/live.js";
import { invitesMe } from "../shell/alerts.js";
import { button, linkButton, named } from "../ui/controls.js";
import { listed, ordinal, outcome, signed } from "../ui/words.js";
import { suggestion } from "./ladder.js";
import { FORFEITS } from "./moves.js";
import { line, notice } from "./notice.js";

/** @import { Feed } from "./feed.js" */
/** @import { Table } from "./table.js" */

/** Why it ended, by name. @param {Table} table */
export function reason({ view, events, names, game }) {
  const { seats, you, end_reason, end_detail, winners, scores } = view;
  const who = (/** @type {number[]} */ some) =>
    listed(some.map((seat) => (seat === you ? "You" : (names[seat] ?? ""))));
  const out = events.filter(({ type }) => type === "forfeited").map(({ seat = 0 }) => seat);
  const gaveUp = (/** @type {number} */ seat) => `${who([seat])} ${FORFEITS[seats[seat]?.forfeited ?? ""]}`;
  if (FORFEITS[end_reason ?? ""] && out.length) {
    const rest = seats.length - out.length > 1 ? ` Of the rest, ${who(winners)} had the best score.` : "";
    return `${out.map(gaveUp).join(". ")}.${rest}`;
  }
  if (!winners.length || end_reason === "award") return end_detail;
  const won = game.howWon?.(view, who(winners), who([1 - (winners[0] ?? 0)])) ?? end_detail;
  const ahead = out.filter((seat) => (scores[seat] ?? 0) >= (scores[winners[0] ?? 0] ?? 0));
  return [won, ...ahead.map((seat) => `${gaveUp(seat)}, and so could not win with ${scores[seat]}.`)].join(" ");
}

/** Each seat's points by their source, as far as the board has got, if the game has several. @param {Table} table */
export function breakdown({ view, shown, events, names, game }) {
  const sources = Object.entries(game.pointSources ?? {});
  const points = names.map(() => sources.map(() => 0));
  for (const note of standing(events.filter(({ ply = 0 }) => ply < shown.ply)).flatMap(({ notes = [] }) => notes)) {
    const [, seat, gain] = /^Seat (\d) scores (\d+)/.exec(note) ?? [];
    const [row, column] = [points[Number(seat)], sources.findIndex(([, pattern]) => pattern.test(note))];
    if (row) row[column] = (row[column] ?? 0) + Number(gain);
  }
  const brought = points.map((gains, seat) => gains.reduce((rest, each) => rest - each, shown.scores[seat] ?? 0));
  const places = shown.ply === view.ply ? view.places : [];
  const order = [...names.keys()].sort((a, b) => (places[a] ?? 0) - (places[b] ?? 0));
  /** @type {(title: string, cell: (seat: number) => string | number | undefined) => HTMLElement} */
  const row = (title, cell) =>
    html("tr", {}, html("th", { scope: "row" }, title), ...order.map((seat) => html("td", {}, String(cell(seat)))));
  const heads = order.map((seat) =>
    html("th", { scope: "col" }, game.seatLook(seat).badge(), named(names[seat] ?? "")),
  );
  return (
    sources.length > 0 &&
    html(
      "table",
      "breakdown",
      html("thead", {}, html("tr", {}, html("td"), heads)),
      html(
        "tbody",
        {},
        view.from_position && row("Before", (seat) => brought[seat]),
        ...sources.map(([title], column) => row(title, (seat) => points[seat]?.[column])),
      ),
      html(
        "tfoot",
        {},
        row("Points", (seat) => shown.scores[seat]),
        places.length > 0 && row("Place", (seat) => ordinal(places[seat] ?? 0)),
      ),
    )
  );
}

/** @param {Feed} feed @param {Table} table */
export function ending({ view, signal }, table) {
  const offered = () => [...myMatches.values()].find(({ rematch_of }) => rematch_of === view.id);
  const offer = offered();
  const rematch = async () => {
    location.hash = `#/match/${(await post(`matches/${view.id}/rematch`, {}, { signal })).id}`;
  };
  const decline = () => post(`matches/${offered()?.id}/leave`, {}, { signal });
  const played =
    view.you !== null && !view.tournament && view.seats.every(({ kind }) => kind === "player" || kind === "ai");
  const asked = offer && invitesMe(offer);
  const next = suggestion(view, signal);
  const look = /** @type {const} */ ({ kind: next ? undefined : "primary", icon: "again" });
  const buttons = [
    next?.button,
    view.tournament && linkButton("Back to the tournament", `#/tournament/${view.tournament}`, { kind: "primary" }),
    offer && !asked
      ? linkButton("Go to the rematch", `#/match/${offer.id}`, look)
      : played && button(asked ? "Accept the rematch" : "Rematch", rematch, look),
    asked && button("Decline", decline),
    view.ply > 0 ? linkButton("Review", `#/review/${view.id}`, { icon: "chart" }) : linkButton("Lobby", "#/"),
  ];
  const unrated = ["guest", "options", "early", "repeat", "void"].includes(view.unrated_reason ?? "");
  const words = [line(reason(table)), unrated && view.unrated_detail !== view.end_detail && line(view.unrated_detail)];
  const won = view.you !== null && view.winners.includes(view.you);
  const [place, change] = [view.places[view.you ?? -1], view.seats[view.you ?? -1]?.rating_change];
  if (place && !won && view.seats.length > 2) words.push(line(`You came ${ordinal(place)}.`));
  if (typeof change === "number") words.push(line(`Your rating: ${signed(change)}`));
  const scores = view.status === "finished" && breakdown(table);
  return notice(outcome(view, table.names), [...words, next?.words, scores], buttons, won ? "ending won" : "ending");
}
