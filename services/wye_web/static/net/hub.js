/**
 * One stream for all tabs. Over HTTP/1.1 a browser has six connections to a server, so a stream for each tab
 * would leave the seventh unable even to load.
 */

import { backoff, sleep } from "./waiting.js";

/** @import { News } from "./types.js" */

/** What a tab wants. `afresh` asks for a new connection. @typedef {{token: string, watch: string, afresh: boolean}} Wish */
/** @typedef {News | {type: "offline"} | {type: "refused"}} Word */
/** `lead` is true for one tab, the last used, which makes the noises. @typedef {{token: string, lead: boolean, word: Word}} Report */
/** @typedef {{postMessage: (report: Report) => void}} Tab */

const MOST_WATCHED = 50;
/** The server says something every 15 seconds. */
const LONGEST_SILENCE_MS = 35_000;
const GLANCE_MS = 5000;

export class Hub {
  /** The last used comes last. @type {Map<Tab, Wish>} */
  #tabs = new Map();
  #line = new AbortController();
  #token = "";
  /** @type {string[]} */
  #watched = [];

  /** @param {() => boolean} glancing Whether to take a snapshot now and then, and hold no connection. */
  constructor(glancing = () => false) {
    this.glancing = glancing;
  }

  /** @param {Tab} tab @param {Wish | null} wish Null when the tab closes. */
  hear(tab, wish) {
    const known = this.#tabs.delete(tab);
    if (!wish) {
      if (!this.#tabs.size) this.#line.abort();
      return;
    }
    this.#tabs.set(tab, wish);
    const covered = wish.token === this.#token && (!wish.watch || this.#watched.includes(wish.watch));
    if (known && covered && !wish.afresh) return;
    // A new stream begins with a snapshot, so nothing is lost between the two.
    const watched = [...this.#tabs.values()].map(({ watch }) => watch).filter(Boolean);
    this.#watched = [...new Set(watched.reverse())].slice(0, MOST_WATCHED);
    this.#token = wish.token;
    this.#line.abort();
    this.#line = new AbortController();
    this.#follow(this.#line.signal).catch(() => {});
  }

  /** @param {Word} word */
  #tell(word) {
    const tabs = [...this.#tabs.keys()];
    for (const tab of tabs) tab.postMessage({ token: this.#token, lead: tab === tabs.at(-1), word });
  }

  /** Rejects when `signal` aborts. @param {AbortSignal} signal */
  async #follow(signal) {
    if (!this.#token && !this.#watched.length) return this.#tell({ type: "snapshot", matches: [], tickets: [] });
    for (let failures = 0; ; failures += 1) {
      let heard = false;
      try {
        for await (const word of stream(this.#token, this.#watched, signal)) {
          signal.throwIfAborted();
          this.#tell(word);
          if (word.type === "refused") return;
          [heard, failures] = [true, 0];
          if (this.glancing()) break;
        }
      } catch {
        signal.throwIfAborted();
      }
      if (!heard) this.#tell({ type: "offline" });
      await sleep(this.glancing() ? GLANCE_MS : backoff(failures), signal);
    }
  }
}

/** @param {string} token @param {string[]} watched @param {AbortSignal} signal @returns {AsyncGenerator<Word>} */
async function* stream(token, watched, signal) {
  const hangUp = new AbortController();
  const watchdog = () => setTimeout(() => hangUp.abort(), LONGEST_SILENCE_MS);
  let timer = watchdog();
  try {
    const response = await fetch(new URL(`../../../v1/me/stream?chat=true&watch=${watched}`, import.meta.url), {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.any([signal, hangUp.signal]),
    });
    if (response.status === 401 || response.status === 403) yield { type: "refused" };
    if (!response.ok || !response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { value, done } = await reader.read();
      if (done) return;
      clearTimeout(timer);
      timer = watchdog();
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice(5));
    }
  } finally {
    clearTimeout(timer);
    hangUp.abort();
  }
}
