/** Hint, draw and resign. */

import { get, Problem, post } from "../net/api.js";
import { isMyTurn } from "../shell/alerts.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { command } from "./notice.js";

/** @import { Feed } from "./feed.js" */
/** @import { Table } from "./table.js" */

/** @param {Feed} feed @param {Table} table */
async function hint(feed, table) {
  const [path, { signal }] = [`matches/${feed.view.id}/hint`, feed];
  try {
    let found = await post(path, {}, { signal });
    while (found.status === "pending") found = await get(path, { signal });
    if (found.action && found.ply === feed.view.ply) await table.go(null, { action: found.action });
  } catch (error) {
    // The player moved without waiting for it.
    if (!(error instanceof Problem && error.code === "not_your_turn")) throw error;
  }
}

/** @param {Feed} feed */
async function resign(feed) {
  const { seats, you } = feed.view;
  const goesOn = seats.length > 2 && seats.some(({ kind }, seat) => kind === "player" && seat !== you);
  const words = goesOn ? "You come last, and the AI plays your seat to the end." : "You lose, and the match ends.";
  if (await confirmed("Resign this match?", words, "Resign")) await command(feed, "resign");
}

/** @param {Feed} feed @param {Table} table */
export function playerButtons(feed, table) {
  const { view } = feed;
  if (view.status !== "playing" || view.you === null || view.seats[view.you]?.forfeited) return [];
  const alone = view.seats.every(({ kind }, seat) => kind === "ai" || seat === view.you);
  const offered = view.draw_offer === view.you;
  return [
    alone && button("Hint", () => hint(feed, table), { icon: "hint", disabled: !isMyTurn(view) }),
    !alone &&
      view.seats.length === 2 &&
      button(offered ? "Draw offered" : "Offer a draw", () => command(feed, "draw"), {
        icon: "draw",
        disabled: view.draw_offer !== null,
      }),
    button("Resign", () => resign(feed), { icon: "flag" }),
  ];
}
