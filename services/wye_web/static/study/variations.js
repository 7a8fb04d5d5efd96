/** The tree of variations as a list that can be clicked. */

import { classes, html } from "../boards/common/dom.js";
import { sentence } from "../match/moves.js";

/** @import { BoardModule } from "../boards/contract.js" */
/** @import { Event } from "../net/types.js" */
/** @import { Node } from "./tree.js" */

export class Variations {
  element = html("div", { class: "moves variations", role: "group", "aria-label": "Moves and variations" });
  /** @type {Map<Node, HTMLElement>} */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {BoardModule} game @param {string[]} names @param {(node: Node) => void} choose */
  constructor(game, names, choose) {
    this.game = game;
    this.names = names;
    this.choose = choose;
  }

  /** @param {Node} root */
  draw(root) {
    const focused = this.element.contains(document.activeElement);
    this.#buttons.clear();
    this.element.replaceChildren(...(root.children[0] ? this.#line(root.children[0]) : []));
    if (focused) this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** Marks a node, which is also the list's one tab stop. @param {Node} node */
  point(node) {
    const focused = this.element.contains(document.activeElement);
    this.#current?.removeAttribute("aria-current");
    this.#current?.setAttribute("tabindex", "-1");
    const marked = this.#buttons.get(node);
    this.#current = marked ?? this.#buttons.values().next().value;
    if (!this.#current) return;
    this.#current.tabIndex = 0;
    marked?.setAttribute("aria-current", "step");
    if (focused) this.#current.focus({ preventScroll: true });
    this.element.scrollTop = this.#current.offsetTop - this.element.clientHeight / 2;
  }

  /** A line's moves, each followed by the lines that could have been played in its place. @param {Node} first @returns {HTMLElement[]} */
  #line(first) {
    const parts = [];
    for (let node = /** @type {Node | undefined} */ (first); node; node = node.children[0]) {
      const others = node.parent?.children[0] === node ? node.parent.children.slice(1) : [];
      parts.push(
        this.#move(node, node === first),
        ...others.map((other) => html("div", "variation", this.#line(other))),
      );
    }
    return parts;
  }

  /** @param {Node} node @param {boolean} opens Whether it begins its line. */
  #move(node, opens) {
    const { event, action, parent } = node;
    const seat = event?.seat;
    const words = event && sentence(/** @type {Event} */ (event), this.names);
    const move = html(
      "button",
      { type: "button", tabindex: -1, class: classes(node.ply !== undefined && "played"), title: words },
      seat !== undefined && (opens || seat !== parent?.event?.seat) && this.game.seatLook(seat).badge(),
      action,
      html("span", "unseen", ` (${words})`),
    );
    move.addEventListener("click", () => this.choose(node));
    this.#buttons.set(node, move);
    return move;
  }
}
