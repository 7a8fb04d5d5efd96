/** What all boards share: drawing a position with the line that asks, and selecting, confirming and sending. */

import { capital, classes, html, loadStyles, morph, seenFrom } from "./dom.js";
import { standing } from "./history.js";
import { Input } from "./input.js";
import { line } from "./line.js";
import { Playback } from "./playback.js";
import { byTouch } from "./steady.js";

/** @import { Board, Host, MatchEvent, ShowOptions, View } from "../contract.js" */
/** @import { Drawing, Scene } from "./drawing.js" */
/** @import { Control } from "./input.js" */
/** @import { Question } from "./line.js" */
/** @import { Frame } from "./playback.js" */

const NARROW_PX = 640;

/**
 * @template B
 * @implements {Board}
 */
class Stage {
  /** @type {Playback<B>} */ #playback;
  /** @type {string | null} */ #look = null;
  /** @type {string | null} */ #picked = null;
  /** @type {string | null} */ #aim = null;
  /** @type {string | null} */ #hint = null;
  /** @type {string | null} */ #unconfirmed = null;
  /** @type {string | null} */ #sending = null;
  /** @type {Scene<B>["advice"]} */ #advice = [];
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
    this.#playback = new Playback(host, {
      root: this.root,
      pause: drawing.pause,
      beats: (frame, event) => seenFrom(this.#flipped, () => [...drawing.beats(this.#scene(frame), event)]),
      oriented: (draw) => seenFrom(this.#flipped, draw),
      changed: (moved, say) => this.#changed(moved, say),
    });
    const { signal } = this.#destroyed;
    /** @type {import("./input.js").Handlers} */
    const handlers = {
      use: (control, repeated) => this.#use(control, repeated),
      cancel: () => this.#cancel(),
      aim: (action) => {
        if (action === this.#aim || this.#playback.running) return;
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
    const { latest } = this.#playback;
    // A takeback goes on to a later ply, with fewer actions standing.
    const back = !latest || view.ply < latest.view.ply || played.length < latest.played.length;
    if (!animate || back) this.#say();
    return this.#playback.show({ view, played, readOnly, caption }, animate && !back);
  }

  /** @param {string | null} action */
  hint(action, label = "Hint") {
    this.#hint = action;
    this.#hintLabel = label;
    if (this.#playback.running || !this.#shown) return;
    if (action && this.#legal().includes(action)) {
      this.#picked = this.drawing.pickFor(action, this.#shown.view.board);
      this.#unconfirmed = this.#look = null;
      this.#say();
    }
    this.#paint(Boolean(action));
  }

  /** @param {Scene<B>["advice"]} advice */
  advise(advice) {
    this.#advice = advice;
    if (!this.#playback.running) this.#paint();
  }

  /** @param {string} action */
  async explainForced(action) {
    if (!this.#shown) return;
    const scene = this.#scene(this.#shown);
    const [words, other] = [this.drawing.words(action, scene), this.drawing.insteadOf?.(action, scene)];
    const rule = (other && (await this.#why(other))) || "The rules leave no other choice.";
    this.#say(`Played for you: ${words}. ${rule}`, true);
    this.status.textContent = this.#reason.words;
    this.#paint();
  }

  flip() {
    this.#flipped = !this.#flipped;
    this.#playback.jump();
  }

  /** @param {boolean} byKey */
  focus(byKey) {
    this.input.focus(byKey);
  }

  destroy() {
    this.#destroyed.abort();
    this.#playback.latest = null;
    this.#playback.jump();
    this.root.remove();
  }

  get #shown() {
    return this.#playback.shown;
  }

  /** @param {boolean} moved Whether it is another position. @param {string} [say] */
  #changed(moved, say) {
    if (moved) this.#forget();
    if (!this.#legal().length) this.#picked = this.#unconfirmed = null;
    this.#paint(moved && !this.#playback.running);
    if (say) this.status.textContent = say;
  }

  #forget() {
    this.#picked = this.#aim = this.#hint = this.#unconfirmed = this.#sending = this.#look = null;
    this.#advice = [];
    if (!this.#reason.forced) this.#say();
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
      before: this.#playback.before,
      options: view.options,
      rules: view.rules,
      you: view.you,
      side: view.side ?? view.you,
      names: this.host.names(),
      played,
      legal,
      picked: this.#picked,
      aim: this.#sending ?? this.#unconfirmed ?? aimed,
      hint: this.#hint,
      advice: this.#advice.filter(({ action }) => legal.includes(action)),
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
    if (this.#playback.running) this.#playback.jump();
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
    if (this.#playback.running) this.#playback.jump();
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
    this.#playback.skipPause();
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
    const { beat } = this.#playback;
    if (beat) return { ask: beat.say };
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
    const [scene, reason, { beat }] = [this.#scene(frame), this.#reason, this.#playback];
    const { ask, note, choices = [] } = this.#question(frame, scene);
    const seat = beat ? beat.seat : frame.view.to_act;
    const hinted = scene.hint && `${this.#hintLabel}: ${this.drawing.words(scene.hint, scene)}`;
    const remark = reason.words || hinted || note;
    const aimed = !this.#sending && !choices.some(({ action }) => action === scene.aim) && scene.aim;
    const refused = reason.words && !reason.forced && !aimed;
    const bar = line(
      { ask, choices, note: aimed ? this.drawing.words(aimed, scene) : remark },
      {
        kind: this.#playback.latest?.caption
          ? "b-past"
          : classes(scene.legal.length > 0 && "b-yours", refused && "b-refused", seat === null && "b-over"),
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
    for (const { action, label } of scene.advice.toReversed()) {
      const way = `button[data-action="${action}"], button[data-pick="${this.drawing.pickFor(action, scene.board)}"]`;
      for (const control of fresh.querySelectorAll(way)) control.setAttribute("data-advice", label);
    }
    this.input.around(() => {
      morph(this.table, fresh);
      if (!reveal || !scene.narrow) return;
      this.root.style.setProperty("--b-bar", `${this.table.firstElementChild?.clientHeight}px`);
      this.table.querySelector("[data-asked]")?.scrollIntoView({ block: "nearest" });
    });
    this.root.dataset.ply = beat ? "" : String(frame.view.ply);
    const said =
      reason.words && !reason.forced
        ? reason.words
        : scene.legal.length || hinted
          ? [ask, hinted || note].filter(Boolean).join(". ")
          : reason.words;
    if (!beat && this.status.textContent !== said) this.status.textContent = said;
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
