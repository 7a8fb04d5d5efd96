/** The board with its players and its moves, and stepping through them. A match and its review both have one. */

import { html } from "../boards/common/dom.js";
import { get, serverNow } from "../net/api.js";
import { boardOf, gameNamed, rulesOf } from "../net/games.js";
import { Topic } from "../net/topic.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { copyable } from "../ui/forms.js";
import { announce, complain } from "../ui/toast.js";
import { outcome, termsLine } from "../ui/words.js";
import { MoveList, notesOf, sentence } from "./moves.js";
import { namesOf, Seats } from "./seats.js";

/** @import { Board, BoardModule, Host } from "../boards/contract.js" */
/** @import { Event, View } from "../net/types.js" */

/** With less than this on the player's running clock, no animation keeps them waiting. */
const HURRY_MS = 600_000;
const MOST_TOLD = 12;

export class Table {
  /** Told when the board has come to rest on `shown`. */
  rested = new Topic();
  /** The ply that the player has stepped to, or null for the latest. @type {number | null} */
  cursor = null;
  /** @type {Board | undefined} */
  board;
  /** @type {Map<number, Promise<View>>} */
  #past = new Map();
  #terms = new Text();
  #locked = false;
  #showings = 0;
  /** Whose action the board is showing, or waiting for. @type {number | null} */
  #acting = null;
  /** The view on the board in the middle of an animation. @type {View | null} */
  #midway = null;
  /** The version of the last action that was announced. */
  #told;
  /** It is marked whenever its ply is shown. @type {{ply: number, action: string, label?: string} | null} */
  #hint = null;

