/** Matches, clocks and times in words. */

import { capital, many } from "../boards/common/dom.js";
import { serverNow } from "../net/api.js";
import { gameNamed, presetOf } from "../net/games.js";

/** @import { Clock, Seat, Terms, View } from "../net/types.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => LIST.format(items);

/** @param {string} preset */
export const presetName = (preset) => (preset === "default" ? "Standard" : capital(preset));

/** @param {Seat} seat */
export function seatName({ kind, name, level }) {
  if (kind === "ai") return `AI level ${level}`;
  return name ?? { open: "Open seat", imported: "Unnamed", invite: "Former player", player: "Former player" }[kind];
}

/** @param {number} seconds */
export const span = (seconds) => (seconds % 60 ? many(seconds, "second") : many(seconds / 60, "minute"));

/** @param {Clock | null} clock */
export function clockName(clock) {
  if (!clock) return "No clock";
  if (clock.days) return `${many(clock.days, "day")} a turn`;
  const seconds = clock.initial ?? 0;
  return `${seconds % 60 ? (seconds < 60 ? `${seconds}s` : timeLeft(seconds * 1000)) : seconds / 60}+${clock.increment ?? 0}`;
}

/** Such as "Blitz · 5+3 · Rated". @param {Terms & {imported?: boolean, from_position?: boolean}} terms */
export function termsLine({ game, options, clock, rated, imported, from_position }) {
  const preset = presetOf(gameNamed(game), options);
  const rules = preset === "default" ? "" : preset ? presetName(preset) : "Own rules";
  const hosted = imported ? ["Imported"] : [clockName(clock), rated && preset ? "Rated" : "Casual"];
  const begun = from_position && "From a position";
  return [begun, rules, options.players && `${options.players} players`, ...hosted].filter(Boolean).join(" · ");
}

/** @param {number} place */
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** @param {number} change */
export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @param {number} at */
export const date = (at) => new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {number} at */
export const moment = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} at */
export function ago(at) {
  const minutes = Math.floor((serverNow() - at) / 60_000);
  if (minutes < 60) return minutes < 1 ? "just now" : `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : date(at);
}

/** A clock's face. @param {number} ms */
export function timeLeft(ms) {
  const seconds = Math.floor(Math.max(ms, 0) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** Who won, told to the viewer. @param {View} view @param {string[]} names */
export function outcome({ status, winners, you, end_reason }, names) {
  if (status === "aborted") return end_reason === "unfinished" ? "Unfinished" : "Called off";
  if (!winners.length) return "A draw";
  if (you !== null && winners.includes(you)) return winners.length > 1 ? "You share the win" : "You won";
  return `${listed(winners.map((seat) => names[seat] ?? ""))} ${winners.length > 1 ? "share the win" : "won"}`;
}
