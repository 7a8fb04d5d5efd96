/** A game's lesson on its real board. The server sets each step, and judges each attempt. */

import { classes, html, loadSheet, range } from "../boards/common/dom.js";
import { get, post } from "../net/api.js";
import { boardOf, gameNamed } from "../net/games.js";
import { ensurePlayer } from "../shell/guest.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";
import { button, linkButton } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { announce, complain } from "../ui/toast.js";

/** @import { Board, BoardModule, MatchEvent, View } from "../boards/contract.js" */

/** @typedef {View & {events: MatchEvent[]}} Position */
/**
 * @typedef {object} Step
 * @property {string} game
 * @property {number} step
 * @property {number} steps
 * @property {string} title
 * @property {string} text
 * @property {string} task
 * @property {string[]} accepted
 * @property {Position} view
 */
/** @typedef {{result: "right" | "wrong" | "illegal", text: string, view: Position | null}} Verdict */

class Lesson {
  coach = html("div", "coach");
  stage = html("div", "stage");
  ways = html("div", "ways-out");
  /** @type {Board | undefined} */
  #board;
  /** Whether the learner last used the keyboard. Only then does the focus follow the lesson. */
  #byKey = false;

  /** @param {BoardModule} game @param {Step} step @param {AbortSignal} signal */
  constructor(game, step, signal) {
    this.game = game;
    this.step = step;
    this.signal = signal;
    signal.addEventListener("abort", () => this.#board?.destroy());
    for (const type of ["keydown", "pointerdown"])
      addEventListener(type, () => (this.#byKey = type === "keydown"), { capture: true, signal });
  }

  /** Shows a step on a new board, so that no selection or late answer outlives the last. @param {Step} step */
  async begin(step) {
    const names = step.view.scores.map((_, seat) => this.game.seatLook(seat).name);
    this.step = step;
    this.#board?.destroy();
    const board = await this.game.mount(this.stage, {
      send: (action) => this.#attempt(step, action),
      whyNot: async (action) => (await this.#judge(step, action)).text,
      names: () => names,
      outcome: () => "You win.",
      confirm: () => settings.confirm,
      pace: () => settings.pace,
      onPlay: () => play("move"),
    });
    if (this.signal.aborted) return board.destroy();
    this.#board = board;
    history.replaceState(null, "", `#/learn/${step.game}/${step.step}`);
    this.#draw();
    announce(`Step ${step.step} of ${step.steps}: ${step.title}. ${step.text} ${step.task}`);
    await board.show(step.view, step.view.events);
    // A tall board scrolls to what it asks about by itself.
    if (!this.stage.querySelector("[data-asked]")) this.stage.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} number */
  async #go(number) {
    const from = this.step;
    const step = await get(`lessons/${from.game}?step=${number}`, { signal: this.signal });
    if (this.step !== from) return;
    await this.begin(step);
    this.#board?.focus(this.#byKey);
  }

  /** @param {Step} step @param {string} action @returns {Promise<Verdict>} */
  #judge({ game, step }, action) {
    const query = new URLSearchParams({ step: String(step), action });
    return get(`lessons/${game}/verdict?${query}`, { signal: this.signal });
  }

  /** Rejects unless the action is right, which gives the board back to the learner. @param {Step} step @param {string} action */
  async #attempt(step, action) {
    const verdict = await this.#judge(step, action).catch((error) => {
      complain(error);
      throw error;
    });
    if (step !== this.step) return;
    this.#draw(verdict);
    announce(`${verdict.view ? "Right." : "Not quite."} ${verdict.text}`);
    if (!verdict.view) throw new Error(verdict.text);
    if (this.#byKey) this.coach.querySelector("button")?.focus({ preventScroll: true });
    this.#board?.show(verdict.view, verdict.view.events, { readOnly: true });
  }

  #showMe() {
    this.#board?.hint(this.step.accepted[0] ?? null, "Try this");
    if (this.#byKey) this.#board?.focus(true);
  }

  /** Starts a match like the lesson's game, with level 1 in every other seat. */
  async #playOn() {
    const { game, view } = this.step;
    await ensurePlayer();
    const seats = view.scores.map((_, seat) => (seat ? { kind: "ai", level: 1 } : { kind: "me" }));
    const terms = { game, options: view.options, seats, takebacks: true };
    location.hash = `#/match/${(await post("matches", terms, { signal: this.signal })).id}`;
  }

  /** @param {Verdict} [verdict] On the latest attempt at this step. */
  #draw(verdict) {
    const { game, step, steps, title, text, task } = this.step;
    const solved = verdict?.result === "right";
    const onward =
      step < steps
        ? button("Next", () => this.#go(step + 1), { kind: "primary" })
        : button("Play level 1", () => this.#playOn(), { kind: "primary" });
    const done = step < steps ? "Well done." : "Lesson complete. Now play a real match.";
    const marks = range(steps).map((index) => html("i", classes(index < step - Number(!solved) && "passed")));
    this.coach.className = classes("coach", verdict && (solved ? "right" : "wrong"));
    this.coach.replaceChildren(
      html("h1", {}, `Learn ${gameNamed(game).title} · ${step} of ${steps}`),
      html("h2", {}, title),
      html("div", { class: "progress", "aria-hidden": true }, marks),
      html(
        "div",
        "words",
        html("p", "idea", verdict?.text ?? text),
        html("p", "task", icon(solved ? "tick" : verdict ? "again" : "next"), solved ? done : task),
      ),
      solved ? onward : button("Show me", () => this.#showMe()),
    );
    this.ways.replaceChildren(
      button("Back", () => this.#go(step - 1), { kind: "quiet", icon: "back", disabled: step === 1 }),
      button("Skip", () => this.#go(step + 1), { kind: "quiet", icon: "next", disabled: step === steps }),
      linkButton("Rules", `#/rules/${game}`, { kind: "quiet", icon: "book" }),
    );
  }
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = "", number = "1"], signal, show }) {
  const { title } = gameNamed(name);
  const [step, game] = await Promise.all([
    get(`lessons/${name}?step=${number}`, { signal }),
    boardOf(name),
    loadSheet("styles/lesson.css"),
  ]);
  const lesson = new Lesson(game, step, signal);
  show(`Learn ${title}`, html("div", { class: "lesson", "data-game": name }, lesson.coach, lesson.stage, lesson.ways));
  await lesson.begin(step);
}
