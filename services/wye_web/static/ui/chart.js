import { html, svg } from "../boards/common/dom.js";
import { date } from "./words.js";

const STEP = 50;

/** A rating, match by match. @param {{at: number, rating: number, change: number}[]} history Oldest first. */
export function ratingChart(history) {
  const [first, last] = [history[0], history.at(-1)];
  if (!first || !last) return null;
  const ratings = [first.rating - first.change, ...history.map(({ rating }) => rating)];
  const low = Math.floor((Math.min(...ratings) - 1) / STEP) * STEP;
  const high = Math.ceil((Math.max(...ratings) + 1) / STEP) * STEP;
  const points = ratings.map(
    (rating, index) => `${(100 * index) / history.length},${(100 * (high - rating)) / (high - low)}`,
  );
  const label = `The rating went from ${ratings[0]} to ${last.rating}, and was ${Math.max(...ratings)} at its best`;
  return html(
    "div",
    { class: "rating-chart", role: "img", "aria-label": label },
    html("div", "scale", ...[high, (high + low) / 2, low].map((rating) => html("small", {}, String(rating)))),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("path", { class: "rules", d: "M0 0h100M0 50h100M0 100h100" }),
      svg("polygon", { points: `0,100 ${points.join(" ")} 100,100` }),
      svg("polyline", { points: points.join(" ") }),
      svg("path", { class: "now", d: `M${points.at(-1)}h0` }),
    ),
    html("div", "dates", html("small", {}, date(first.at)), html("small", {}, date(last.at))),
  );
}
