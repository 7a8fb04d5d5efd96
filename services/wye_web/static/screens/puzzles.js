/** Puzzles: find the one move that forces a row or a decisive capture. */

import { loadSheet } from "../boards/common/dom.js";
import { sentence } from "../match/moves.js";
import { get, post } from "../net/api.js";
import { boardOf, gameNamed } from "../net/games.js";
import { ensurePlayer } from "../shell/guest.js";
import { Coach } from "../study/coach.js";
import { hostAt, positionAt } from "../study/positions.js";
import { button, linkButton } from "../ui/controls.js";
import { announce, complain } from "../ui/toast.js";
import { signed } from "../ui/words.js";

/** @import { Event } from "../net/types.js" */

/** @typedef {{rating: number, tried: number, solved: number}} Standing */
/** @typedef {{id: string, game: string, actions: string[], turns: number, rating: number}} Puzzle */
/** @typedef {{puzzle: Puzzle, goal: string, was_solved: boolean | null, standing: Standing}} Offer */
/** @typedef {{result: "right" | "solved" | "wrong" | "given_up", line: string[], standing: Standing}} Verdict */

class Attempt {
  /** The solver's actions that were right. @type {string[]} */
  #own = [];
  /** Those actions, with the replies. @type {string[]} */
  #line = [];
  #seat = 0;

  /** @param {Coach} coach @param {Offer} offer @param {boolean} daily */
  constructor(coach, offer, daily) {
    this.coach = coach;
    this.offer = offer;
    this.daily = daily;
    this.standing = offer.standing;
    this.names = [0, 1].map((seat) => coach.game.seatLook(seat).name);
  }

  /** Lays the board as it is after the right actions so far. */
  async begin() {
    const { coach, offer } = this;
    const position = await positionAt(this.#place(this.#line), coach.signal);
    const board = await coach.lay({
      ...hostAt(() => this.#place(this.#line), coach.signal),
      send: (action) => this.#try([action]),
      names: () => this.names,
    });
    this.#seat = position.to_act ?? 0;
    history.replaceState(null, "", `#/puzzles/${offer.puzzle.game}/${offer.puzzle.id}`);
    this.#say(`${this.names[this.#seat]} to play`, this.#line.length ? "Go on from here." : "Only one move does it.");
    await board.show(position, position.events);
    coach.reveal();
    if (coach.byKey) board.focus(true);
  }

  /** @param {string[]} line */
  #place(line) {
    const { game, actions } = this.offer.puzzle;
    return { game, actions: [...actions, ...line] };
  }

  /** With no action, this gives up. @param {string[]} actions */
  async #try(actions) {
    const { coach, offer } = this;
    const board = coach.board;
    const ask = async () => {
      await ensurePlayer();
      const body = { actions: [...this.#own, ...actions], give_up: !actions.length };
      /** @type {Verdict} */
      const verdict = await post(`puzzles/${offer.puzzle.id}/attempts`, body, { signal: coach.signal });
      return {
        ...verdict,
        position: await positionAt({ ...this.#place(verdict.line), seat: this.#seat }, coach.signal),
      };
    };
    const { result, line, standing, position } = await ask().catch((error) => {
      complain(error);
      throw error;
    });
    if (board !== coach.board) return;
    const since = /** @type {Event[]} */ (position.events.slice(offer.puzzle.actions.length + this.#line.length));
    const reply = since.find(({ seat }) => seat !== this.#seat);
    const answer = reply ? `${sentence(reply, this.names)}.` : "";
    this.standing = standing;
    if (result === "right") [this.#own, this.#line] = [[...this.#own, ...actions], line];
    if (result === "right") this.#say("That is right", `${answer} Keep going.`);
    else if (result === "wrong") this.#say("That does not force it", reply ? `The refutation: ${answer}` : "", result);
    else if (result === "solved") this.#say("Solved", "Well done.", result);
    else this.#say("The solution", `${sentence(/** @type {Event} */ (since[0]), this.names)}.`, result);
    if (result !== "right") coach.focusButton();
    await board?.show(position, position.events, { readOnly: result !== "right", caption: CAPTIONS[result] });
  }

  /** @param {string} title @param {string} idea @param {Verdict["result"]} [result] */
  #say(title, idea, result) {
    const { coach, offer, standing } = this;
    const { game, turns, rating } = offer.puzzle;
    const ended = result === "solved" || result === "given_up";
    const change = standing.rating - offer.standing.rating;
    const score = `Your puzzle rating: ${standing.rating}${change ? ` (${signed(change)})` : ""}`;
    const task = result ? score : `${offer.goal}, within ${turns} turns.`;
    const next = async () =>
      new Attempt(coach, await get(`puzzles/next?game=${game}`, { signal: coach.signal }), false).begin();
    const giveUp = () => this.#try([]).catch(() => {});
    const study = `#/study/${game}?lines=0,${this.#place(this.#line).actions.join(",")}`;
    announce(`${title}. ${idea} ${task}`);
    coach.say({
      heading: `${gameNamed(game).title} puzzle${this.daily ? " of the day" : ""} · rated ${rating}`,
      title,
      idea:
        result || this.#line.length
          ? idea
          : `${idea} ${offer.was_solved === null ? score : "You have tried it before"}.`,
      task,
      tone: result === "solved" ? "right" : result === "wrong" ? "wrong" : undefined,
      progress: [Number(result === "solved"), 1],
      button: ended
        ? button("Next", next, { kind: "primary" })
        : result
          ? button("Try again", () => this.begin(), { kind: "primary" })
          : button("Solution", giveUp),
      ways: [
        linkButton("Today’s", `#/puzzles/${game}/daily`, { kind: "quiet", icon: "flag" }),
        result && linkButton("Analyse", study, { kind: "quiet", icon: "fork" }),
        result === "wrong" && button("Next", next, { kind: "quiet", icon: "next" }),
        !result && linkButton("Rules", `#/rules/${game}`, { kind: "quiet", icon: "book" }),
      ],
    });
  }
}

/** @type {Record<string, string>} */
const CAPTIONS = { solved: "Solved", wrong: "After the refutation", given_up: "After the solution" };

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = "", which], signal, show }) {
  const { title } = gameNamed(name);
  /** @type {(path: string) => Promise<Offer>} */
  const fetch = (path) => get(`puzzles/${path}?game=${name}`, { signal });
  const [first] = await Promise.all([fetch(which ?? "daily"), loadSheet("styles/lesson.css")]);
  // The day's puzzle comes first, and once it is tried the next.
  const offer = !which && first.was_solved !== null ? await fetch("next") : first;
  const coach = new Coach(offer.puzzle.game, await boardOf(offer.puzzle.game), signal);
  show(`${title} puzzles`, coach.element);
  await new Attempt(coach, offer, (which ?? "daily") === "daily" && offer === first).begin();
}
