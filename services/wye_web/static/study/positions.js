/** Positions outside a match, and the engine's evaluations of them. The rules stay on the server. */

import { get, Problem, post } from "../net/api.js";
import { sleep } from "../net/waiting.js";
import { ensurePlayer } from "../shell/guest.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";

/** @import { MatchEvent, View } from "../boards/contract.js" */
/** @import { Decision, Options } from "../net/types.js" */

/** @typedef {{game?: string, options?: Options, match?: string, ply?: number, actions: string[]}} Place */
/** @typedef {View & {events: MatchEvent[], chance: string | null}} Position */
/** @typedef {{action: string, text: string, value: number, line: string[]}} Candidate */
/** @typedef {{id: string, status: string, progress: number, candidates: Candidate[], verdict: Decision | null}} Evaluation */

const LOOK_MS = 250;

/** @type {(place: Place & {seat?: number}, signal: AbortSignal) => Promise<Position>} */
export const positionAt = (place, signal) => post("positions", place, { signal });

/** What every board outside a match is given. @param {() => Place} place @param {AbortSignal} signal */
export const hostAt = (place, signal) => ({
  whyNot: (/** @type {string} */ action) =>
    positionAt({ ...place(), actions: [...place().actions, action] }, signal).then(
      () => "",
      (error) => (error instanceof Problem ? error.message : ""),
    ),
  ...asSet,
});

/** The parts of a board's host that follow the player's settings. */
export const asSet = { confirm: () => settings.confirm, pace: () => settings.pace, onPlay: () => play("move") };

/**
 * Yields an evaluation each time that it has got further, until it is done.
 * @param {Place & {action?: string}} place @param {AbortSignal} signal
 */
export async function* evaluate(place, signal) {
  await ensurePlayer();
  /** @type {() => Promise<Evaluation>} */
  const ask = () => post("evaluations", place, { signal });
  let found = await ask();
  yield found;
  while (found.status !== "done") {
    await sleep(LOOK_MS, signal);
    const { id, progress } = found;
    found = await get(`evaluations/${id}`, { signal }).catch((error) => {
      if (error.code === "unknown_evaluation") return ask();
      throw error;
    });
    if (found.progress !== progress) yield found;
  }
}
