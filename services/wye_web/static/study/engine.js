/** The engine's three best actions in the position on the board. */

import { capital, html } from "../boards/common/dom.js";
import { recall, remember } from "../net/storage.js";
import { sleep } from "../net/waiting.js";
import { percent } from "../review/graph.js";
import { nothing, redraw } from "../ui/controls.js";
import { input } from "../ui/forms.js";
import { explain } from "../ui/toast.js";
import { evaluate } from "./positions.js";

/** @import { Board } from "../boards/contract.js" */
/** @import { Candidate, Place } from "./positions.js" */

/** Whoever steps on sooner than this asks nothing of the engine. */
const SETTLE_MS = 250;

export class Engine {
  #switch = input("engine", { type: "checkbox", role: "switch", checked: recall("engine", true) });
  #status = html("small", { role: "status" });
  #progress = html("progress", { max: 1, value: 0, "aria-label": "The engine's progress" });
  #list = html("div", "candidates");
  #run = new AbortController();
  /** @type {{place: Place, who: string} | null} */
  #subject = null;
  element = html(
    "section",
    { class: "engine", "aria-label": "Engine" },
    html("div", "engine-top", html("label", {}, this.#switch, "Engine"), this.#status),
    this.#progress,
    this.#list,
  );

  /** @param {Board} board @param {(action: string) => unknown} play @param {AbortSignal} signal */
  constructor(board, play, signal) {
    this.board = board;
    this.play = play;
    this.signal = signal;
    this.#switch.addEventListener("change", () => {
      remember("engine", this.#switch.checked);
      this.follow(this.#subject);
    });
  }

  /** Evaluates a position, or with null stops. @param {{place: Place, who: string} | null} subject */
  async follow(subject) {
    this.#run.abort();
    [this.#run, this.#subject] = [new AbortController(), subject];
    const signal = AbortSignal.any([this.signal, this.#run.signal]);
    this.#draw([], 0, "");
    if (!this.#switch.checked) return redraw(this.#list, nothing("Turn it on to see the three best moves."));
    if (!subject) return;
    try {
      await sleep(SETTLE_MS, signal);
      for await (const { candidates, progress, status } of evaluate(subject.place, signal)) {
        const busy = progress ? "Looking deeper…" : "Waiting for its turn…";
        this.#draw(candidates, progress, status === "done" ? `${subject.who}’s chance to win` : busy);
      }
    } catch (error) {
      if (!signal.aborted) redraw(this.#list, nothing(explain(error)));
    }
  }

  /** @param {Candidate[]} candidates @param {number} progress @param {string} status */
  #draw(candidates, progress, status) {
    [this.#progress.value, this.#status.textContent] = [progress, status];
    this.board.advise(candidates.map(({ action, value }) => ({ action, label: percent(value) })));
    const rows = candidates.map(({ action, text, value, line }) => {
      const about = html("span", {}, html("span", {}, capital(text)), html("small", {}, [action, ...line].join(" ")));
      const row = html("button", { type: "button" }, html("b", {}, percent(value)), about);
      row.addEventListener("click", () => this.play(action));
      return row;
    });
    redraw(this.#list, rows);
  }
}
