/** The history in words, a turn to a paragraph. */

import { capital, html } from "../boards/common/dom.js";
import { named } from "../ui/controls.js";
import { timeLeft } from "../ui/words.js";

/** @import { BoardModule } from "../boards/contract.js" */
/** @import { Event } from "../net/types.js" */

/** @type {Record<string, string>} */
export const FORFEITS = { resignation: "resigned", timeout: "ran out of time", idle: "stayed away for 30 days" };
/** @type {Record<string, string>} */
const RULINGS = {
  add_time: "added time",
  pause: "paused the match",
  resume: "resumed the match",
  void: "voided the match",
};
export const MARKS = /** @type {Record<string, string>} */ ({ inaccuracy: "?!", mistake: "?", blunder: "??" });

/** An event as a sentence, or "" if it needs none. @param {Event} event @param {string[]} names */
export function sentence(event, names) {
  const name = names[event.seat ?? -1] ?? "";
  if (event.action) return capital(`${name} ${event.text ?? event.action}`.trim());
  if (event.type === "draw_offered") return `${name} offered a draw`;
  if (event.type === "draw_declined") return `${name} declined the draw`;
  if (event.type === "forfeited") return `${name} ${FORFEITS[event.reason]}`;
  if (event.type === "credited") return `${name} got ${timeLeft(event.ms)} back for an outage`;
  if (event.type === "ruled") return `The operator ${RULINGS[event.ruling]}: ${event.why}`;
  return "";
}

export class MoveList {
  element = html("ol", { class: "moves", "aria-label": "Moves" });
  /** @type {Event[]} */
  #listed = [];
  /** One for each ply. @type {HTMLElement[]} */
  #buttons = [];
  /** @type {{seat: number | undefined, actions: HTMLElement} | null} */
  #turn = null;
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {BoardModule} game @param {(ply: number) => void} choose Given the ply after the chosen action. */
  constructor(game, choose) {
    this.game = game;
    this.choose = choose;
  }

  /** @param {Event[]} events @param {string[]} names */
  list(events, names) {
    const last = this.#listed.at(-1);
    if (last && events.length >= last.version && events[last.version - 1] !== last) {
      [this.#listed, this.#buttons, this.#turn] = [[], [], null];
      this.element.replaceChildren();
    }
    for (const event of events.slice(this.#listed.length)) {
      this.#listed.push(event);
      if (event.action) this.#add(event, names);
      else if (sentence(event, names)) {
        this.element.append(html("li", "aside", sentence(event, names)));
        this.#turn = null;
      }
    }
  }

  /** @param {Event} event @param {string[]} names */
  #add({ seat, text, action, ply = 0 }, names) {
    if (!this.#turn || (seat !== undefined && seat !== this.#turn.seat)) {
      this.#turn = { seat, actions: html("div") };
      const who = seat !== undefined && [
        this.game.seatLook(seat).badge(),
        html("span", "unseen", named(names[seat] ?? "")),
      ];
      this.element.append(html("li", "turn", html("span", "who", who), this.#turn.actions));
    }
    const button = html("button", { type: "button", tabindex: -1 }, capital(text ?? action ?? ""));
    button.addEventListener("click", () => this.choose(ply + 1));
    this.#buttons.push(this.#turn.actions.appendChild(button));
  }

  /** Marks the action that led to this ply, which is also the list's one tab stop. @param {number} ply */
  point(ply) {
    const focused = this.element.contains(document.activeElement);
    const current = this.#buttons[ply - 1] ?? this.#buttons[0];
    this.#current?.removeAttribute("aria-current");
    this.#current?.setAttribute("tabindex", "-1");
    this.#current = current;
    if (!current) return;
    current.tabIndex = 0;
    if (ply) current.ariaCurrent = "step";
    if (focused) current.focus({ preventScroll: true });
    // `scrollIntoView` would scroll the page as well.
    const { element } = this;
    element.scrollTop =
      ply === this.#buttons.length ? element.scrollHeight : current.offsetTop - element.clientHeight / 2;
  }

  /** @param {number} ply @param {string} label A review's word for the action at this ply. */
  judge(ply, label) {
    if (MARKS[label]) this.#buttons[ply]?.append(" ", html("span", `verdict ${label}`, label));
  }
}
