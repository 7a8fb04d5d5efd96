/** Brings the position on screen up to the latest view, one animated action after another. */

import { capital } from "./dom.js";
import { Motion } from "./motion.js";

/** @import { Host, View } from "../contract.js" */
/** @import { Beat } from "./drawing.js" */
/** @import { Played } from "./history.js" */

/** @typedef {{view: View, played: Played[], readOnly: boolean, caption?: string}} Frame */

/**
 * What is played on.
 * @template B
 * @typedef {object} Screen
 * @property {HTMLElement} root
 * @property {number} pause Milliseconds that another player's action stays before the next one plays.
 * @property {(frame: Frame, event: Played) => Beat<B>[]} beats
 * @property {(draw: () => void) => void} oriented Runs `draw` for the side from which the board is seen.
 * @property {(moved: boolean, say?: string) => void} changed Called whenever `shown` is to be drawn again.
 */

/** With more actions than this waiting, playing them would only keep the player from the board. */
const LONGEST_REPLAY = 40;
/** Up to this many waiting actions play at full length. */
const UNHURRIED = 8;

/** @template B */
export class Playback {
  /** What is on screen. @type {Frame | null} */
  shown = null;
  /** The last frame given. @type {Frame | null} */
  latest = null;
  /** The caption of the step being played. @type {{say: string, seat?: number} | null} */
  beat = null;
  /** The board that the latest motion started from. @type {B | null} */
  before = null;
  /** The playing under way. A jump abandons it. @type {{done?: Promise<void>, wake?: () => void} | null} */
  #run = null;
  #notBefore = 0;

  /** @param {Host} host @param {Screen<B>} screen */
  constructor(host, screen) {
    this.host = host;
    this.screen = screen;
  }

  get running() {
    return this.#run !== null;
  }

  /** Resolves once the frame is on screen, or has been dropped. @param {Frame} frame @param {boolean} animate */
  async show(frame, animate) {
    this.latest = frame;
    if (!animate) return this.jump();
    const [waiting, hurried] = [this.#waiting(), this.host.hurried?.()];
    if (!hurried && !waiting.length && this.#run && frame.view.ply === this.shown?.view.ply) return this.#run.done;
    const still = document.hidden || this.host.pace?.() === 0;
    if (!waiting.length || still || hurried) {
      const last = waiting.at(-1);
      if (last) this.host.onPlay?.(last);
      return still ? this.jump() : this.#catchUp(waiting);
    }
    if (!this.#run) {
      this.#run = {};
      this.#run.done = this.#play(this.#run);
    }
    return this.#run?.done;
  }

  /** Shows the latest frame at once. @param {B | null} before */
  jump(before = null) {
    // On an analysis board, two variations reach one ply.
    const forked = this.shown?.played.some(({ action }, at) => action !== (this.latest?.played[at]?.action ?? action));
    const moved = this.running || this.shown?.view.ply !== this.latest?.view.ply || Boolean(forked);
    if (moved) {
      this.before = before;
      for (const animation of this.screen.root.getAnimations({ subtree: true })) animation.cancel();
    }
    this.#run?.wake?.();
    this.#run = this.beat = null;
    this.shown = this.latest;
    this.screen.changed(moved);
  }

  /** Drops the pause after the last action, since the player has already answered it. */
  skipPause() {
    this.#notBefore = 0;
  }

  /** The actions between the screen and the latest view, or none if they cannot all be played. */
  #waiting() {
    if (!this.shown || !this.latest) return [];
    const from = this.shown.view.ply;
    const waiting = this.latest.played.filter((event) => event.ply >= from);
    return waiting.length === this.latest.view.ply - from && waiting.length <= LONGEST_REPLAY ? waiting : [];
  }

  /** Jumps, so that the board takes input, while the last action's pieces still move. @param {Played[]} waiting */
  #catchUp(waiting) {
    const { shown } = this;
    // In the middle of an animation the board may be half-way through an action.
    if (this.#run || !shown || !waiting.length) return this.jump();
    let [board, beats] = [shown.view.board, /** @type {Beat<B>[]} */ ([])];
    try {
      for (const event of waiting) {
        board = beats.at(-1)?.board ?? board;
        beats = this.screen.beats({ ...shown, view: { ...shown.view, board } }, event);
      }
    } finally {
      this.jump(board);
    }
    this.#move(beats[0]?.move, this.host.pace?.() ?? 1);
  }

  /** Starts a beat's motion, and returns its length. @param {Beat<B>["move"]} move @param {number} pace */
  #move(move, pace) {
    const motion = new Motion(this.screen.root, pace);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.screen.oriented(() => move?.(motion));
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
        const [event, from] = [/** @type {Played} */ (waiting[0]), /** @type {Frame} */ (this.shown)];
        const pace = (this.host.pace?.() ?? 1) * Math.max(0.3, Math.min(1, UNHURRIED / waiting.length));
        let first = true;
        for (const beat of this.screen.beats(from, event)) {
          if (!(await wait(this.#notBefore - performance.now()))) return;
          if (first) this.host.onPlay?.(event);
          first = false;
          const length = this.#perform(beat, event, pace);
          const brisk = beat.dull || (!beat.say && event.seat === from.view.you);
          this.#notBefore = performance.now() + length + (brisk ? 0 : this.screen.pause * pace);
          if (!(await wait(Math.max(length, (beat.hold ?? 0) * pace)))) return;
        }
        if (first) break;
      }
    } finally {
      // The server's view has the last word, whatever the animation made of the events.
      if (this.#run === run) this.jump();
    }
  }

  /** Starts a beat, and returns its length. @param {Beat<B>} beat @param {Played} event @param {number} pace */
  #perform({ board, move, say }, event, pace) {
    const { view, played } = /** @type {Frame} */ (this.shown);
    const name = event.seat === undefined ? "" : `${this.host.names()[event.seat]} `;
    this.before = view.board;
    this.beat = {
      say: say ?? capital(`${name}${event.text ?? event.action}`),
      seat: say ? undefined : event.seat,
    };
    this.shown = {
      view: { ...view, board, ply: event.ply + 1 },
      played: event.ply < view.ply ? played : [...played, event],
      readOnly: true,
    };
    this.screen.changed(true, say);
    this.host.onBeat?.(this.shown.view);
    return this.#move(move, pace);
  }
}
