/** Suggests the next level of the AI after a run of wins, or the one below after a run of losses. */

import { post } from "../net/api.js";
import { recall, remember } from "../net/storage.js";
import { button } from "../ui/controls.js";
import { line } from "./notice.js";

/** @import { View } from "../net/types.js" */

const RUN = 3;
const TOP_LEVEL = 8;

/**
 * Notes a finished match against one level, and returns the level to suggest, if any. Only last place is a loss.
 * @param {View} view @param {number} you @param {number} level
 */
function nextLevel({ id, game, created_at, places, winners }, you, level) {
  const step = winners.includes(you) ? 1 : winners.length && places[you] === Math.max(...places) ? -1 : 0;
  const latest = { id, created_at, level, step };
  /** @type {(typeof latest)[]} */
  const earlier = recall(`ladder:${game}`, []);
  const run = [...earlier.filter((match) => match.id !== id), latest]
    .sort((a, b) => a.created_at - b.created_at)
    .slice(-RUN);
  remember(`ladder:${game}`, run);
  const steady = run.length === RUN && run.every((match) => match.level === level && match.step === step);
  return step && steady && run.at(-1) === latest && level + step <= TOP_LEVEL ? level + step : 0;
}

/** @param {View} view @param {AbortSignal} signal */
export function suggestion(view, signal) {
  const { game, options, clock, takebacks, you } = view;
  const [level, ...others] = view.seats.filter((_, seat) => seat !== you).map((seat) => seat.level);
  const counts = view.status === "finished" && !view.from_position && others.every((other) => other === level);
  if (you === null || !level || !counts) return null;
  const next = nextLevel(view, you, level);
  if (!next) return null;
  const play = async () => {
    const seats = view.seats.map((_, seat) => (seat === you ? { kind: "me" } : { kind: "ai", level: next }));
    const match = await post("matches", { game, options, clock, takebacks, seats }, { signal });
    remember(`setup:${game}:ai`, { ...recall(`setup:${game}:ai`, {}), level: String(next) });
    location.hash = `#/match/${match.id}`;
  };
  const words =
    next > level
      ? `That is three wins in a row against level ${level}. You are ready for level ${next}.`
      : `Level ${level} has been hard three times in a row. Level ${next} may be a closer match.`;
  return { words: line(words), button: button(`Play level ${next}`, play, { kind: "primary" }) };
}
