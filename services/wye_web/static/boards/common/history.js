/** Reading a match's events. */

/** @import { MatchEvent } from "../contract.js" */

/** @typedef {MatchEvent & {ply: number, action: string}} Played */

/**
 * The actions that no takeback has undone.
 * @template {MatchEvent} E
 * @param {E[]} events
 */
export function standing(events) {
  /** @type {(E & Played)[]} */
  const played = [];
  for (const event of events) {
    if (event.action) played.push(/** @type {E & Played} */ (event));
    while ((played.at(-1)?.ply ?? -1) >= (event.to ?? Infinity)) played.pop();
  }
  return played;
}

/** The actions at the end of `played` that one seat made. @param {Played[]} played */
export const lastTurn = (played) => played.slice(played.findLastIndex(({ seat }) => seat !== played.at(-1)?.seat) + 1);
