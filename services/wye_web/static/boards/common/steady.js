/** Keeps a tap from landing on something that the player has not had time to see. */

/** Longer than the gap in a double tap. */
export const DOUBLE_TAP_MS = 550;
const FINGER_PX = 44;

/** Whether the player last used a finger or a pen. */
export let byTouch = matchMedia("(pointer: coarse)").matches;
addEventListener("pointerdown", ({ pointerType }) => (byTouch = pointerType !== "mouse"), true);
addEventListener("keydown", () => (byTouch = false), true);

/** @type {WeakMap<Element, number>} */
const holds = new WeakMap();

/** Has an element's controls ignore the pointer for a moment. The keyboard still works. @param {Element} element */
export function hold(element, ms = 400) {
  clearTimeout(holds.get(element));
  element.toggleAttribute("data-held", true);
  const release = () => element.removeAttribute("data-held");
  holds.set(element, setTimeout(release, ms));
}

/** @param {Element} element */
const layout = (element) =>
  [...element.querySelectorAll("a, button, [data-snap] [data-spot]")].map((control) => {
    const { x, y } = control.getBoundingClientRect();
    const { action, pick } = /** @type {HTMLElement} */ (control).dataset;
    return `${action ?? pick ?? control.textContent} ${Math.round(x)} ${Math.round(y)}`;
  });

/**
 * Runs `change`, and holds each element in which a control has appeared or moved.
 * @param {Element[]} elements @param {() => void} change @param {number} [ms]
 */
export function steadily(elements, change, ms) {
  const before = new Set(elements.flatMap(layout));
  change();
  for (const element of elements) if (layout(element).some((place) => !before.has(place))) hold(element, ms);
}

/** Covers the place of a tap, so that the second half of a double tap reaches nothing. @param {MouseEvent} tap */
export function shield({ clientX, clientY, detail }) {
  if (!byTouch || !detail) return;
  const cover = document.body.appendChild(document.createElement("div"));
  cover.className = "b-shield";
  cover.style.cssText = `position: fixed; z-index: 9; left: ${clientX}px; top: ${clientY}px; translate: -50% -50%;
    width: ${FINGER_PX}px; height: ${FINGER_PX}px; touch-action: manipulation; -webkit-tap-highlight-color: #0000`;
  // A phone moves a tap to the nearest thing that listens for one.
  cover.onmousedown = (event) => event.preventDefault();
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}
