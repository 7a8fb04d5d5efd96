/** @import { Point } from "./dom.js" */

/** The animations of one beat. Each runs towards what is already drawn, so cutting it short is safe. */
export class Motion {
  /** Milliseconds until the last animation ends. */
  length = 0;

  /** @param {HTMLElement} root @param {number} pace */
  constructor(root, pace) {
    this.root = root;
    this.pace = pace;
  }

  /** @param {string} piece A `data-piece` value. */
  find(piece) {
    return this.root.querySelector(`[data-piece="${CSS.escape(piece)}"]`);
  }

  /** @param {string} piece @param {Keyframe[]} frames @param {number} ms */
  play(piece, frames, ms, after = 0) {
    const [duration, delay] = [ms * this.pace, after * this.pace];
    const timing = { duration, delay, easing: "ease-in-out", fill: /** @type {const} */ ("backwards") };
    if (this.find(piece)?.animate(frames, timing)) this.length = Math.max(this.length, duration + delay);
  }

  /**
   * Brings a piece to its place along a route, swelling to `lift` on the way.
   * @param {string} piece @param {Point[]} route Ends where the piece is drawn. @param {number} ms
   */
  travel(piece, route, ms, lift = 1) {
    const [endX, endY] = route.at(-1) ?? [0, 0];
    const frames = route.map(([x, y]) => ({ translate: `${x - endX}px ${y - endY}px` }));
    this.play(piece, frames, ms);
    this.play(piece, [{ scale: 1 }, { scale: lift }, { scale: 1 }], ms);
  }

  /** Brings a piece from another, which may be in a different drawing. @param {string} piece @param {string} source */
  fly(piece, source) {
    const element = this.find(piece);
    const [from, to] = [this.find(source)?.getBoundingClientRect(), element?.getBoundingClientRect()];
    if (!from || !to) return;
    const zoom = (element instanceof SVGGElement && element.getScreenCTM()?.a) || 1;
    const x = (from.x + from.width / 2 - to.x - to.width / 2) / zoom;
    const y = (from.y + from.height / 2 - to.y - to.height / 2) / zoom;
    this.travel(
      piece,
      [
        [x, y],
        [0, 0],
      ],
      620,
      1.5,
    );
  }

  /** @param {string} piece */
  appear(piece, after = 0) {
    this.play(piece, [{ offset: 0, scale: 1.7, opacity: 0 }], 240, after);
  }

  /** For a piece that has left the position, drawn with the class `b-gone`. @param {string} piece */
  vanish(piece, after = 0) {
    const frames = [{ opacity: 1 }, { opacity: 1, scale: 1.25 }, { opacity: 0, scale: 0.3 }];
    this.play(piece, frames, 380, after);
  }

  /** @param {string} piece */
  pulse(piece, after = 0) {
    this.play(piece, [{ scale: 1 }, { scale: 1.4 }, { scale: 1 }], 380, after);
  }
}
