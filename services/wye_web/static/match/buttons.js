/** Hint, takeback, draw and resign, and the way to the next match. */

import { del, get, Problem, post } from "../net/api.js";
import { isStaff } from "../net/club.js";
import { isOver } from "../net/live.js";
import { me } from "../net/session.js";
import { isMyTurn, wantingMe } from "../shell/alerts.js";
import { route } from "../shell/router.js";
import { button, linkButton } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { command, isPestering } from "./notice.js";

/** @import { Feed } from "./feed.js" */
/** @import { Table } from "./table.js" */

/** @param {Feed} feed @param {Table} table */
async function hint(feed, table) {
  const [path, { signal }] = [`matches/${feed.view.id}/hint`, feed];
  try {
    let found = await post(path, {}, { signal });
    while (found.status === "pending") found = await get(path, { signal });
    if (!found.action || found.ply !== feed.view.ply) return;
    const byKey = Boolean(document.querySelector(":focus-visible"));
    await table.go(null, { action: found.action });
    table.board?.focus(byKey);
  } catch (error) {
    // The player moved without waiting for it.
    if (!(error instanceof Problem && error.code === "not_your_turn")) throw error;
  }
}

/** @param {Feed} feed */
async function resign(feed) {
  const { seats, you } = feed.view;
  const rest = seats.filter(({ forfeited }, seat) => !forfeited && seat !== you);
  const goesOn = rest.length > 1 && rest.some(({ kind }) => kind === "player");
  const words = goesOn ? "You cannot win, and the AI plays your seat to the end." : "You lose, and the match ends.";
  if (await confirmed("Resign this match?", words, "Resign")) await command(feed, "resign");
}

/** @param {Feed} feed @param {Table} table */
export function playerButtons(feed, table) {
  const { view } = feed;
  if (view.status !== "playing" || view.seats[view.you ?? -1]?.forfeited) return [];
  const alone = view.seats.every(({ kind }, seat) => kind === "ai" || seat === view.you);
  if (view.you === null)
    return [alone && view.creator === me?.id && button("Stop the exhibition", () => command(feed, "leave"))];
  const offered = view.draw_offer === view.you;
  return [
    alone && button("Hint", () => hint(feed, table), { icon: "hint", disabled: !isMyTurn(view) }),
    view.takebacks &&
      (view.takeback_offer === view.you
        ? button("Cancel the takeback", () => command(feed, "takeback", del), { icon: "undo" })
        : button("Take back", () => command(feed, "takeback"), {
            icon: "undo",
            disabled: !view.can_take_back || view.takeback_offer !== null,
          })),
    !alone &&
      view.seats.length === 2 &&
      button(
        offered ? "Draw offered" : isPestering(feed) ? "Accept the draw" : "Offer a draw",
        () => command(feed, "draw"),
        {
          icon: "draw",
          disabled: view.draw_offer !== null && !isPestering(feed),
        },
      ),
    button("Resign", () => resign(feed), { icon: "flag" }),
  ];
}

/** Reporting a player, and for staff ruling on the match. @param {Feed} feed */
export function staffButtons(feed) {
  const { seats, you, imported, status } = feed.view;
  const report = async () => (await import("../admin/reporting.js")).openReport(feed.view);
  const rule = async () =>
    (await import("../admin/ruling.js")).openRuling(feed.view, () => isOver(feed.view) && route());
  const counts = !imported && status !== "aborted" && !feed.view.void;
  return [
    isStaff() && you === null && counts && button("Rule on this match", rule),
    me &&
      (you === null || isOver(feed.view)) &&
      seats.some(({ player, name }) => player && name && player !== me?.id) &&
      button("Report a player", report, { kind: "quiet" }),
  ];
}

/** A link to the most pressing of the other matches in which it is the player's turn. @param {Feed} feed */
export function nextMatch({ view }) {
  const others = wantingMe().filter((other) => other.id !== view.id && isMyTurn(other));
  const due = (/** @type {typeof view} */ { clocks }) => clocks?.deadline ?? Number.MAX_SAFE_INTEGER;
  const [next] = others.sort((a, b) => due(a) - due(b) || a.updated_at - b.updated_at);
  return next && linkButton(`Next match (${others.length})`, `#/match/${next.id}`, { kind: "quiet" });
}
