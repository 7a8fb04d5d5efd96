/** What this browser saw and sent during a match, kept so that the server can be held to it. */

import { recall, remember } from "../net/storage.js";

/** @import { Event } from "../net/types.js" */

/** @typedef {{ply: number, action: string, nonce?: string}} Move */

/**
 * @typedef {object} Receipts
 * @property {Record<string, number>} heads Each head that was seen, with its version.
 * @property {Move[]} sent The player's own choices that the server accepted.
 * @property {Move | null} unsent A move that has had no answer yet.
 */

const MOST_MATCHES = 60;

/** @type {(id: string) => Receipts} */
export const receiptsOf = (id) => recall(`receipts:${id}`, { heads: {}, sent: [], unsent: null });

/** It reads afresh, since other tabs write too. @param {string} id @param {(receipts: Receipts) => void} change */
export function amend(id, change) {
  /** @type {string[]} */
  const kept = recall("receipts", []);
  if (kept[0] !== id) {
    const latest = [id, ...kept.filter((other) => other !== id)];
    for (const old of latest.splice(MOST_MATCHES)) remember(`receipts:${old}`, null);
    remember("receipts", latest);
  }
  const receipts = receiptsOf(id);
  change(receipts);
  remember(`receipts:${id}`, receipts);
}

/** The versions whose heads were seen and are not in this history. @param {Receipts} receipts @param {Event[]} events */
export const lostHeads = ({ heads }, events) =>
  Object.entries(heads)
    .filter(([head, version]) => events[version - 1]?.hash !== head)
    .map(([, version]) => version);

/** The moves that are not in this history as they were sent. @param {Receipts} receipts @param {Event[]} events */
export function lostMoves({ sent }, events) {
  const played = events.filter((event) => event.ply !== undefined);
  return sent.filter(({ ply, action, nonce }) => played[ply]?.action !== action || played[ply]?.nonce !== nonce);
}
