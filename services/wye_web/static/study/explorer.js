/** Moving about a tree of variations, with the board following. */

import { html } from "../boards/common/dom.js";
import { sentence } from "../match/moves.js";
import { Topic } from "../net/topic.js";
import { announce, complain } from "../ui/toast.js";
import { listed } from "../ui/words.js";
import { hostAt, positionAt } from "./positions.js";

/** @import { Board, BoardModule } from "../boards/contract.js" */
/** @import { Event } from "../net/types.js" */
/** @import { Place, Position } from "./positions.js" */
/** @import { Node } from "./tree.js" */

export class Explorer {
  stage = html("div", "stage");
  /** Told when the cursor or the tree changes, with whether it was the tree. @type {Topic<boolean>} */
  moved = new Topic();
  /** Told when the board has come to rest on the cursor. @type {Topic<Position>} */
  rested = new Topic();
  /** @type {Board | undefined} */
  board;
  /** @type {string[]} */
  names = [];
  /** @type {WeakMap<Node, Promise<Position>>} */
  #positions = new WeakMap();
  /** @type {{node: Node, position: Position} | undefined} */
  #shown;

  /** @param {Omit<Place, "actions">} origin @param {Node} root @param {number} side @param {AbortSignal} signal */
  constructor(origin, root, side, signal) {
    this.origin = origin;
    this.root = this.cursor = root;
    this.side = side;
    this.signal = signal;
  }

  /** @param {BoardModule} game */
  async mount(game) {
    const board = await game.mount(this.stage, {
      ...hostAt(() => this.placeOf(this.cursor), this.signal),
      send: (action) =>
        this.play(action).catch((error) => {
          complain(error);
          throw error;
        }),
      names: () => this.names,
      outcome: () => {
        const winners = this.#shown?.position.winners.map((seat) => this.names[seat] ?? "") ?? [];
        return winners.length ? `${listed(winners)} won.` : "A draw.";
      },
    });
    this.signal.throwIfAborted();
    this.signal.addEventListener("abort", () => board.destroy());
    this.board = board;
    return board;
  }

  /** @param {Node} node @returns {Place} */
  placeOf({ path }) {
    const fork = path.findLast(({ ply }) => ply !== undefined) ?? this.root;
    return { ...this.origin, ply: fork.ply, actions: path.slice(fork.depth).map(({ action }) => action) };
  }

  /** Fetches a node's position once, and learns the words for the actions that lead to it. @param {Node} node */
  positionOf(node) {
    const position =
      this.#positions.get(node) ??
      positionAt(this.placeOf(node), this.signal).then((found) => {
        const { path } = node;
        for (const [at, each] of path.slice(path.length - found.events.length).entries()) each.event = found.events[at];
        return found;
      });
    this.#positions.set(node, position);
    position.catch(() => this.#positions.delete(node));
    return position;
  }

  /** Plays an action, or a chance outcome, and goes there. @param {string} action */
  async play(action, from = this.cursor) {
    const [node, cursor] = [from.after(action), this.cursor];
    const end = await this.#pastChance(node).catch((error) => {
      if (!node.event) node.remove();
      throw error;
    });
    if (this.cursor === cursor) await this.go(end, true);
    else this.moved.tell(true);
  }

  /** Has chance act again in place of this outcome. @param {Node} node */
  async redo({ parent, action }) {
    if (!parent) return;
    const { chance } = await positionAt(this.placeOf(parent), this.signal);
    await this.play(chance ?? action, parent);
  }

  /** Goes to a node, or to the next at which chance is not to act. @param {Node} wanted */
  async go(wanted, grown = false) {
    let node = wanted;
    while (node.children[0]?.isChance) node = node.children[0];
    this.cursor = node;
    this.moved.tell(grown);
    const position = await this.positionOf(node);
    if (node !== this.cursor || this.signal.aborted) return;
    if (position.chance) return void (await this.play(position.chance));
    const { path } = node;
    const from = this.#shown?.node ?? node;
    const since = path.slice(from.depth);
    // One action is animated, with all that chance adds to it.
    const animate = since[0]?.parent === from && since.slice(1).every(({ isChance }) => isChance);
    const events = path.map(({ event }, ply) => ({ type: "acted", ...event, ply }));
    this.#shown = { node, position };
    for (const { event } of animate ? since : path.slice(-1))
      announce(sentence(/** @type {Event} */ (event), this.names));
    await this.board?.show({ ...position, ply: node.depth, side: this.side }, events, { animate });
    if (node === this.cursor && !this.signal.aborted) this.rested.tell(position);
  }

  back() {
    const earlier = this.cursor.path.findLast(({ isChance }) => !isChance)?.parent;
    return this.go(earlier ?? this.root);
  }

  forward() {
    return this.go(this.cursor.children[0] ?? this.cursor);
  }

  /** Goes to the next or the previous line at the latest fork. @param {1 | -1} by */
  sideways(by) {
    const node = this.cursor.path.findLast(({ parent }) => (parent?.children.length ?? 0) > 1);
    const lines = node?.parent?.children ?? [];
    return this.go((node && lines.at((lines.indexOf(node) + by) % lines.length)) ?? this.cursor);
  }

  /** The node that `prune` would take away with all after it, unless it is the match's. */
  get prunable() {
    // A roll that is the only one goes together with the action before it.
    const node = this.cursor.path.findLast(({ isChance, parent }) => !isChance || (parent?.children.length ?? 0) > 1);
    return node?.ply === undefined ? node : undefined;
  }

  async prune() {
    const node = this.prunable;
    node?.remove();
    if (node?.parent) await this.go(node.parent, true);
  }

  /** @param {Node} node @returns {Promise<Node>} */
  async #pastChance(node) {
    const { chance } = await this.positionOf(node);
    return chance ? this.#pastChance(node.children[0] ?? node.after(chance)) : node;
  }
}
