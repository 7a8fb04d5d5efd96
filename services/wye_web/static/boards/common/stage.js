/** What all boards share: the queue of positions, the line that asks, selecting, confirming and sending. */

import { capital, classes, html, loadStyles, morph, seenFrom } from "./dom.js";
import { standing } from "./history.js";
import { Input } from "./input.js";
import { line } from "./line.js";
import { Motion } from "./motion.js";
import { byTouch } from "./steady.js";

/** @import { Board, Host, MatchEvent, ShowOptions, View } from "../contract.js" */
/** @import { Beat, Drawing, Scene } from "./drawing.js" */
/** @import { Played } from "./history.js" */
/** @import { Control } from "./input.js" */
/** @import { Question } from "./line.js" */

/** @typedef {{view: View, played: Played[], readOnly: boolean, caption?: string}} Frame */

/** With more actions than this waiting, playing them would only keep the player from the board. */
const LONGEST_REPLAY = 40;
/** Up to this many waiting actions play at full length. */
const UNHURRIED = 8;
const NARROW_PX = 640;

/**
 * @template B
 * @implements {Board}
 */
class Stage {
  /** What is on screen. @type {Frame | null} */
  #shown = null;
  /** The last view given. @type {Frame | null} */
  #latest = null;
  /** @type {{say: string, seat?: number} | null} */
  #beat = null;
  /** @type {B | null} */ #before = null;
  /** @type {string | null} */ #look = null;
  /** @type {string | null} */ #picked = null;
  /** @type {string | null} */ #aim = null;
  /** @type {string | null} */ #hint = null;
  /** @type {string | null} */ #unconfirmed = null;
  /** @type {string | null} */ #sending = null;
  /** The playing under way. A jump abandons it. @type {{done?: Promise<void>, wake?: () => void} | null} */
  #run = null;
  #notBefore = 0;
  #hintLabel = "";
  /** Why a try was refused, or an action forced. A new object outdates an answer that is on its way. */
  #reason = { words: "", forced: false };
  #flipped = false;
  #destroyed = new AbortController();

