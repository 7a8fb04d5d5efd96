/** A board with a coach beside it, who sets a task and says how it went: for lessons, puzzles and mistakes. */

import { classes, html, range } from "../boards/common/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Board, BoardModule, Host } from "../boards/contract.js" */

/**
 * @typedef {object} Words
 * @property {string} heading
 * @property {string} title
 * @property {string} idea
 * @property {string} task
 * @property {"right" | "wrong"} [tone]
 * @property {[number, number]} progress How many steps are passed, and of how many.
 * @property {HTMLElement} button
 * @property {Child[]} ways
 */

export class Coach {
  #panel = html("div", "coach");
  #stage = html("div", "stage");
  #ways = html("div", "ways-out");
  /** @type {Board | undefined} */
  board;
  /** Whether the player last used the keyboard. Only then does the focus follow the task. */
  byKey = false;

  /** @param {string} name @param {BoardModule} game @param {AbortSignal} signal */
  constructor(name, game, signal) {
    this.game = game;
    this.signal = signal;
    this.element = html("div", { class: "lesson", "data-game": name }, this.#panel, this.#stage, this.#ways);
    signal.addEventListener("abort", () => this.board?.destroy());
    for (const type of ["keydown", "pointerdown"])
      addEventListener(type, () => (this.byKey = type === "keydown"), { capture: true, signal });
  }

  /** Lays a new board, so that no selection or late answer outlives the last task. @param {Host} host */
  async lay(host) {
    this.board?.destroy();
    const board = await this.game.mount(this.#stage, host);
    if (this.signal.aborted) board.destroy();
    this.signal.throwIfAborted();
    this.board = board;
    return board;
  }

  /** Brings the board into sight. A tall one scrolls to what it asks about by itself. */
  reveal() {
    if (!this.#stage.querySelector("[data-asked]")) this.#stage.scrollIntoView({ block: "nearest" });
  }

  focusButton() {
    if (this.byKey) this.#panel.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Words} words */
  say({ heading, title, idea, task, tone, progress: [passed, steps], button, ways }) {
    const marks = range(steps).map((index) => html("i", classes(index < passed && "passed")));
    const sign = icon(tone === "right" ? "tick" : tone ? "again" : "next");
    this.#panel.className = classes("coach", tone);
    this.#panel.replaceChildren(
      html("h1", {}, heading),
      html("h2", {}, title),
      html("div", { class: "progress", "aria-hidden": true }, marks),
      html("div", "words", html("p", "idea", idea), html("p", "task", sign, task)),
      button,
    );
    this.#ways.replaceChildren(...html("div", {}, ...ways).children);
  }
}
