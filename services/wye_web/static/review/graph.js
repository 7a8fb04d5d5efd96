/** Each seat's prospects through a match, as bands that add up to the whole. */

import { html, svg } from "../boards/common/dom.js";
import { MARKS } from "../match/moves.js";

/** @import { Table } from "../match/table.js" */
/** @import { Analysis } from "../net/types.js" */

/** @param {number} value */
export const percent = (value) => `${Math.round(value * 100)}%`;

/** @param {Analysis} analysis @param {Table} table */
export function graph({ graph: points, decisions }, table) {
  const { ply: last, seats } = table.view;
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(last, 1);
  const valuesAt = (/** @type {number} */ ply) =>
    (points.findLast((point) => point.ply <= ply) ?? points[0])?.values ?? [];
  /** The top of a seat's band. @type {(values: number[], seat: number) => number} */
  const top = (values, seat) => 100 - 100 * values.slice(0, seat + 1).reduce((sum, value) => sum + value, 0);
  const corners = [{ ply: 0, values: valuesAt(0) }, ...points, { ply: last, values: valuesAt(last) }];
  const bands = seats.map((_, seat) => {
    const edge = corners.map(({ ply, values }) => `${x(ply)},${top(values, seat)}`).join(" ");
    return svg("polygon", { class: "band", points: `0,100 ${edge} 100,100`, fill: table.game.seatLook(seat).colour });
  });
  const dots = decisions
    .filter(({ label }) => MARKS[label] && label !== "inaccuracy")
    .flatMap(({ ply, seat, label }) => {
      const d = `M${x(ply)} ${Math.min(94, Math.max(6, top(valuesAt(ply), Math.min(seat, seats.length - 2))))}h0`;
      return [svg("path", { class: "dot edge", d }), svg("path", { class: `dot ${label}`, d })];
    });
  const needle = svg("path", { class: "needle" });
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    bands.reverse(),
    seats.length === 2 && svg("path", { class: "even", d: "M0 50h100" }),
    needle,
    dots,
  );
  // The page's own arrow keys move it.
  const slider = { role: "slider", tabindex: 0, "aria-valuemin": 0, "aria-valuemax": last };
  const plot = html("div", { class: "plot", "aria-label": "Chances of winning, move by move", ...slider }, drawing);
  plot.addEventListener("click", ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    table.go(Math.round(((clientX - box.x) / box.width) * last));
  });
  const key = html("p", "key");
  const point = () => {
    const { ply } = table.shown;
    const values = valuesAt(ply).map(percent);
    needle.setAttribute("d", `M${x(ply)} 0v100`);
    plot.ariaValueNow = String(ply);
    plot.ariaValueText = values.map((value, seat) => `${table.names[seat]} ${value}`).join(", ");
    const shares = values.map((value, seat) => html("span", {}, table.game.seatLook(seat).badge(), value));
    key.replaceChildren(html("small", {}, "Chance to win"), ...shares);
  };
  table.rested.listen(point);
  point();
  return html("div", "graph", plot, key);
}