  /** @param {HTMLElement} element @param {Host} host @param {Drawing<B>} drawing */
  constructor(element, host, drawing) {
    this.host = host;
    this.drawing = drawing;
    this.status = html("p", { class: "b-unseen", role: "status" });
    this.table = html("div", { class: `b-table ${drawing.game}-table` });
    this.root = html("div", { class: "b-board", tabindex: -1 }, this.table, this.status);
    const { signal } = this.#destroyed;
    /** @type {import("./input.js").Handlers} */
    const handlers = {
      use: (control, repeated) => this.#use(control, repeated),
      cancel: () => this.#cancel(),
      aim: (action) => {
        if (action === this.#aim || this.#run) return;
        this.#aim = action;
        this.#paint();
      },
    };
    this.input = new Input(this.root, handlers, signal);
    addEventListener("resize", () => this.#paint(), { signal });
    element.replaceChildren(this.root);
  }

  /** @param {View} view @param {MatchEvent[]} events @param {ShowOptions} options */
  async show(view, events, { animate = true, readOnly = false, caption } = {}) {
    const played = standing(events.filter((event) => (event.ply ?? Infinity) < view.ply));
    const back = view.ply < (this.#latest?.view.ply ?? Infinity);
    this.#latest = { view, played, readOnly, caption };
    const waiting = this.#waiting();
    if (!animate || back) {
      this.#say();
      return this.#jump();
    }
    const hurried = this.host.hurried?.();
    if (!hurried && !waiting.length && this.#run && view.ply === this.#shown?.view.ply) return this.#run.done;
    const still = document.hidden || this.host.pace?.() === 0;
    if (!waiting.length || still || hurried) {
      const last = waiting.at(-1);
      if (last) this.host.onPlay?.(last);
      return still ? this.#jump() : this.#catchUp(waiting);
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
      this.#unconfirmed = this.#look = null;
      this.#say();
    }
    this.#paint(Boolean(action));
  }

  /** @param {string} action */
  async explainForced(action) {
    if (!this.#shown) return;
    const words = this.drawing.words(action, this.#scene(this.#shown));
    const other = this.drawing.insteadOf?.(action, this.#shown.view.board);
    const rule = (other && (await this.#why(other))) || "The rules leave no other choice.";
    this.#say(`Played for you: ${words}. ${rule}`, true);
    this.status.textContent = this.#reason.words;
    this.#paint();
  }

  flip() {
    this.#flipped = !this.#flipped;
    this.#jump();
  }

  /** @param {boolean} byKey */
  focus(byKey) {
    this.input.focus(byKey);
  }

  destroy() {
    this.#destroyed.abort();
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

  /** Shows the latest view at once. @param {B | null} before */
  #jump(before = null) {
    const moved = Boolean(this.#run) || this.#shown?.view.ply !== this.#latest?.view.ply;
    if (moved) {
      this.#forget();
      this.#before = before;
      for (const animation of this.root.getAnimations({ subtree: true })) animation.cancel();
    }
    this.#run?.wake?.();
    this.#run = this.#beat = null;
    this.#shown = this.#latest;
    if (!this.#legal().length) this.#picked = this.#unconfirmed = null;
    this.#paint(moved);
  }

  /** Jumps, so that the board takes input, while the last action's pieces still move. @param {Played[]} waiting */
  #catchUp(waiting) {
    // In the middle of an animation the board may be half-way through an action.
    if (this.#run || !this.#shown || !waiting.length) return this.#jump();
    const scene = this.#scene(this.#shown);
    let [before, beats] = [scene.board, /** @type {Beat<B>[]} */ ([])];
    try {
      for (const event of waiting) {
        before = beats.at(-1)?.board ?? before;
        beats = this.#beats({ ...scene, board: before }, event);
      }
    } finally {
      this.#jump(before);
    }
    this.#move(beats[0]?.move, this.host.pace?.() ?? 1);
  }

  #forget() {
    this.#picked = this.#aim = this.#hint = this.#unconfirmed = this.#sending = this.#look = null;
    if (!this.#reason.forced) this.#say();
  }

  /** @param {Scene<B>} scene @param {Played} event */
  #beats(scene, event) {
    return seenFrom(this.#flipped, () => [...this.drawing.beats(scene, event)]);
  }

  /** Starts a beat's motion, and returns its length. @param {Beat<B>["move"]} move @param {number} pace */
  #move(move, pace) {
    const motion = new Motion(this.root, pace);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) seenFrom(this.#flipped, () => move?.(motion));
    return motion.length;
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
        for (const beat of this.#beats(this.#scene(from), event)) {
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
    this.#before = view.board;
    this.#beat = {
      say: say ?? capital(`${name}${event.text ?? event.action}`),
      seat: say ? undefined : event.seat,
    };
    this.#shown = {
      view: { ...view, board, ply: event.ply + 1 },
      played: event.ply < view.ply ? played : [...played, event],
      readOnly: true,
    };
    this.#paint();
    this.host.onBeat?.(this.#shown.view);
    if (say) this.status.textContent = say;
    return this.#move(move, pace);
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
      before: this.#before,
      options: view.options,
      you: view.you,
      names: this.host.names(),
      played,
      legal,
      picked: this.#picked,
      aim: this.#sending ?? this.#unconfirmed ?? aimed,
      hint: this.#hint,
      narrow: this.root.clientWidth <= NARROW_PX,
      look: this.#look,
    };
  }

  #say(words = "", forced = false) {
    this.#reason = { words, forced };
    return this.#reason;
  }

  /** The host's reason for refusing an action here, or "". @param {string} action */
  async #why(action) {
    const view = this.#shown?.view;
    if (!view || view.legal_actions.includes(action)) return "";
    const words = await this.host.whyNot?.(action, view.ply).catch(() => "");
    return words ? capital(words).replace(/\.?$/, ".") : "";
  }

  /** @param {string} action */
  async #refuse(action) {
    this.#unconfirmed = null;
    const reason = this.#say();
    reason.words = (await this.#why(action)) || "The rules do not allow that.";
    if (reason === this.#reason) this.#paint();
  }

  /** @param {Control | null} control @param {boolean} [repeated] */
  #use(control, repeated) {
    const { action, pick, spot, look, attempt } = control?.dataset ?? {};
    const [confirm, frame] = [this.host.confirm?.() ?? "touch", this.#shown];
    if (!frame || (repeated && action !== this.#unconfirmed)) return false;
    const { you, to_act } = frame.view;
    if (this.#run) this.#jump();
    else if (look) this.#look = look;
    else if (pick) {
      this.#picked = pick === this.#picked ? null : pick;
      this.#unconfirmed = null;
      this.#say();
    } else if (action && this.#legal().includes(action)) {
      const asks = spot && (confirm === "always" || (confirm === "touch" && byTouch));
      this.#say();
      if (asks && action !== this.#unconfirmed) this.#unconfirmed = action;
      else this.#send(action);
    } else if (attempt) this.#refuse(attempt);
    else if (spot && !frame.readOnly && you !== null && (to_act ?? you) !== you) this.#say("It is not your turn.");
    else this.#cancel();
    this.#paint(Boolean(look));
    return action === this.#unconfirmed;
  }

  /** Skips the animation, or else takes back one step of a choice. */
  #cancel() {
    if (this.#run) this.#jump();
    else if (this.#unconfirmed) this.#unconfirmed = null;
    else if (this.#picked) this.#picked = null;
    else return false;
    if (!this.#reason.forced) this.#say();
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
  #question({ view, readOnly, caption }, scene) {
    const words = (/** @type {string} */ action) => this.drawing.words(action, scene);
    if (this.#beat) return { ask: this.#beat.say };
    if (view.status === "waiting") return { ask: "Waiting for players" };
    if (view.to_act === null) return { ask: "The game is over", note: this.host.outcome?.() };
    if (this.#sending) return { ask: words(this.#sending), note: "Sending…" };
    if (this.#unconfirmed) {
      return { ask: `${words(this.#unconfirmed)}?`, choices: [{ label: "Confirm", action: this.#unconfirmed }] };
    }
    if (scene.legal.length) return this.drawing.ask(scene);
    const [who, doing] = [scene.names[view.to_act], this.drawing.doing(scene.board)];
    if (caption) return { ask: caption, note: `${who} was ${doing}.` };
    return { ask: `${readOnly ? "" : "Waiting for "}${who} ${doing}` };
  }

  /** @param {boolean} [reveal] Scroll to whatever the drawing has marked `data-asked`. */
  #paint(reveal) {
    const frame = this.#shown;
    if (!frame) return;
    const [scene, reason] = [this.#scene(frame), this.#reason];
    const { ask, note, choices = [] } = this.#question(frame, scene);
    const seat = this.#beat ? this.#beat.seat : frame.view.to_act;
    const hinted = scene.hint && `${this.#hintLabel}: ${this.drawing.words(scene.hint, scene)}`;
    const remark = reason.words || hinted || note;
    const aimed = !this.#sending && !choices.some(({ action }) => action === scene.aim) && scene.aim;
    const refused = reason.words && !reason.forced && !aimed;
    const bar = line(
      { ask, choices, note: aimed ? this.drawing.words(aimed, scene) : remark },
      {
        kind: this.#latest?.caption ? "b-past" : classes(scene.legal.length > 0 && "b-yours", refused && "b-refused"),
        badge: typeof seat === "number" && frame.view.status !== "waiting" && this.drawing.badge(seat),
        canCancel: Boolean(this.#unconfirmed || this.#picked),
      },
    );
    const drawn = seenFrom(this.#flipped, () => this.drawing.draw(scene));
    const fresh = html("div", {}, bar, drawn);
    for (const control of fresh.querySelectorAll("[data-action]")) {
      const action = control.getAttribute("data-action");
      if (action === scene.hint) control.classList.add("b-hinted");
      if (action === scene.aim) control.classList.add("b-aimed");
    }
    this.input.around(() => {
      morph(this.table, fresh);
      if (!reveal || !scene.narrow) return;
      this.root.style.setProperty("--b-bar", `${this.table.firstElementChild?.clientHeight}px`);
      this.table.querySelector("[data-asked]")?.scrollIntoView({ block: "nearest" });
    });
    this.root.dataset.ply = this.#beat ? "" : String(frame.view.ply);
    const said =
      reason.words && !reason.forced
        ? reason.words
        : scene.legal.length || hinted
          ? [ask, hinted || note].filter(Boolean).join(". ")
          : reason.words;
    if (!this.#beat && this.status.textContent !== said) this.status.textContent = said;
  }
}

/**
 * @template B
 * @param {HTMLElement} element @param {Host} host @param {Drawing<B>} drawing
 * @returns {Promise<Board>}
 */
export async function mountDrawing(element, host, drawing) {
  await loadStyles(drawing.game);
  return new Stage(element, host, drawing);
}
