/** Where a match was won and lost. */

import { html } from "../boards/common/dom.js";
import { MARKS, sentence } from "../match/moves.js";
import { button, grid, linkButton, named, nothing } from "../ui/controls.js";
import { percent } from "./graph.js";

/** @import { Table } from "../match/table.js" */
/** @import { Analysis, Decision } from "../net/types.js" */

/** @param {Decision} decision @param {Table} table */
function told({ ply, label, before, after }, table) {
  const event = table.events.find((each) => each.action && each.ply === ply);
  return html(
    "div",
    "about",
    html("span", {}, event && sentence(event, table.names)),
    html("small", {}, html("span", `verdict ${label}`, label), ` ${percent(before)} → ${percent(after)} to win`),
  );
}

/** @param {Decision} decision @param {Table} table */
const showBetter = ({ ply, best }, table) => table.go(ply, { action: best, label: "Better" });

/** A word on the move that led to the position on the board, if it was a poor one. @param {Analysis} analysis @param {Table} table */
export function lastMistake({ decisions }, table) {
  const last = table.events.findLast(({ type, ply = 0 }) => type === "acted" && ply < table.shown.ply);
  const decision = decisions.find(({ ply, label }) => ply === last?.ply && MARKS[label]);
  return (
    decision &&
    html(
      "div",
      "mistake-row",
      told(decision, table),
      button("Better move", () => showBetter(decision, table)),
    )
  );
}

/** @param {Analysis} analysis @param {Table} table */
export function mistakes({ decisions, mistakes, complete }, table) {
  const counts = table.names.map((name, seat) => [
    html("span", "with-badge", table.game.seatLook(seat).badge(), named(name)),
    ...Object.keys(MARKS).map((label) =>
      String(decisions.filter((one) => one.seat === seat && one.label === label).length),
    ),
  ]);
  const rows = mistakes.map((decision) =>
    html(
      "li",
      "mistake-row",
      told(decision, table),
      button("Better move", () => showBetter(decision, table)),
    ),
  );
  const { id, you } = table.view;
  const retries = table.names.flatMap((name, seat) => {
    const erred = (you ?? seat) === seat && decisions.some((one) => one.seat === seat && MARKS[one.label]);
    const label = you === null ? `Try ${name}’s mistakes` : "Learn from your mistakes";
    return erred
      ? linkButton(label, `#/retry/${id}/${seat}`, { kind: you === null ? "" : "primary", icon: "again" })
      : [];
  });
  return [
    retries.length > 0 && html("div", "buttons", retries),
    grid(["Player", "Inaccuracies", "Mistakes", "Blunders"], counts),
    rows.length ? html("ol", { "aria-label": "The biggest mistakes" }, rows) : nothing("The AI found no real mistake."),
    !complete && html("p", "help", "The match is long, so only some of its moves were judged."),
  ];
}
