/** The history, a turn to a paragraph, in words or in notation. */

import { capital, html } from "../boards/common/dom.js";
import { standing } from "../boards/common/history.js";
import { recall, remember } from "../net/storage.js";
import { button, named } from "../ui/controls.js";
import { timeLeft } from "../ui/words.js";

/** @import { BoardModule } from "../boards/contract.js" */
/** @import { Event } from "../net/types.js" */

/** @type {Record<string, string>} */
export const FORFEITS = {
  resignation: "resigned",
  timeout: "ran out of time",
  idle: "stayed away for 30 days",
  no_show: "did not come",
  walkout: "left",
};
/** @type {Record<string, string>} */
const RULINGS = {
  add_time: "added time",
  pause: "paused the match",
  resume: "resumed the match",
  void: "voided the match",
  award: "set the result",
};
/** @type {Record<string, string>} */
const DEEDS = {
  draw_offered: "offered a draw",
  draw_declined: "declined the draw",
  takeback_asked: "asked for a takeback",
  takeback_agreed: "agreed to the takeback",
  takeback_declined: "called off the takeback",
  taken_back: "took back a move",
};
export const MARKS = /** @type {Record<string, string>} */ ({ inaccuracy: "?!", mistake: "?", blunder: "??" });

/** An event as a sentence, or "" if it needs none. @param {Event} event @param {string[]} names */
export function sentence(event, names) {
  const name = names[event.seat ?? -1] ?? "";
  if (event.action) return capital(`${name} ${event.text ?? event.action}`.trim());
  if (DEEDS[event.type]) return `${name} ${DEEDS[event.type]}`;
  if (event.type === "forfeited") return `${name} ${FORFEITS[event.reason]}`;
  if (event.type === "credited") return `${name} got ${timeLeft(event.ms)} back for an outage`;
  if (event.type === "ruled") return `The staff ${RULINGS[event.ruling]}: ${event.why}`;
  return "";
}

/** An event's notes, with names for seats. @param {Event} event @param {string[]} names */
export const notesOf = ({ notes = [] }, names) =>
  notes.map((note) => note.replace(/^Seat (\d)/, (_, seat) => names[seat] ?? ""));

