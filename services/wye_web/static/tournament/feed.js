/** One tournament, kept up to date. The browser sends its `ETag`, so a look that finds nothing new is cheap. */

import { get, Problem, post } from "../net/api.js";
import { Topic } from "../net/topic.js";
import { sleep } from "../net/waiting.js";
import { isOver } from "./words.js";

/** @import { Tournament } from "./types.js" */

/** An arena's cross-table has this many of each player's matches. */
export const RECENT = 12;
const LOOK_MS = 1500;
/** In a large field each looks less often, so that together they ask a hundred times a second at most. */
const MS_FOR_A_PLAYER = 10;
const SLOW_LOOK_MS = 15_000;

export class TournamentFeed {
  changed = new Topic();
  #top;

  /** @param {Tournament} view @param {number} top How many standings to ask for. @param {AbortSignal} signal */
  constructor(view, top, signal) {
    this.#top = top;
    this.view = view;
    this.signal = signal;
    this.path = `tournaments/${view.id}`;
    document.addEventListener("visibilitychange", () => this.#glance(), { signal });
    this.#follow().catch(() => {});
  }

  /** @param {string} id @param {number} top @param {AbortSignal} signal */
  static async open(id, top, signal) {
    return new TournamentFeed(await get(`tournaments/${id}?top=${top}&recent=${RECENT}`, { signal }), top, signal);
  }

  /** @param {string} command @param {object} [body] */
  async tell(command, body, send = post) {
    await send(`${this.path}/${command}`, body, { signal: this.signal });
    await this.#look();
  }

  showMore() {
    this.#top = Math.min(4 * this.#top, this.view.max_players);
    return this.#look();
  }

  async #look() {
    /** @type {Tournament} */
    const view = await get(`${this.path}?top=${this.#top}&recent=${RECENT}`, { signal: this.signal });
    if (view.version < this.view.version || JSON.stringify(view) === JSON.stringify(this.view)) return;
    this.view = view;
    this.changed.tell();
  }

  /** A refusal, such as a rate limit, leaves the screen as it is until the next look. */
  #glance() {
    return this.#look().catch((error) => error instanceof Problem || this.signal.aborted || reportError(error));
  }

  async #follow() {
    for (;;) {
      const usual = document.hidden || isOver(this.view) ? SLOW_LOOK_MS : LOOK_MS;
      await sleep(Math.max(usual, MS_FOR_A_PLAYER * this.view.players), this.signal);
      await this.#glance();
    }
  }
}
