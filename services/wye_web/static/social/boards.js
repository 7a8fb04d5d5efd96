/** Running matches as small boards. Each is a game's real board, with all but its drawing hidden. */

import { html, loadSheet } from "../boards/common/dom.js";
import { boardOf, gameNamed } from "../net/games.js";
import { named } from "../ui/controls.js";
import { seatName, termsLine } from "../ui/words.js";

/** @import { View } from "../net/types.js" */

const MOST_BOARDS = 4;

class SmallBoard {
  /** @param {View} view */
  constructor(view) {
    const [stage, names] = [html("div", { class: "small-board", inert: true }), view.seats.map(seatName)];
    const about = html("small", {}, `${gameNamed(view.game).title} · ${termsLine(view)}`);
    this.element = html("a", { href: `#/match/${view.id}` }, stage, html("b", {}, named(names.join(", "))), about);
    const host = { send: async () => {}, names: () => names, pace: () => 0 };
    this.board = boardOf(view.game).then((game) => game.mount(stage, host));
  }

  /** @param {View} view */
  async show(view) {
    await (await this.board).show(view, [], { animate: false, readOnly: true });
  }

  async remove() {
    this.element.remove();
    (await this.board).destroy();
  }
}

/** Gives a function that shows these matches in `element`. @param {HTMLElement} element @param {AbortSignal} signal */
export async function smallBoards(element, signal) {
  await loadSheet("styles/social.css");
  /** @type {Map<string, SmallBoard>} */
  const boards = new Map();
  /** A board keeps its place for as long as its match is listed. @param {View[]} views */
  const show = (views) => {
    const work = [];
    for (const [id, board] of boards) {
      if (!views.some((view) => view.id === id) && boards.delete(id)) work.push(board.remove());
    }
    for (const view of signal.aborted ? [] : views) {
      if (!boards.has(view.id) && boards.size < MOST_BOARDS) {
        const board = new SmallBoard(view);
        boards.set(view.id, board);
        element.append(board.element);
      }
      work.push(boards.get(view.id)?.show(view));
    }
    return Promise.all(work);
  };
  signal.addEventListener("abort", () => show([]));
  return show;
}
