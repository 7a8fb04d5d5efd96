/** A game's lesson on its real board. The server sets each step, and judges each attempt. */

import { loadSheet } from "../boards/common/dom.js";
import { get, post } from "../net/api.js";
import { boardOf, gameNamed } from "../net/games.js";
import { ensurePlayer } from "../shell/guest.js";
import { Coach } from "../study/coach.js";
import { asSet } from "../study/positions.js";
import { button, linkButton } from "../ui/controls.js";
import { announce, complain } from "../ui/toast.js";

/** @import { Position } from "../study/positions.js" */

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
  /** @param {Coach} coach @param {Step} step */
  constructor(coach, step) {
    this.coach = coach;
    this.step = step;
    this.signal = coach.signal;
  }

  /** @param {Step} step */
  async begin(step) {
    const names = step.view.scores.map((_, seat) => this.coach.game.seatLook(seat).name);
    this.step = step;
    const board = await this.coach.lay({
      ...asSet,
      send: (action) => this.#attempt(step, action),
      whyNot: async (action) => (await this.#judge(step, action)).text,
      names: () => names,
      outcome: () => "You win.",
    });
    history.replaceState(null, "", `#/learn/${step.game}/${step.step}`);
    this.#draw();
    announce(`Step ${step.step} of ${step.steps}: ${step.title}. ${step.text} ${step.task}`);
    await board.show(step.view, step.view.events);
    this.coach.reveal();
  }

  /** @param {number} number */
  async #go(number) {
    const from = this.step;
    const step = await get(`lessons/${from.game}?step=${number}`, { signal: this.signal });
    if (this.step !== from) return;
    await this.begin(step);
    this.coach.board?.focus(this.coach.byKey);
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
    this.coach.focusButton();
    this.coach.board?.show(verdict.view, verdict.view.events, { readOnly: true });
  }

  #showMe() {
    this.coach.board?.hint(this.step.accepted[0] ?? null, "Try this");
    if (this.coach.byKey) this.coach.board?.focus(true);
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
    this.coach.say({
      heading: `Learn ${gameNamed(game).title} · ${step} of ${steps}`,
      title,
      idea: verdict?.text ?? text,
      task: solved ? done : task,
      tone: verdict && (solved ? "right" : "wrong"),
      progress: [step - Number(!solved), steps],
      button: solved ? onward : button("Show me", () => this.#showMe()),
      ways: [
        button("Back", () => this.#go(step - 1), { kind: "quiet", icon: "back", disabled: step === 1 }),
        button("Skip", () => this.#go(step + 1), { kind: "quiet", icon: "next", disabled: step === steps }),
        linkButton("Rules", `#/rules/${game}`, { kind: "quiet", icon: "book" }),
      ],
    });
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
  const coach = new Coach(name, game, signal);
  show(`Learn ${title}`, coach.element);
  await new Lesson(coach, step).begin(step);
}
