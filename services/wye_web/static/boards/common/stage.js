/** What all boards share: the queue of positions, the line that asks, selecting, confirming and sending. */

import { capital, classes, html, loadStyles, morph } from "./dom.js";
import { Input } from "./input.js";
import { Motion } from "./motion.js";

/** @import { Board, Host, MatchEvent, ShowOptions, View } from "../contract.js" */
/** @import { Control } from "./input.js" */

/** @typedef {MatchEvent & {ply: number, action: string}} Played */

/**
 * All that a drawing may depend on.
 * @template B
 * @typedef {object} Scene
 * @property {B} board
 * @property {B | null} before While a beat plays, the board that it started from.
 * @property {View["options"]} options
 * @property {number | null} you
 * @property {string[]} names
 * @property {Played[]} played The actions that led here.
 * @property {string[]} legal Empty unless the board takes input.
 * @property {string | null} picked
 * @property {string | null} aim The action under the pointer, or awaiting confirmation, or being sent.
 * @property {string | null} hint
 */

/** @typedef {{label: string, note?: string, icon?: Element, action?: string, pick?: string}} Choice */
/** @typedef {{ask: string, note?: string, choices?: Choice[]}} Question */

/**
 * One step of an action's animation.
 * @template B
 * @typedef {object} Beat
 * @property {B} board
 * @property {(motion: Motion) => void} [move] Called once `board` is drawn.
 * @property {string} [say] For what happens by itself, which has no event to describe it.
 * @property {boolean} [dull] Not worth a pause after it.
 * @property {number} [hold] Milliseconds to stay on screen, even when nothing follows.
 */

/**
 * @template B
 * @typedef {object} Drawing
 * @property {string} game
 * @property {(seat: number) => Element} badge
 * @property {(scene: Scene<B>) => Element} draw
 * @property {(scene: Scene<B>) => Question} ask Called only when there are legal actions.
 * @property {(board: B) => string} doing What the seat to act is waited for: "to move".
 * @property {(action: string, scene: Scene<B>) => string} words An action as an order: "Take 4 camels".
 * @property {(action: string, board: B) => string | null} pickFor What to select on the way to an action.
 * @property {(scene: Scene<B>, event: Played) => Iterable<Beat<B>>} beats
 * @property {number} pause Milliseconds that another player's action stays before the next one plays.
 */

/** @typedef {{view: View, played: Played[], readOnly: boolean}} Frame */

/** With more actions than this waiting, playing them would only keep the player from the board. */
const LONGEST_REPLAY = 40;
/** Up to this many waiting actions play at full length. */
const UNHURRIED = 8;

/**
 * @template B
 * @implements {Board}
 */
class Stage {
  /** What is on screen. @type {Frame | null} */
  #shown = null;
  /** The last view given. @type {Frame | null} */
  #latest = null;
  /** @type {{before: B, say: string, seat?: number} | null} */
  #beat = null;
  /** @type {string | null} */ #picked = null;
  /** @type {string | null} */ #aim = null;
  /** @type {string | null} */ #hint = null;
  /** @type {string | null} */ #unconfirmed = null;
  /** @type {string | null} */ #sending = null;
  /** The playing under way. A jump abandons it. @type {{done?: Promise<void>, wake?: () => void} | null} */
  #run = null;
  #notBefore = 0;
  #hintLabel = "";

