/** Building and updating elements. Strings only ever become text nodes or attribute values. */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {[number, number]} Point */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes A string is the class.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (value || value === 0) element.setAttribute(name, String(value));
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

/**
 * @type {<K extends keyof HTMLElementTagNameMap>(
 *   tag: K, attributes?: Attributes | string, ...children: Child[]
 * ) => HTMLElementTagNameMap[K]}
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes | string, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(kind: string, d: string) => SVGElement} */
export const path = (kind, d) => svg("path", { class: kind, d });

/** @type {(kind: string, r: number, at?: Point) => SVGElement} */
export const circle = (kind, r, [cx, cy] = [0, 0]) => svg("circle", { class: kind, r, cx, cy });

/** @type {(kind: string, corner: Point, width: number, height: number, rx?: number) => SVGElement} */
export const rect = (kind, [x, y], width, height, rx) => svg("rect", { class: kind, x, y, width, height, rx });

/** @type {(kind: string, at: Point, words: string | number) => SVGElement} */
export const text = (kind, [x, y], words) => svg("text", { class: kind, x, y, dy: ".35em" }, String(words));

/** @type {(at: Point, ...children: Child[]) => SVGElement} */
export const place = (at, ...children) => svg("g", { transform: `translate(${at})` }, ...children);

/** @type {(factor: number, ...children: Child[]) => SVGElement} */
export const scaled = (factor, ...children) => svg("g", { transform: `scale(${factor})` }, ...children);

/**
 * A decorative drawing, 24 px square, of whatever lies within `radius` of the origin.
 * @type {(radius: number, ...children: Child[]) => SVGElement}
 */
export const emblem = (radius, ...children) => {
  const viewBox = [-radius, -radius, 2 * radius, 2 * radius].join(" ");
  return svg("svg", { class: "b-emblem", viewBox, width: 24, height: 24, "aria-hidden": true }, ...children);
};

/** @type {(...names: (string | false | null | undefined)[]) => string} */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {(count: number) => number[]} */
export const range = (count) => Array.from({ length: Math.max(count, 0) }, (_, index) => index);

/** @type {(count: number, one: string, several?: string) => string} */
export const many = (count, one, several = `${one}s`) => `${count} ${count === 1 ? one : several}`;

/** @type {(words: string) => string} */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/**
 * An arrow that stops `gap` short of each end.
 * @type {(kind: string, from: Point, to: Point, gap: number) => SVGElement}
 */
export function arrow(kind, from, to, gap) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const tip = Math.hypot(dx, dy) - gap;
  const transform = `translate(${from}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  const d = `M${gap} -4H${tip - 16}v-8l16 12l-16 12v-8H${gap}z`;
  return svg("path", { class: `b-arrow ${kind}`, transform, d });
}

/**
 * The engine's best actions: an arrow or a ring for each, with its label where it ends.
 * @param {{label: string, from?: Point, to: Point}[]} marks Best first. @param {number} size
 */
export function adviceMarks(marks, size = 1) {
  const drawn = marks.map(({ label, from, to }, rank) => {
    const below = marks.slice(0, rank).filter((other) => String(other.to) === String(to)).length;
    const tag = scaled(size, rect("b-tag", [-25, -12], 50, 24, 12), text("", [0, 0], label));
    return {
      way: svg("g", `b-advice b-rank-${rank}`, from ? arrow("", from, to, 16) : circle("", 27 * size, to)),
      tag: svg("g", `b-rank-${rank}`, place([to[0], to[1] + 26 * below], tag)),
    };
  });
  drawn.reverse();
  return [...drawn.map(({ way }) => way), ...drawn.map(({ tag }) => tag)];
}

/** Marks a piece that may be taken, or is about to be. @param {Point} at */
export const cross = (at) => place(at, circle("b-take", 11), path("b-cross", "M-4-4l8 8m0-8l-8 8"));

let facing = 1;

/** Where a point of a board is drawn, which depends on the side that it is seen from. @type {(at: Point) => Point} */
export const oriented = ([x, y]) => [facing * x, facing * y];

/** Runs `draw` with `oriented` turning the board round, or not. @type {<T>(flipped: boolean, draw: () => T) => T} */
export function seenFrom(flipped, draw) {
  facing = flipped ? -1 : 1;
  try {
    return draw();
  } finally {
    facing = 1;
  }
}

/** Whether a seat is on the near side of the board. @type {(seat: number, side: number | null) => boolean} */
export const isNear = (seat, side) => (seat === (side ?? 0)) === facing > 0;

/**
 * Makes the children of `live` like those of `fresh`, keeping what it can so that focus and hover last.
 * @type {(live: Element, fresh: Element) => void}
 */
export function morph(live, fresh) {
  const wanted = [...fresh.childNodes];
  while (live.childNodes.length > wanted.length) live.lastChild?.remove();
  wanted.forEach((next, index) => {
    const old = live.childNodes[index];
    if (!old) live.append(next);
    else if (old.isEqualNode(next)) return;
    else if (old instanceof Element && next instanceof Element && old.tagName === next.tagName) {
      for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of next.attributes) {
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      morph(old, next);
    } else old.replaceWith(next);
  });
}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** Links a style sheet, once. @param {string} path From the client's top folder. */
export function loadSheet(path) {
  const loading =
    sheets.get(path) ??
    new Promise((resolve, reject) => {
      const href = new URL(`../../${path}`, import.meta.url).href;
      const link = document.head.appendChild(html("link", { rel: "stylesheet", href }));
      link.onload = resolve;
      link.onerror = () => {
        link.remove();
        sheets.delete(path);
        reject(new Error(`Could not load ${href}`));
      };
    });
  sheets.set(path, loading);
  return loading;
}

/** Links the boards' shared style sheet and a game's own. @param {string} game */
export const loadStyles = (game) =>
  Promise.all(["common", game].map((folder) => loadSheet(`boards/${folder}/board.css`)));
