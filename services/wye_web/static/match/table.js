/** The board with its players and its moves, and stepping through them. A match and its review both have one. */

import { html } from "../boards/common/dom.js";
import { get } from "../net/api.js";
import { boardOf, gameNamed, rulesOf } from "../net/games.js";
import { Topic } from "../net/topic.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { announce, complain } from "../ui/toast.js";
import { outcome, termsLine } from "../ui/words.js";
import { MoveList, sentence } from "./moves.js";
import { namesOf, Seats } from "./seats.js";

/** @import { Board, BoardModule, Host } from "../boards/contract.js" */
/** @import { Event, View } from "../net/types.js" */

export class Table {
  /** Told when the board has come to rest on `shown`. */
  rested = new Topic();
  /** The ply that the player has stepped to, or null for the latest. @type {number | null} */
  cursor = null;
  /** @type {Board | undefined} */
  #board;
  /** @type {Map<number, Promise<View>>} */
  #past = new Map();
  #locked = false;
  #showings = 0;
  /** Whose action the board is showing, or waiting for. @type {number | null} */
  #acting = null;

  /** @param {BoardModule} game @param {View} view @param {Event[]} events @param {AbortSignal} signal */
  constructor(game, view, events, signal) {
    this.game = game;
    this.view = this.shown = view;
    this.events = events;
    this.signal = signal;
    this.seats = new Seats(game);
    this.moves = new MoveList(game, (ply) => this.go(ply));
    this.stage = html("div", "stage");
    this.steps = html(
      "div",
      { class: "steps", role: "group", "aria-label": "Step through the moves" },
      button("", () => void this.go(0), { kind: "quiet", icon: "first", name: "First position" }),
      button("", () => this.step(-1), { kind: "quiet", icon: "back", name: "Previous move" }),
      button("", () => this.step(1), { kind: "quiet", icon: "next", name: "Next move" }),
      button("", () => void this.go(null), { kind: "quiet", icon: "last", name: "Latest position" }),
    );
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  /** @param {View} view @param {Event[]} events @param {AbortSignal} signal @param {Host["send"]} send */
  static async lay(view, events, signal, send) {
    const table = new Table(await boardOf(view.game), view, events, signal);
    const board = await table.game.mount(table.stage, {
      send,
      names: () => table.names,
      outcome: () => outcome(table.view, table.names),
      confirm: () => settings.confirm,
      pace: () => settings.pace,
      onPlay: (event) => table.#played(/** @type {Event} */ (event)),
    });
    signal.throwIfAborted();
    signal.addEventListener("abort", () => board.destroy());
    table.#board = board;
    return table;
  }

  get names() {
    return namesOf(this.view, this.game);
  }

  /** The title, with the way to the rules under this match's options. @param {string} [prefix] */
  heading(prefix = "") {
    const { title, name } = gameNamed(this.view.game);
    const rules = async () => {
      const sheet = await (await rulesOf(name)).rules(this.view.options);
      if (!this.signal.aborted) openDialog(`How to play ${title}`, sheet, "reading");
    };
    const about = html("div", {}, html("h1", {}, prefix + title), html("small", {}, termsLine(this.view)));
    return html("div", "heading", about, button("Rules", rules, { kind: "quiet", icon: "book" }));
  }

  /** @param {View} view @param {Event[]} events @param {boolean} locked Take no input. */
  update(view, events, locked) {
    if (events[this.view.version - 1]?.hash !== this.view.head) {
      this.#past.clear();
      this.cursor = null;
    }
    [this.view, this.events, this.#locked] = [view, events, locked];
    this.seats.draw(view, this.shown, this.#acting);
    if (this.cursor === null) return this.#show(true);
    this.moves.list(events, this.names);
  }

  /** The plies at which somebody was to act, and the last. Chance never waits, so nor does stepping. */
  get #stops() {
    return [...this.events.filter(({ type }) => type === "acted").map(({ ply = 0 }) => ply), this.view.ply];
  }

  /** @param {number | null} ply @param {{action: string, label?: string}} [hint] What to mark there. */
  async go(ply, hint, animate = false) {
    const stop = this.#stops.find((each) => each >= (ply ?? Infinity)) ?? this.view.ply;
    this.cursor = stop < this.view.ply ? stop : null;
    if (!(await this.#show(animate))) return;
    this.#board?.hint(hint?.action ?? null, hint?.label);
    // The button that asks for one may be far from the board.
    if (hint && this.stage.getBoundingClientRect().top < 0) this.stage.scrollIntoView();
    const last = this.events.findLast((event) => event.type === "acted" && (event.ply ?? 0) < stop);
    if (!animate) announce(last ? sentence(last, this.names) : "The first position");
  }

  /** @param {1 | -1} by */
  step(by) {
    const stops = this.#stops;
    const ply = stops[stops.indexOf(this.cursor ?? this.view.ply) + by];
    // Whoever steps faster than the pieces move wants no animation.
    if (ply !== undefined) this.go(ply, undefined, by > 0 && this.shown.ply === this.cursor);
  }

  /** Says whether the board came to rest there, with nothing asked for since. @param {boolean} animate */
  async #show(animate) {
    const [showing, { cursor }] = [++this.#showings, this];
    this.steps.classList.toggle("past", cursor !== null);
    if (cursor !== null) this.moves.point(cursor);
    const view = cursor === null ? this.view : await this.#position(cursor).catch(complain);
    if (!view || showing !== this.#showings || this.signal.aborted) return false;
    await this.#board?.show(view, this.events, { animate, readOnly: cursor !== null || this.#locked });
    if (showing !== this.#showings || this.signal.aborted) return false;
    this.shown = view;
    this.#acting = view.to_act;
    this.seats.draw(this.view, view, this.#acting);
    this.moves.list(this.events, this.names);
    this.moves.point(view.ply);
    this.rested.tell();
    return true;
  }

  /** @param {number} ply @returns {Promise<View>} */
  #position(ply) {
    const { id, version } = this.view;
    const position =
      this.#past.get(ply) ?? get(`matches/${id}?ply=${ply}&min_version=${version}`, { signal: this.signal });
    this.#past.set(ply, position);
    position.catch(() => this.#past.delete(ply));
    return position;
  }

  /** Keeps the list in step with the board, so that it gives nothing away early. @param {Event} event */
  #played(event) {
    play("move");
    announce(sentence(event, this.names));
    if (this.cursor !== null) return;
    this.#acting = event.seat ?? this.#acting;
    this.seats.draw(this.view, this.shown, this.#acting);
    this.moves.list(this.events.slice(0, event.version), this.names);
    this.moves.point((event.ply ?? 0) + 1);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "ArrowLeft") this.step(-1);
    else if (event.key === "ArrowRight") this.step(1);
    else if (event.key === "Home") this.go(0);
    else if (event.key === "End") this.go(null);
    else return;
    event.preventDefault();
  }
}
