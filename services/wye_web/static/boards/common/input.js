/**
 * Mouse, touch and keyboard. A control has `data-action` (it plays that action) or `data-pick` (it selects
 * something), or else `data-attempt` (the action that it would mean, which the rules refuse). A control drawn on
 * the board is a spot, named by `data-spot`.
 */

import { byTouch, shield, steadily } from "./steady.js";

/** @import { Attributes } from "./dom.js" */

const USABLE = "[data-action], [data-pick]";
const CONTROL = `[data-spot], ${USABLE}, [data-attempt], [data-look], [data-cancel]`;
/** How far, in pixels, a tap may miss a spot of a drawing that has `data-snap`. */
const REACH = 22;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {HTMLElement | SVGElement} Control */
/** @typedef {{action?: string, pick?: string, pressed?: boolean, attempt?: string}} Use */

/** @type {(name: string, label: string, use: Use) => Attributes} */
export const spot = (name, label, { action, pick, pressed, attempt }) => ({
  class: "b-spot",
  role: "button",
  tabindex: 0,
  "aria-label": label,
  "aria-disabled": !action && !pick,
  "aria-pressed": pick && String(Boolean(pressed)),
  "data-spot": name,
  "data-action": action,
  "data-pick": pick,
  "data-attempt": attempt,
});

/** @type {(within: Element, selector: string) => Control[]} */
const all = (within, selector) => /** @type {Control[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(target: EventTarget | null) => Control | null} */
const controlAt = (target) => (target instanceof Element ? target.closest(CONTROL) : null);

/** @type {(control: Control | null) => string | undefined} */
const keyOf = (control) => control?.dataset.spot ?? control?.dataset.pick ?? control?.dataset.action;

/**
 * The control of lowest cost, given its offset from a point. An infinite cost rules it out.
 * @type {(controls: Control[], x: number, y: number, cost: (dx: number, dy: number) => number) => Control | null}
 */
function cheapest(controls, x, y, cost) {
  let [best, least] = [/** @type {Control | null} */ (null), Infinity];
  for (const control of controls) {
    const box = control.getBoundingClientRect();
    const price = cost(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    if (price < least) [best, least] = [control, price];
  }
  return best;
}

/** @type {(from: Control, direction: [number, number]) => Control | null} */
function neighbour(from, [right, down]) {
  const box = from.getBoundingClientRect();
  const spots = all(from.closest("svg") ?? from, "[data-spot]");
  return cheapest(spots, box.x + box.width / 2, box.y + box.height / 2, (dx, dy) => {
    const [ahead, aside] = [dx * right + dy * down, dx * down + dy * right];
    // On a triangular grid the weight must not skip a column, and the nudge makes Left undo Right.
    return ahead > 2 ? ahead + 1.5 * Math.abs(aside + 0.5) : Infinity;
  });
}

/**
 * @typedef {object} Handlers
 * @property {(control: Control | null, repeated?: boolean) => boolean} use Null is a click on nothing, and `repeated`
 *   the second half of a double click. Says whether the same control now waits for a second tap.
 * @property {(action: string | null) => void} aim
 * @property {() => boolean} cancel Says whether there was anything to cancel.
 */

export class Input {
  /** The spot that is a grid's one tab stop. @type {string | undefined} */
  #cursor;
  /** The spot on which the mouse went down, if that selected it. @type {string | undefined} */
  #grabbed;
  /** Whether the focus is to stay on the board as a whole, where the arrow keys are the page's. */
  #parked = false;

  /** @param {HTMLElement} root @param {Handlers} on @param {AbortSignal} signal */
  constructor(root, on, signal) {
    this.root = root;
    this.on = on;
    root.addEventListener("mousedown", (event) => this.#press(event));
    root.addEventListener("mouseup", (event) => this.#release(event));
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") on.aim(controlAt(event.target)?.dataset.action ?? null);
    });
    root.addEventListener("pointerleave", () => on.aim(null));
    root.addEventListener("focusin", (event) => {
      const control = controlAt(event.target);
      this.#cursor = control?.dataset.spot ?? this.#cursor;
      this.#parked &&= !control;
      // Focus may move during a redraw, which must end before the next begins.
      queueMicrotask(() => on.aim(control?.dataset.action ?? null));
    });
    // What was selected by mouse has no focus, so Escape counts anywhere.
    const cancel = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape" && !document.querySelector("dialog[open]") && on.cancel()) event.preventDefault();
    };
    addEventListener("keydown", cancel, { signal });
  }

  /** @param {boolean} byKey Go on to the hinted control, or the first. */
  focus(byKey) {
    this.#parked = !byKey;
    const [control] = ["[data-action].b-hinted", "[data-spot][tabindex='0']", USABLE].flatMap((kind) =>
      all(this.root, kind),
    );
    ((byKey && control) || this.root).focus({ preventScroll: true });
  }

  /** Redraws, and keeps the keyboard's place. @param {() => void} redraw */
  around(redraw) {
    const focused = document.activeElement;
    const control = this.root.contains(focused) ? controlAt(focused) : null;
    const key = keyOf(control);
    steadily(byTouch ? [this.root] : [], redraw);
    const grid = all(this.root, "[data-grid] [data-spot]");
    const stop =
      grid.find((each) => each.dataset.spot === this.#cursor) ?? grid.find((each) => each.matches(USABLE)) ?? grid[0];
    for (const each of grid) each.tabIndex = each === stop ? 0 : -1;
    if (!control && (focused !== this.root || this.#parked)) return;
    if (key && key === keyOf(controlAt(document.activeElement))) return;
    const same = key && all(this.root, CONTROL).find((each) => keyOf(each) === key);
    (same || stop || all(this.root, USABLE)[0] || this.root).focus({ preventScroll: true });
  }

  /** @param {MouseEvent} event */
  #press(event) {
    // A click leaves the focus alone, so that the arrow keys still step through the moves.
    event.preventDefault();
    const control = controlAt(event.target);
    const grabs = !byTouch && !event.button && event.detail < 2 && control?.matches("[data-spot][aria-pressed=false]");
    this.#grabbed = grabs ? control?.dataset.spot : undefined;
    if (grabs) this.on.use(control);
  }

  /** Ends a drag. @param {MouseEvent} event */
  #release(event) {
    const control = controlAt(event.target);
    if (this.#grabbed && control?.matches("[data-spot]:is([data-action], [data-attempt])")) this.on.use(control);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const grabbed = this.#grabbed;
    this.#grabbed = undefined;
    if (grabbed || !(event.target instanceof Element)) return;
    const loose = event.target.closest("[data-snap]");
    const near = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      Math.hypot(dx, dy) <= REACH ? Math.hypot(dx, dy) : Infinity;
    const control =
      controlAt(event.target) ?? (loose && cheapest(all(loose, USABLE), event.clientX, event.clientY, near));
    // A tap on a held button falls through to here, and must not count as a tap on nothing.
    if (!control && this.root.matches("[data-held]")) return;
    const byKey = this.root.contains(document.activeElement) && !event.detail;
    const picks = control?.dataset.pick;
    if (!this.on.use(control, !byTouch && event.detail > 1)) shield(event);
    if (byKey && picks) all(this.root, ".b-choices button")[0]?.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const control = controlAt(event.target);
    const direction = ARROWS[event.key];
    const presses = event.key === "Enter" || event.key === " ";
    this.#grabbed = undefined;
    if (presses && event.repeat) {
      event.preventDefault();
    } else if (control?.dataset.spot && (presses || direction)) {
      event.preventDefault();
      if (direction) neighbour(control, direction)?.focus();
      else this.on.use(control);
    }
  }
}