/** @param {number} ms */
const took = (ms) => (ms < 59_500 ? `${(ms / 1000).toFixed(Number(ms < 9950))} s` : timeLeft(ms + 500));

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": "Moves" });
  /** @type {Event[]} */
  #listed = [];
  /** @type {string[]} */
  #names = [];
  /** By the ply that each answers. @type {Map<number, HTMLElement>} */
  #buttons = new Map();
  /** A review's word for each action, by ply. @type {Map<number, string>} */
  #verdicts = new Map();
  /** @type {{seat: number | undefined, actions: HTMLElement} | null} */
  #turn = null;
  /** @type {HTMLElement | undefined} */
  #current;
  #ply = 0;
  #notation = recall("notation", false);
  /** Switches between words and notation. */
  toggle = button("a1", () => this.#switch(), { kind: "quiet", name: "Notation: a1", repeats: true });

  /** @param {BoardModule} game @param {(ply: number) => void} choose Given the ply after the chosen action. */
  constructor(game, choose) {
    this.game = game;
    this.choose = choose;
    this.#clear();
  }

  /** @param {Event[]} events @param {string[]} names */
  list(events, names) {
    const last = this.#listed.at(-1);
    if (last && events.length >= last.version && events[last.version - 1] !== last) this.#clear();
    this.#names = names;
    for (const event of events.slice(this.#listed.length)) {
      if (event.action) this.#add(event);
      else if (sentence(event, names)) this.#aside(html("li", "aside", sentence(event, names)));
      this.#listed.push(event);
      if (event.type === "taken_back") this.#strike();
    }
  }

  /** Marks the action that led to this ply, which is also the list's one tab stop. @param {number} ply */
  point(ply) {
    const focused = this.element.contains(document.activeElement);
    const last = standing(this.#listed.filter((event) => (event.ply ?? Infinity) < ply)).at(-1);
    const current = this.#buttons.get(last?.ply ?? 0);
    this.#current?.removeAttribute("aria-current");
    this.#current?.setAttribute("tabindex", "-1");
    [this.#current, this.#ply] = [current, ply];
    if (!current) return;
    current.tabIndex = 0;
    if (last) current.ariaCurrent = "step";
    if (focused) current.focus({ preventScroll: true });
    // `scrollIntoView` would scroll the page as well.
    const { element } = this;
    const latest = !this.#listed.some((event) => (event.ply ?? -1) >= ply);
    element.scrollTop = latest ? element.scrollHeight : current.offsetTop - element.clientHeight / 2;
  }

  /** @param {{ply: number, label: string}[]} decisions A review's word for each action. */
  judge(decisions) {
    for (const { ply, label } of decisions) if (MARKS[label]) this.#verdicts.set(ply, label);
    this.#relist();
  }

  #clear() {
    [this.#listed, this.#turn] = [[], null];
    this.#buttons.clear();
    this.element.replaceChildren();
    this.element.classList.toggle("notation", this.#notation);
    this.element.classList.toggle("paired", Boolean(this.game.hasSides));
    this.toggle.ariaPressed = String(this.#notation);
  }

  #relist() {
    const events = this.#listed;
    this.#clear();
    this.list(events, this.#names);
    this.point(this.#ply);
  }

  #switch() {
    this.#notation = !this.#notation;
    remember("notation", this.#notation);
    this.#relist();
  }

  /** @param {HTMLElement} item */
  #aside(item) {
    this.element.append(item);
    this.#turn = null;
  }

  /** @param {Event} event */
  #add(event) {
    const { type, seat, text, action = "", ply = 0, at, notes = [] } = event;
    if (!this.#turn || (seat !== undefined && seat !== this.#turn.seat)) {
      this.#turn = { seat, actions: html("div") };
      const who = seat !== undefined && [
        this.game.seatLook(seat).badge(),
        html("span", "unseen", named(this.#names[seat] ?? "")),
      ];
      this.element.append(html("li", `turn seat-${seat}`, html("span", "who", who), this.#turn.actions));
    }
    const since = this.#listed.findLast((each) => each.type === "started" || each.ply !== undefined)?.at;
    const timed = this.#notation && type === "acted" && !this.#listed[0]?.imported;
    const verdict = this.#verdicts.get(ply);
    const move = html(
      "button",
      { type: "button", tabindex: -1 },
      this.#notation ? action : capital(text ?? action),
      verdict && [" ", html("span", `verdict ${verdict}`, this.#notation ? MARKS[verdict] : verdict)],
      timed && [" ", html("small", {}, took(at - since))],
    );
    move.addEventListener("click", () => this.choose(ply + 1));
    this.#buttons.set(ply, this.#turn.actions.appendChild(move));
    const lines = notesOf(event, this.#names).map((words) => html("p", { class: "note", "data-ply": ply }, words));
    // A day's or a week's turn is nobody's move, so it stands apart.
    if (notes.some((note) => !note.startsWith("Seat ")))
      this.#aside(html("li", "notes", this.#notation ? lines.at(-1) : lines));
    else if (!this.#notation) this.#turn.actions.append(...lines);
  }

  /** Marks what takebacks have undone. */
  #strike() {
    const stands = new Set(standing(this.#listed).map(({ ply }) => ply));
    for (const [ply, move] of this.#buttons) {
      if (stands.has(ply) || move.matches(".undone")) continue;
      move.append(html("span", "unseen", " (taken back)"));
      move.classList.add("undone");
      for (const note of this.element.querySelectorAll(`[data-ply="${ply}"]`)) note.classList.add("undone");
    }
  }
}
