/** One match, kept up to date. Replies and the stream come in any order, and either may be lost. */

import { get, Problem, post, randomHex } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { matchNews, watch } from "../net/live.js";
import { Topic } from "../net/topic.js";
import { sleep } from "../net/waiting.js";
import { complain } from "../ui/toast.js";
import { amend } from "./receipts.js";

/** @import { Event, View } from "../net/types.js" */
/** @import { Move } from "./receipts.js" */

/** A reply has no events. The stream usually brings them within this time, which saves asking. */
const GRACE_MS = 120;

/** @param {string} id @param {number} from @param {AbortSignal} signal */
export async function eventsAfter(id, from, signal) {
  /** @type {Event[]} */
  const events = [];
  for (let after = from; after !== null; ) {
    const page = await get(`matches/${id}/events?after=${after}`, { signal });
    events.push(...page.events);
    after = page.next;
  }
  return events;
}

export class Feed {
  changed = new Topic();
  /** May run ahead of `view`. @type {Event[]} */
  #events = [];
  /** The newest view heard of, whose events may not all be here yet. */
  #newest;
  #fetching = false;

  /** @param {View} view @param {AbortSignal} signal */
  constructor(view, signal) {
    this.view = this.#newest = view;
    this.signal = signal;
  }

  /** @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    /** @type {[View, Event[]][]} */
    const early = [];
    /** @type {Feed | undefined} */
    let feed;
    matchNews.listen(({ view, events }) => {
      if (view.id !== id) return;
      if (feed) feed.offer(view, events);
      else early.push([view, events]);
    }, signal);
    watch(id, signal);
    const view = await get(`matches/${id}`, { signal });
    const events = await eventsAfter(id, 0, signal);
    feed = new Feed(view, signal);
    feed.offer(view, events);
    for (const news of early) feed.offer(...news);
    return feed;
  }

  /** Exactly those that lead to `view`. */
  get events() {
    return this.#events.slice(0, this.view.version);
  }

  /** @param {View} view @param {Event[]} events */
  offer(view, events = []) {
    for (const event of events) if (event.version === this.#events.length + 1) this.#events.push(event);
    if (view.version >= this.#newest.version) this.#newest = view;
    const differs = [view, this.#newest].some(
      ({ version, head }) => (this.#events[version - 1]?.hash ?? head) !== head,
    );
    if (differs) this.#fetch(true);
    else if (this.#events.length < this.#newest.version) this.#fetch(false);
    else if (this.view !== this.#newest) {
      this.view = this.#newest;
      this.changed.tell();
    }
  }

  /** @param {boolean} afresh Forget what we have: a failover can take events back. */
  async #fetch(afresh) {
    if (this.#fetching) return;
    this.#fetching = true;
    const [{ id }, { signal }] = [this.view, this];
    /** @type {Event[]} */
    let events = [];
    try {
      await sleep(GRACE_MS, signal);
      if (!afresh && this.#events.length < this.#newest.version) {
        const from = this.#events.length;
        events = await eventsAfter(id, from, signal);
        afresh = !events.length;
      }
      if (afresh) {
        const all = await eventsAfter(id, 0, signal);
        const view = await get(`matches/${id}?min_version=${all.length}`, { signal });
        [this.#events, this.#newest] = [all, view];
      }
    } catch (error) {
      return complain(error);
    } finally {
      this.#fetching = false;
    }
    this.offer(this.#newest, events);
  }

  /** @param {string} action @param {number} ply @returns {Move} */
  move(action, ply) {
    return { ply, action, nonce: gameNamed(this.view.game).has_chance ? randomHex() : undefined };
  }

  /** The rule that forbids an action. The server appends nothing for one that it refuses. @param {string} action @param {number} ply */
  async whyNot(action, ply) {
    const asking = post(`matches/${this.view.id}/actions`, { action, ply }, { signal: this.signal, once: true });
    const error = await asking.catch((error) => error);
    return error instanceof Problem && error.code === "illegal_action" ? error.message : "";
  }

  /**
   * Goes on trying even when the screen is left, and is taken up again after a reload.
   * @param {Move} move @param {boolean} chosen False if any of the player's tabs may have sent it first.
   */
  async send(move, chosen) {
    const { id } = this.view;
    if (chosen) amend(id, (receipts) => Object.assign(receipts, { unsent: move }));
    try {
      const view = await post(`matches/${id}/actions`, move);
      if (chosen) amend(id, ({ sent }) => sent.some(({ ply }) => ply === move.ply) || sent.push(move));
      this.offer(view);
    } catch (error) {
      this.#fetch(true);
      const late = error instanceof Problem && ["wrong_ply", "not_playing"].includes(error.code);
      throw late ? new Problem("late", "The match moved on before your move arrived.") : error;
    } finally {
      amend(id, (receipts) => receipts.unsent?.ply === move.ply && Object.assign(receipts, { unsent: null }));
    }
  }
}
