/** Learning from a match's mistakes: each position where one seat went wrong, to be tried again. */

import { capital, loadSheet } from "../boards/common/dom.js";
import { eventsAfter } from "../match/feed.js";
import { MARKS } from "../match/moves.js";
import { namesOf } from "../match/seats.js";
import { get } from "../net/api.js";
import { boardOf, gameNamed } from "../net/games.js";
import { percent } from "../review/graph.js";
import { Coach } from "../study/coach.js";
import { evaluate, hostAt, positionAt } from "../study/positions.js";
import { button, linkButton } from "../ui/controls.js";
import { announce, complain } from "../ui/toast.js";

/** @import { Analysis, Decision, Event, View } from "../net/types.js" */

class Retry {
  #index = 0;

  /** @param {Coach} coach @param {View} view @param {Event[]} events @param {Decision[]} mistakes */
  constructor(coach, view, events, mistakes) {
    this.coach = coach;
    this.view = view;
    this.events = events;
    this.mistakes = mistakes;
    this.names = namesOf(view, coach.game);
  }

  get #mistake() {
    return /** @type {Decision} */ (this.mistakes[this.#index]);
  }

  #place(actions = /** @type {string[]} */ ([])) {
    return { match: this.view.id, ply: this.#mistake.ply, actions };
  }

  /** @param {number} index @param {boolean} [hinted] */
  async begin(index, hinted) {
    this.#index = index;
    const { coach } = this;
    const { ply, seat, label, before, after, best } = this.#mistake;
    const position = await positionAt(this.#place(), coach.signal);
    if (index !== this.#index) return;
    const board = await coach.lay({
      ...hostAt(() => this.#place(), coach.signal),
      send: (action) =>
        this.#try(action).catch((error) => {
          complain(error);
          if (board === coach.board) this.begin(index).catch(complain);
        }),
      names: () => this.names,
    });
    const text = this.events.find((event) => event.action && event.ply === ply)?.text;
    const idea = `${this.names[seat]} ${text}: from ${percent(before)} to ${percent(after)}.`;
    this.#say(`${label === "inaccuracy" ? "An" : "A"} ${label}`, idea, "Find a better move.");
    await board.show(position, this.events);
    if (hinted) board.hint(best, "Better");
    coach.reveal();
    if (coach.byKey) board.focus(true);
  }

  /** @param {string} action */
  async #try(action) {
    const { coach } = this;
    const [board, mistake] = [coach.board, this.#mistake];
    const position = await positionAt({ ...this.#place([action]), seat: mistake.seat }, coach.signal);
    const events = [...this.events.filter(({ ply = Infinity }) => ply < mistake.ply), ...position.events];
    const seen = { ...position, to_act: position.chance ? mistake.seat : position.to_act };
    board?.show(seen, events, { readOnly: true, caption: "After your move" });
    /** @type {Decision | null} */
    let verdict = action === mistake.action ? mistake : null;
    if (action === mistake.best) verdict = { ...mistake, after: mistake.before, label: "best" };
    if (!verdict) {
      this.#say("Checking…", capital(`${position.events[0]?.text}.`), "The engine is looking at it.");
      for await (const found of evaluate({ ...this.#place(), action }, coach.signal)) {
        if (board !== coach.board) return;
        verdict = found.verdict;
      }
    }
    if (verdict && board === coach.board) this.#judge(verdict, action === mistake.action);
  }

  /** @param {Decision} verdict @param {boolean} repeated */
  #judge({ label, before, after }, repeated) {
    const chances = `It keeps ${percent(after)} to win, and the best move ${percent(before)}.`;
    const last = this.#index + 1 === this.mistakes.length;
    if (MARKS[label])
      this.#say(repeated ? "The same move again" : "That does not hold", chances, "Try again.", "wrong");
    else if (label === "best") this.#say("The best move", `It keeps ${percent(after)} to win.`, done(last), "right");
    else this.#say("That holds", chances, done(last), "right");
    this.coach.focusButton();
  }

  /** @param {string} title @param {string} idea @param {string} task @param {"right" | "wrong"} [tone] */
  #say(title, idea, task, tone) {
    const [index, count, { id, game }] = [this.#index, this.mistakes.length, this.view];
    const onward =
      index + 1 < count
        ? button("Next", () => this.begin(index + 1), { kind: "primary" })
        : button("Review", () => location.assign(`#/review/${id}`), { kind: "primary" });
    const again = button("Try again", () => this.begin(index), { kind: "primary" });
    const study = `#/study/${game}?match=${id}&ply=${this.#mistake.ply}`;
    announce(`${title}. ${idea} ${task}`);
    this.coach.say({
      heading: `Learn from mistakes · ${index + 1} of ${count}`,
      title,
      idea,
      task,
      tone,
      progress: [index + Number(tone === "right"), count],
      button: tone === "right" ? onward : tone ? again : button("Show me", () => this.begin(index, true)),
      ways: [
        button("Back", () => this.begin(index - 1), { kind: "quiet", icon: "back", disabled: !index }),
        button("Skip", () => this.begin(index + 1), { kind: "quiet", icon: "next", disabled: index + 1 === count }),
        linkButton("What if?", study, { kind: "quiet", icon: "fork" }),
      ],
    });
  }
}

/** @param {boolean} last */
const done = (last) => (last ? "That was the last one." : "Well done.");

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = "", seat], signal, show }) {
  /** @type {[View, Event[], {analysis: Analysis | null}, unknown]} */
  const [view, events, { analysis }] = await Promise.all([
    get(`matches/${id}`, { signal }),
    eventsAfter(id, 0, signal),
    get(`matches/${id}/analysis`, { signal }),
    loadSheet("styles/lesson.css"),
  ]);
  const mistakes = analysis?.decisions.filter((one) => one.seat === Number(seat) && MARKS[one.label]) ?? [];
  if (!mistakes.length) return location.replace(`#/review/${id}`);
  const coach = new Coach(view.game, await boardOf(view.game), signal);
  show(`Mistakes in ${gameNamed(view.game).title}`, coach.element);
  await new Retry(coach, view, events, mistakes).begin(0);
}