  /** @param {HTMLElement} element @param {Host} host @param {Drawing<B>} drawing */
  constructor(element, host, drawing) {
    this.host = host;
    this.drawing = drawing;
    this.status = html("p", { class: "b-unseen", role: "status" });
    this.table = html("div", { class: `b-table ${drawing.game}-table` });
    this.root = html("div", { class: "b-board", tabindex: -1 }, this.table, this.status);
    this.input = new Input(this.root, {
      use: (control, byTouch) => this.#use(control, byTouch),
      cancel: () => this.#cancel(),
      aim: (action) => {
        if (action === this.#aim || this.#run) return;
        this.#aim = action;
        this.#paint();
      },
    });
    element.replaceChildren(this.root);
  }

  /** @param {View} view @param {MatchEvent[]} events @param {ShowOptions} options */
  async show(view, events, { animate = true, readOnly = false } = {}) {
    const played = /** @type {Played[]} */ (
      events.filter((event) => event.action && (event.ply ?? Infinity) < view.ply)
    );
    const back = view.ply < (this.#latest?.view.ply ?? Infinity);
    this.#latest = { view, played, readOnly };
    const waiting = this.#waiting();
    if (!animate || back) return this.#jump();
    if (!waiting.length && this.#run && view.ply === this.#shown?.view.ply) return this.#run.done;
    if (!waiting.length || document.hidden || this.host.pace?.() === 0) {
      const last = waiting.at(-1);
      if (last) this.host.onPlay?.(last);
      return this.#jump();
    }
    if (!this.#run) {
      this.#run = {};
      this.#run.done = this.#play(this.#run);
    }
    return this.#run?.done;
  }

  /** @param {string | null} action */
  hint(action, label = "Hint") {
    this.#hint = action;
    this.#hintLabel = label;
    if (this.#run || !this.#shown) return;
    if (action && this.#legal().includes(action)) {
      this.#picked = this.drawing.pickFor(action, this.#shown.view.board);
      this.#unconfirmed = null;
    }
    this.#paint();
  }

  destroy() {
    this.#latest = null;
    this.#jump();
    this.root.remove();
  }

  /** The actions between the screen and the latest view, or none if they cannot all be played. */
  #waiting() {
    if (!this.#shown || !this.#latest) return [];
    const from = this.#shown.view.ply;
    const waiting = this.#latest.played.filter((event) => event.ply >= from);
    return waiting.length === this.#latest.view.ply - from && waiting.length <= LONGEST_REPLAY ? waiting : [];
  }

  #jump() {
    if (this.#run || this.#shown?.view.ply !== this.#latest?.view.ply) this.#forget();
    this.#run?.wake?.();
    this.#run = this.#beat = null;
    this.#shown = this.#latest;
    if (!this.#legal().length) this.#picked = this.#unconfirmed = null;
    for (const animation of this.root.getAnimations({ subtree: true })) animation.cancel();
    this.#paint();
  }

  #forget() {
    this.#picked = this.#aim = this.#hint = this.#unconfirmed = this.#sending = null;
  }

  /** @param {{wake?: () => void}} run */
  async #play(run) {
    /** Says whether to go on. @type {(ms: number) => Promise<boolean>} */
    const wait = async (ms) => {
      await new Promise((resolve) => {
        run.wake = () => resolve(null);
        setTimeout(resolve, ms);
      });
      return this.#run === run;
    };
    try {
      for (let waiting = this.#waiting(); waiting.length; waiting = this.#waiting()) {
        const [event, from] = [/** @type {Played} */ (waiting[0]), /** @type {Frame} */ (this.#shown)];
        const pace = (this.host.pace?.() ?? 1) * Math.max(0.3, Math.min(1, UNHURRIED / waiting.length));
        let first = true;
        for (const beat of this.drawing.beats(this.#scene(from), event)) {
          if (!(await wait(this.#notBefore - performance.now()))) return;
          if (first) this.host.onPlay?.(event);
          first = false;
          const length = this.#perform(beat, event, pace);
          const brisk = beat.dull || (!beat.say && event.seat === from.view.you);
          this.#notBefore = performance.now() + length + (brisk ? 0 : this.drawing.pause * pace);
          if (!(await wait(Math.max(length, (beat.hold ?? 0) * pace)))) return;
        }
        if (first) break;
      }
    } finally {
      // The server's view has the last word, whatever the animation made of the events.
      if (this.#run === run) this.#jump();
    }
  }

  /** Starts a beat, and returns its length. @param {Beat<B>} beat @param {Played} event @param {number} pace */
  #perform({ board, move, say }, event, pace) {
    const { view, played } = /** @type {Frame} */ (this.#shown);
    const name = event.seat === undefined ? "" : `${this.host.names()[event.seat]} `;
    this.#forget();
    this.#beat = {
      before: view.board,
      say: say ?? capital(`${name}${event.text ?? event.action}`),
      seat: say ? undefined : event.seat,
    };
    this.#shown = {
      view: { ...view, board, ply: event.ply + 1 },
      played: event.ply < view.ply ? played : [...played, event],
      readOnly: true,
    };
    this.#paint();
    if (say) this.status.textContent = say;
    const motion = new Motion(this.root, pace);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) move?.(motion);
    return motion.length;
  }

  #legal() {
    return !this.#shown || this.#shown.readOnly || this.#sending ? [] : this.#shown.view.legal_actions;
  }

  /** @param {Frame} frame @returns {Scene<B>} */
  #scene({ view, played }) {
    const legal = this.#legal();
    const aimed = this.#aim && legal.includes(this.#aim) ? this.#aim : null;
    return {
      board: view.board,
      before: this.#beat?.before ?? null,
      options: view.options,
      you: view.you,
      names: this.host.names(),
      played,
      legal,
      picked: this.#picked,
      aim: this.#sending ?? this.#unconfirmed ?? aimed,
      hint: this.#hint,
    };
  }

  /** @param {Control | null} control @param {boolean} byTouch */
  #use(control, byTouch) {
    const { action, pick, spot } = control?.dataset ?? {};
    const confirm = this.host.confirm?.() ?? "touch";
    if (this.#run || !(action || pick)) {
      this.#cancel();
      return;
    }
    if (pick) {
      this.#picked = pick === this.#picked ? null : pick;
      this.#unconfirmed = null;
    } else if (action && this.#legal().includes(action)) {
      const asks = spot && (confirm === "always" || (confirm === "touch" && byTouch));
      if (asks && action !== this.#unconfirmed) this.#unconfirmed = action;
      else this.#send(action);
    }
    this.#paint();
  }

  /** Skips the animation, or else takes back one step of a choice. */
  #cancel() {
    if (this.#run) this.#jump();
    else if (this.#unconfirmed) this.#unconfirmed = null;
    else if (this.#picked) this.#picked = null;
    else return false;
    this.#paint();
    return true;
  }

  /** @param {string} action */
  async #send(action) {
    const ply = this.#shown?.view.ply ?? 0;
    this.#sending = action;
    this.#picked = this.#unconfirmed = null;
    this.#notBefore = 0;
    try {
      await this.host.send(action, ply);
    } catch {
      if (this.#shown?.view.ply !== ply) return;
      this.#sending = null;
      this.#paint();
    }
  }

  /** @param {Frame} frame @param {Scene<B>} scene @returns {Question} */
  #question({ view, readOnly }, scene) {
    const words = (/** @type {string} */ action) => this.drawing.words(action, scene);
    if (this.#beat) return { ask: this.#beat.say };
    if (view.status === "waiting") return { ask: "Waiting for players" };
    if (view.to_act === null) return { ask: "The game is over", note: this.host.outcome?.() };
    if (this.#sending) return { ask: words(this.#sending), note: "Sending…" };
    if (this.#unconfirmed) {
      return { ask: `${words(this.#unconfirmed)}?`, choices: [{ label: "Confirm", action: this.#unconfirmed }] };
    }
    if (scene.legal.length) return this.drawing.ask(scene);
    const who = `${scene.names[view.to_act]} ${this.drawing.doing(scene.board)}`;
    return { ask: readOnly ? who : `Waiting for ${who}` };
  }

  #paint() {
    const frame = this.#shown;
    if (!frame) return;
    const scene = this.#scene(frame);
    const { ask, note, choices = [] } = this.#question(frame, scene);
    const seat = this.#beat ? this.#beat.seat : frame.view.to_act;
    const hinted = scene.hint && `${this.#hintLabel}: ${this.drawing.words(scene.hint, scene)}`;
    const aimed = scene.aim && !this.#sending && !choices.some(({ action }) => action === scene.aim);
    const canCancel = this.#unconfirmed || (this.#picked && choices.length > 0);
    const bar = html(
      "div",
      classes("b-bar", scene.legal.length > 0 && "b-yours"),
      html(
        "div",
        "b-line",
        html("span", "b-who", typeof seat === "number" && frame.view.status !== "waiting" && this.drawing.badge(seat)),
        html("p", "b-ask", ask),
        html("p", "b-note", aimed && scene.aim ? this.drawing.words(scene.aim, scene) : hinted || note),
      ),
      html(
        "div",
        "b-choices",
        choices.map(button),
        canCancel && html("button", { type: "button", class: "b-choice b-plain", "data-cancel": true }, "Cancel"),
      ),
    );
    const fresh = html("div", {}, bar, this.drawing.draw(scene));
    for (const control of fresh.querySelectorAll("[data-action]")) {
      const action = control.getAttribute("data-action");
      if (action === scene.hint) control.classList.add("b-hinted");
      if (action === scene.aim) control.classList.add("b-aimed");
    }
    this.input.around(() => morph(this.table, fresh));
    this.root.dataset.ply = this.#beat ? "" : String(frame.view.ply);
    const said = scene.legal.length || hinted ? [ask, hinted || note].filter(Boolean).join(". ") : "";
    if (!this.#beat && this.status.textContent !== said) this.status.textContent = said;
  }
}

/** @param {Choice} choice */
const button = ({ label, note, icon, action, pick }) =>
  html(
    "button",
    { type: "button", class: "b-choice", "data-action": action, "data-pick": pick },
    icon,
    html("span", {}, label, note && html("small", {}, ` ${note}`)),
  );

/**
 * @template B
 * @param {HTMLElement} element @param {Host} host @param {Drawing<B>} drawing
 * @returns {Promise<Board>}
 */
export async function mountDrawing(element, host, drawing) {
  await loadStyles(drawing.game);
  return new Stage(element, host, drawing);
}

/**
 * The actions at the end of `played` that one seat made.
 * @param {Played[]} played
 */
export function lastTurn(played) {
  let start = played.length;
  while (start && played[start - 1]?.seat === played.at(-1)?.seat) start -= 1;
  return played.slice(start);
}
