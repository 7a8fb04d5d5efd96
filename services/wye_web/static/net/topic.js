/**
 * Something that can be listened to.
 * @template [T=void]
 */
export class Topic {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {(value: T) => void} listener @param {AbortSignal} [until] */
  listen(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {T} value */
  tell(value) {
    for (const listener of [...this.#listeners]) {
      // A fault in a sound must not keep a move from the board.
      try {
        listener(value);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
