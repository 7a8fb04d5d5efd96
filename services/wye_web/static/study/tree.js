/** A tree of variations, and its spelling in an address. */

/** @import { MatchEvent } from "../boards/contract.js" */

export class Node {
  /** The first is the main line. @type {Node[]} */
  children = [];
  /** The action that led here, with its seat and words once the server has told them. @type {MatchEvent | undefined} */
  event;
  /** The match's ply at this position, if it is one of the match's. @type {number | undefined} */
  ply;

  /** @param {Node | null} parent */
  constructor(parent = null, action = "") {
    this.parent = parent;
    this.action = action;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** The nodes from the first action to this one. */
  get path() {
    const nodes = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** Whether chance and not a seat led here. */
  get isChance() {
    return Boolean(this.event) && this.event?.type !== "acted";
  }

  /** @returns {Node} */
  get end() {
    let node = /** @type {Node} */ (this);
    while (node.children[0]) node = node.children[0];
    return node;
  }

  /** The child for an action, which is added if it is new. @param {string} action */
  after(action) {
    const known = this.children.find((child) => child.action === action);
    if (!known) this.children.push(new Node(this, action));
    return known ?? /** @type {Node} */ (this.children.at(-1));
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }

  /** The end of each line, the main line's first. */
  get leaves() {
    const [found, waiting] = [[], [/** @type {Node} */ (this)]];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (!node.children.length) /** @type {Node[]} */ (found).push(node);
      waiting.push(...node.children.toReversed());
    }
    return /** @type {Node[]} */ (found);
  }
}

/**
 * Spells the lines that are not the match's. Each is the number of actions that it shares with the one before,
 * and then its own: `12,a1,b2~13,c3`. The cursor is the number of its line, and its depth.
 * @param {Node} root @param {Node} cursor
 */
export function spell(root, cursor) {
  let before = root.end.path.filter(({ ply }) => ply !== undefined);
  const paths = [
    before,
    ...root.leaves.filter(({ ply, parent }) => parent && ply === undefined).map(({ path }) => path),
  ];
  const lines = paths.slice(1).map((path) => {
    const shared = path.findIndex((node, at) => node !== before[at]);
    before = path;
    return [shared, ...path.slice(shared).map(({ action }) => action)].join(",");
  });
  const line = paths.findIndex((path) => path.includes(cursor));
  return { lines: lines.join("~"), at: `${Math.max(line, 0)}.${cursor.depth}` };
}

/** Adds the lines that `spell` gave, and returns the cursor. @param {Node} root @param {string} lines @param {string} at */
export function grow(root, lines, at) {
  const paths = [root.end.path];
  for (const [shared, ...actions] of lines ? lines.split("~").map((line) => line.split(",")) : []) {
    const fork = paths.at(-1)?.[Number(shared) - 1] ?? root;
    paths.push(actions.reduce((node, action) => node.after(action), fork).path);
  }
  const [line = 0, depth = 0] = at.split(".").map(Number);
  return at ? (paths[line]?.[depth - 1] ?? root) : (paths.at(-1)?.at(-1) ?? root);
}
