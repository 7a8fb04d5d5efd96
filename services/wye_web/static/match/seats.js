/** Who sits where, with their scores and clocks. */

import { classes, html } from "../boards/common/dom.js";
import { serverNow } from "../net/api.js";
import { play } from "../shell/sound.js";
import { named, redraw } from "../ui/controls.js";
import { announce } from "../ui/toast.js";
import { ordinal, seatName, signed, timeLeft } from "../ui/words.js";

/** @import { BoardModule } from "../boards/contract.js" */
/** @import { View } from "../net/types.js" */

const LOW_MS = 20_000;

/** Several AIs are told apart by their colours. @param {View} view @param {BoardModule} game */
export function namesOf({ seats }, game) {
  const several = seats.filter(({ kind }) => kind === "ai").length > 1;
  return seats.map((seat, index) => {
    const { name } = game.seatLook(index);
    if (seat.kind === "imported") return seat.name ?? name;
    return several && seat.kind === "ai" ? `${name} AI` : seatName(seat);
  });
}

/** The time left for a first move, whose deadline alone comes before the clock's own, or "". @param {View["clocks"]} clocks */
export function firstMoveLeft(clocks) {
  const left = clocks?.remaining[clocks.running ?? -1] ?? 0;
  return clocks?.deadline && clocks.deadline < clocks.at + left - 1000 ? timeLeft(clocks.deadline - serverNow()) : "";
}

export class Seats {
  element = html("ul", { class: "seats", "aria-label": "Players" });
  /** The view whose clocks are shown. @type {View | undefined} */
  #timed;
  #playing = false;
  #warned = false;

  /** @param {BoardModule} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * Only the clocks of a match in play are live. The rest keeps pace with the board.
   * @param {View} live @param {View} shown The position on the board. @param {number | null} acting
   */
  draw(live, shown, acting) {
    this.#playing = live.status === "playing";
    this.#timed = this.#playing || live.ply === shown.ply ? live : shown;
    const names = namesOf(live, this.game);
    const cards = live.seats.map((seat, index) => {
      const look = this.game.seatLook(index);
      const name = named(names[index] ?? "");
      const ranked = live.seats.length > 2 && live.ply === shown.ply && live.places[index];
      const forfeited = (live.ply === shown.ply ? live : shown).seats[index]?.forfeited;
      const notes = [
        index === live.you && "you",
        forfeited && ({ resignation: "resigned", no_show: "absent", walkout: "left" }[forfeited] ?? "out of time"),
        seat.bot && "bot",
        seat.kind === "invite" && "invited",
        seat.kind === "ai" && names[index] !== seatName(seat) && `level ${seat.level}`,
        seat.rating_change !== null && `${seat.rating} (${signed(seat.rating_change)})`,
      ].filter(Boolean);
      const score = live.status === "waiting" ? look.name : this.game.scoreLabel(shown, index);
      return html(
        "li",
        classes(shown.status === "playing" && index === acting && "acting"),
        look.badge(),
        html("span", "name", seat.player && seat.name ? html("a", { href: `#/player/${seat.player}` }, name) : name),
        html(
          "span",
          "standing",
          html("span", "unseen", `${look.name}: `),
          ranked ? html("b", {}, `${ordinal(ranked)} · `) : null,
          html("span", "score", score),
          notes.length > 0 && ` · ${notes.join(", ")}`,
        ),
        live.clocks && html("span", { class: "due", "aria-hidden": true }),
        live.clocks && html("span", { class: "clock", role: "timer", "aria-label": `${names[index]}'s clock` }),
      );
    });
    this.element.classList.toggle("timed", Boolean(live.clocks));
    this.element.classList.toggle("in-play", this.#playing);
    redraw(this.element, cards);
    this.tick();
  }

  tick() {
    const clocks = this.#timed?.clocks;
    if (!clocks) return;
    for (const [seat, face] of this.element.querySelectorAll(".clock").entries()) {
      const running = this.#playing && seat === clocks.running;
      const left = (clocks.remaining[seat] ?? 0) - (running ? Math.max(serverNow() - clocks.at, 0) : 0);
      const tenths = left < 10_000 ? `.${Math.floor(Math.max(left, 0) / 100) % 10}` : "";
      const words = timeLeft(left) + tenths;
      if (face.textContent !== words) face.textContent = words;
      face.className = classes("clock", running && "running", left < LOW_MS && "low");
      const [due, limit] = [face.previousElementSibling, running && firstMoveLeft(clocks)];
      const warning = limit ? `First move in ${limit}` : "";
      if (due && due.textContent !== warning) due.textContent = warning;
      if (!running || seat !== this.#timed?.you) continue;
      if (left < LOW_MS && !this.#warned) {
        play("hurry");
        announce("Your time is running out");
      }
      this.#warned = left < LOW_MS;
    }
  }
}
