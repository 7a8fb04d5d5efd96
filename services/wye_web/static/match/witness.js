/** Checks during play that each new head still has under it all that was seen and sent before. */

import { isOver } from "../net/live.js";
import { canHash, firstBreak } from "./chain.js";
import { amend, lostHeads, lostMoves, receiptsOf } from "./receipts.js";

/** @import { Event, View } from "../net/types.js" */

export class Witness {
  /** The last event whose hash was worked out here. @type {Event | undefined} */
  #checked;
  #sawPlay = false;

  /** What is wrong, or "". @param {View} view @param {Event[]} events Up to the view's version. */
  async examine(view, events) {
    this.#sawPlay ||= !isOver(view);
    if (!this.#sawPlay) return "";
    amend(view.id, ({ heads }) => {
      heads[view.head] = view.version;
    });
    // Another tab may be further on than this one.
    const receipts = receiptsOf(view.id);
    const move = lostMoves(receipts, events).find(({ ply }) => ply < view.ply);
    if (move) return `Your move ${move.action} is not in the server's history as this browser sent it.`;
    const changed = lostHeads(receipts, events).find((version) => version <= view.version);
    if (changed) return `The server's history up to event ${changed} is not what this browser saw earlier.`;
    if (!canHash()) return "";
    const checked = this.#checked;
    const broken = await firstBreak(events, checked && events[checked.version - 1] === checked ? checked.version : 0);
    if (broken) return `Event ${broken} does not fit the history's chain of hashes.`;
    this.#checked = events.at(-1);
    return "";
  }
}
