/** Tournaments in words. */

import { many } from "../boards/common/dom.js";
import { serverNow } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { span, termsLine, timeLeft } from "../ui/words.js";

/** @import { Somebody, Summary } from "./types.js" */

export const FORMATS = { swiss: "Swiss", round_robin: "Round robin", arena: "Arena" };
const HOUR_MS = 3_600_000;
const SIXTHS = ["", "⅙", "⅓", "½", "⅔", "⅚"];

/** @param {Somebody} somebody */
export const nameOf = ({ name }) => name ?? "Former player";

/** Such as "2½". @param {number} points */
export function score(points) {
  const twelfths = Math.round(points * 12);
  const [whole, rest] = [Math.floor(twelfths / 12), twelfths % 12];
  const part = rest % 2 ? { 3: "¼", 9: "¾" }[rest] : SIXTHS[rest / 2];
  return part === undefined ? points.toFixed(2) : `${whole || (part ? "" : 0)}${part}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds % 86_400 === 0) return many(seconds / 86_400, "day");
  return seconds % 3600 ? span(seconds) : many(seconds / 3600, "hour");
}

/** @param {number} at */
export const moment = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Summary} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** Such as "YINSH · Swiss, 5 rounds · 5+3 · Rated". @param {Summary} tournament */
export function facts(tournament) {
  const { game, format, double, minutes, total_rounds, options } = tournament;
  const length = minutes ? duration(minutes * 60) : total_rounds && many(total_rounds, "round");
  const system = [double ? "Double round robin" : FORMATS[format], length].filter(Boolean).join(", ");
  const tables = options.players && `Tables of ${options.players}`;
  const terms = termsLine({ ...tournament, options: { ...options, players: 0 } });
  return [gameNamed(game).title, system, tables, terms].filter(Boolean).join(" · ");
}

/** @param {number} at */
const when = (at) => (at - serverNow() > HOUR_MS ? `on ${moment(at)}` : `in ${timeLeft(at - serverNow() + 999)}`);

/** How far it has come, and what comes next. It changes by the second. @param {Summary} tournament */
export function progress({ status, paused, round, total_rounds, starts_at, next_round_at, ends_at, cancel_detail }) {
  if (status === "cancelled") return cancel_detail ?? "";
  if (status === "finished") return "Finished";
  if (status === "waiting") return starts_at ? `Starts ${when(starts_at)}` : "Waiting for the organiser to start it";
  if (paused) return "Paused by the organiser";
  if (ends_at) return ends_at > serverNow() ? `${timeLeft(ends_at - serverNow())} left` : "Playing the last matches";
  if (!next_round_at) return `Round ${round} of ${total_rounds}`;
  return next_round_at > serverNow()
    ? `Round ${round + 1} starts ${when(next_round_at)}`
    : `Pairing round ${round + 1}…`;
}
