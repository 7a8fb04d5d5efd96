/**
 * Mouse, touch and keyboard. A control has `data-action` (it plays that action) or `data-pick` (it selects
 * something). A control drawn on the board is a spot, named by `data-spot`, and may at times be neither.
 */

/** @import { Attributes } from "./dom.js" */

const USABLE = "[data-action], [data-pick]";
const CONTROL = `[data-spot], ${USABLE}, [data-cancel]`;
/** How far, in pixels, a tap may miss a spot of a drawing that has `data-snap`. */
const REACH = 22;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {HTMLElement | SVGElement} Control */
/** @typedef {{action?: string, pick?: string, pressed?: boolean}} Use */

/** @type {(name: string, label: string, use: Use) => Attributes} */
export const spot = (name, label, { action, pick, pressed }) => ({
  class: "b-spot",
  role: "button",
  tabindex: 0,
  "aria-label": label,
  "aria-disabled": !action && !pick,
  "aria-pressed": pick && String(Boolean(pressed)),
  "data-spot": name,
  "data-action": action,
  "data-pick": pick,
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
 * @property {(control: Control | null, byTouch: boolean) => void} use Null is a click on nothing.
 * @property {(action: string | null) => void} aim
 * @property {() => boolean} cancel Says whether there was anything to cancel.
 */

export class Input {
  /** The spot that is a grid's one tab stop. @type {string | undefined} */
  #cursor;
  #byTouch = false;
  /** The spot on which the mouse went down, if that selected it. @type {string | undefined} */
  #grabbed;

  /** @param {HTMLElement} root @param {Handlers} on */
  constructor(root, on) {
    this.root = root;
    this.on = on;
    root.addEventListener("pointerdown", (event) => this.#press(event));
    root.addEventListener("pointerup", (event) => this.#release(event));
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", (event) => this.#key(event));
    // A click leaves the focus alone, so that the arrow keys still step through the moves.
    root.addEventListener("mousedown", (event) => event.preventDefault());
    root.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") on.aim(controlAt(event.target)?.dataset.action ?? null);
    });
    root.addEventListener("pointerleave", () => on.aim(null));
    root.addEventListener("focusin", (event) => {
      const control = controlAt(event.target);
      this.#cursor = control?.dataset.spot ?? this.#cursor;
      // Focus may move during a redraw, which must end before the next begins.
      queueMicrotask(() => on.aim(control?.dataset.action ?? null));
    });
  }

  /** Redraws, and keeps the keyboard's place. @param {() => void} redraw */
  around(redraw) {
    const focused = document.activeElement;
    const control = this.root.contains(focused) ? controlAt(focused) : null;
    const key = keyOf(control);
    redraw();
    const grid = all(this.root, "[data-grid] [data-spot]");
    const stop =
      grid.find((each) => each.dataset.spot === this.#cursor) ?? grid.find((each) => each.matches(USABLE)) ?? grid[0];
    for (const each of grid) each.tabIndex = each === stop ? 0 : -1;
    if (!control && focused !== this.root) return;
    if (key && key === keyOf(controlAt(document.activeElement))) return;
    const same = key && all(this.root, CONTROL).find((each) => keyOf(each) === key);
    (same || stop || all(this.root, USABLE)[0] || this.root).focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const control = controlAt(event.target);
    this.#byTouch = event.pointerType !== "mouse";
    const grabs = !this.#byTouch && !event.button && control?.matches("[data-spot][aria-pressed=false]");
    this.#grabbed = grabs ? control?.dataset.spot : undefined;
    if (grabs) this.on.use(control, false);
  }

  /** Ends a drag. @param {PointerEvent} event */
  #release(event) {
    const control = controlAt(event.target);
    if (this.#grabbed && control?.matches("[data-spot][data-action]")) this.on.use(control, false);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const grabbed = this.#grabbed;
    this.#grabbed = undefined;
    // The second half of a double click would land on whichever button took the first one's place.
    const repeated = event.detail > 1 && !this.#byTouch;
    if (grabbed || !(event.target instanceof Element)) return;
    const loose = event.target.closest("[data-snap]");
    const near = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      Math.hypot(dx, dy) <= REACH ? Math.hypot(dx, dy) : Infinity;
    const control =
      controlAt(event.target) ?? (loose && cheapest(all(loose, USABLE), event.clientX, event.clientY, near));
    if (repeated && !control?.dataset.spot) return;
    const byKey = this.root.contains(document.activeElement) && !event.detail;
    this.on.use(control, this.#byTouch);
    if (byKey && control?.dataset.pick) all(this.root, ".b-choices button")[0]?.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const control = controlAt(event.target);
    const direction = ARROWS[event.key];
    const presses = event.key === "Enter" || event.key === " ";
    this.#byTouch = false;
    this.#grabbed = undefined;
    if (event.key === "Escape") {
      if (this.on.cancel()) event.preventDefault();
    } else if (presses && event.repeat) {
      event.preventDefault();
    } else if (control?.dataset.spot && (presses || direction)) {
      event.preventDefault();
      if (direction) neighbour(control, direction)?.focus();
      else this.on.use(control, false);
    }
  }
}