  /** @param {BoardModule} game @param {View} view @param {Event[]} events @param {AbortSignal} signal */
  constructor(game, view, events, signal) {
    this.game = game;
    this.view = this.shown = view;
    this.events = events;
    this.signal = signal;
    this.#terms.data = termsLine(view);
    this.#told = view.version;
    this.seats = new Seats(game);
    this.moves = new MoveList(game, (ply) => this.go(ply));
    this.stage = html("div", "stage");
    /** @type {(icon: import("../ui/icons.js").IconName, name: string, task: () => unknown) => HTMLElement} */
    const tool = (icon, name, task) =>
      button("", () => void task(), { kind: `quiet ${icon}`, icon, name, repeats: true });
    this.steps = html(
      "div",
      { class: "steps", role: "group", "aria-label": "Step through the moves" },
      tool("first", "First position", () => this.go(0)),
      tool("back", "Previous move", () => this.step(-1)),
      tool("next", "Next move", () => this.step(1)),
      tool("last", "Latest position", () => this.go(null)),
      this.moves.toggle,
      game.hasSides && tool("flip", "Flip the board", () => this.board?.flip()),
      tool("link", "Link to this position", () => {
        const link = new URL(this.#address(this.cursor ?? this.view.ply), location.href).href;
        openDialog("Link to this position", copyable("The link", link), "narrow");
      }),
    );
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  /** @param {View} view @param {Event[]} events @param {AbortSignal} signal @param {Pick<Host, "send" | "whyNot">} moves */
  static async lay(view, events, signal, moves) {
    const table = new Table(await boardOf(view.game), view, events, signal);
    const board = await table.game.mount(table.stage, {
      ...moves,
      names: () => table.names,
      outcome: () => outcome(table.view, table.names),
      confirm: () => settings.confirm,
      pace: () => settings.pace,
      onPlay: (event) => table.#played(/** @type {Event} */ (event)),
      hurried: () => table.hurried,
      onBeat(view) {
        table.#midway = { ...table.shown, board: view.board };
        table.#drawSeats();
      },
    });
    signal.throwIfAborted();
    signal.addEventListener("abort", () => board.destroy());
    table.board = board;
    return table;
  }

  get names() {
    return namesOf(this.view, this.game);
  }

  /** Whether the player's clock is running, and short enough for animations to matter. */
  get hurried() {
    const { you, clocks } = this.view;
    const mine = this.cursor === null && you !== null && clocks?.running === you;
    return mine && (clocks.deadline ?? Infinity) - serverNow() < HURRY_MS;
  }

  /** On a phone held sideways the board takes the window's whole height, so the page's header is scrolled away. */
  fitSideways() {
    const sideways = matchMedia("(height <= 500px) and (width >= 540px) and (width < 1016px)");
    const fit = () => {
      // A tall board marks the part that is played on.
      const frame = this.view.status === "playing" ? this.stage.querySelector("[data-frame]") : null;
      if (sideways.matches) (frame ?? this.stage.parentElement)?.scrollIntoView();
    };
    sideways.addEventListener("change", fit, { signal: this.signal });
    fit();
  }

  /** The title, with the way to the rules under this match's options. @param {HTMLElement[]} more */
  heading(prefix = "", ...more) {
    const { title, name } = gameNamed(this.view.game);
    const rules = async () => {
      const sheet = await (await rulesOf(name)).rules(this.view.options, this.view.rules);
      if (!this.signal.aborted) openDialog(`How to play ${title}`, sheet, "reading");
    };
    const { tournament } = this.view;
    const within = tournament && [html("a", { href: `#/tournament/${tournament}` }, "Tournament"), " · "];
    const about = html("div", {}, html("h1", {}, prefix + title), html("small", {}, within, this.#terms));
    return html("div", "heading", about, more, button("Rules", rules, { kind: "quiet", icon: "book" }));
  }

  /** @param {View} view @param {Event[]} events @param {boolean} locked Take no input. */
  update(view, events, locked) {
    if (events[this.view.version - 1]?.hash !== this.view.head) {
      this.#past.clear();
      this.cursor = this.#hint = null;
      this.#told = view.version;
    }
    [this.view, this.events, this.#locked] = [view, events, locked];
    this.#terms.data = termsLine(view);
    this.#drawSeats();
    if (this.cursor === null) return this.#show(true);
    this.moves.list(events, this.names);
  }

  /** The plies at which somebody was to act, and the last. Chance never waits, so nor does stepping. */
  get #stops() {
    const choices = this.events.filter(({ type }) => type === "acted" || type === "taken_back");
    return [...choices.map(({ ply = 0 }) => ply), this.view.ply];
  }

  /** This screen's address, at a ply or at the latest. @param {number | null} ply */
  #address(ply) {
    return [...location.hash.split("/", 3), ...(ply === null ? [] : [ply])].join("/");
  }

  /** @param {number | null} ply @param {{action: string, label?: string}} [hint] What to mark there. */
  async go(ply, hint, animate = false) {
    const stop = this.#stops.find((each) => each >= (ply ?? Infinity)) ?? this.view.ply;
    this.cursor = stop < this.view.ply ? stop : null;
    history.replaceState(null, "", this.#address(this.cursor));
    if (hint) this.#hint = { ...hint, ply: stop };
    if (!(await this.#show(animate))) return;
    const marked = this.#hint?.ply === stop ? this.#hint : null;
    this.board?.hint(marked?.action ?? null, marked?.label);
    // The button that asks for one may be far from the board.
    if (hint && !this.stage.querySelector("[data-asked]") && this.stage.getBoundingClientRect().top < 0)
      this.stage.scrollIntoView();
    const last = this.events.findLast(({ type, ply = 0 }) => (type === "acted" || type === "taken_back") && ply < stop);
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
    const paused = view.paused ? "Paused" : undefined;
    const caption = cursor === null ? paused : `An earlier position (${cursor} of ${this.view.ply})`;
    await this.board?.show(view, this.events, { animate, readOnly: cursor !== null || this.#locked, caption });
    if (showing !== this.#showings || this.signal.aborted) return false;
    [this.shown, this.#midway, this.#acting] = [view, null, view.to_act];
    this.#drawSeats();
    this.moves.list(this.events, this.names);
    this.moves.point(view.ply);
    this.rested.tell();
    return true;
  }

  #drawSeats() {
    this.seats.draw(this.view, this.#midway ?? this.shown, this.#acting);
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
    // The board may have jumped over some actions.
    const skipped = this.events.slice(this.#told, event.version - 1).filter(({ action }) => action);
    this.#told = Math.max(this.#told, event.version);
    for (const each of [...skipped, event].slice(-MOST_TOLD)) {
      announce([`${sentence(each, this.names)}.`, ...notesOf(each, this.names)].join(" "));
    }
    if (this.cursor !== null) return;
    this.#acting = event.seat ?? this.#acting;
    this.#drawSeats();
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
