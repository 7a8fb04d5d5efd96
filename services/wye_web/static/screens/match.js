/** Playing or watching a match. */

import { html } from "../boards/common/dom.js";
import { playerButtons } from "../match/buttons.js";
import { Feed } from "../match/feed.js";
import { sentence } from "../match/moves.js";
import { notice, noticeFor, reason } from "../match/notice.js";
import { receiptsOf } from "../match/receipts.js";
import { Table } from "../match/table.js";
import { Witness } from "../match/witness.js";
import { serverNow } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { isOver, mineChanged } from "../net/live.js";
import { every, sleep } from "../net/waiting.js";
import { isMyTurn } from "../shell/alerts.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";
import { button, redraw } from "../ui/controls.js";
import { announce, complain } from "../ui/toast.js";
import { outcome, timeLeft } from "../ui/words.js";

/** @import { Move } from "../match/receipts.js" */

const TICK_MS = 100;
/** Long enough to see the position that forces an action. */
const FORCED_MS = 350;

class Match {
  notices = html("div", "notices");
  countdown = html("p", "countdown");
  buttons = html("div", "buttons commands");
  #witness = new Witness();
  #doubt = "";
  /** The action that the page is sending by itself. @type {Move | null} */
  #automatic = null;
  /** The ply of the last such action, which is tried only once. */
  #tried = -1;

  /** @param {Feed} feed @param {Table} table */
  constructor(feed, table) {
    this.feed = feed;
    this.table = table;
    /** The view that the player has last been told of. */
    this.told = feed.view;
    feed.changed.listen(() => this.update(), feed.signal);
    table.rested.listen(() => this.#rested());
    mineChanged.listen(() => this.#draw(), feed.signal);
    every(TICK_MS, () => this.#tick(), feed.signal);
  }

  /** Sends again what a reload cut off. */
  resume() {
    const { unsent } = receiptsOf(this.feed.view.id);
    if (unsent && this.feed.view.you !== null) this.#sendAlone(unsent, true);
  }

  update() {
    const { view, events } = this.feed;
    const forced = view.forced_action !== null && this.#tried !== view.ply;
    this.table.update(view, events, view.paused || forced || this.#automatic?.ply === view.ply);
    // With the board in the past there is no animation to wait for.
    if (this.table.cursor !== null) this.#rested();
    this.#draw();
    this.#witness.examine(view, events).then((doubt) => {
      this.#doubt ||= doubt;
      this.#draw();
    });
  }

  /** @param {Move} move @param {boolean} chosen */
  async #sendAlone(move, chosen) {
    this.#automatic = move;
    this.#tried = move.ply;
    if (!chosen) await sleep(FORCED_MS * settings.pace);
    await this.feed.send(move, chosen).catch(complain);
    if (this.#automatic === move) this.#automatic = null;
    if (!this.feed.signal.aborted && this.feed.view.ply === move.ply) this.update();
  }

  #rested() {
    const [{ view, events }, before, { names }] = [this.feed, this.told, this.table];
    this.told = view;
    this.#draw();
    const fresh = events.slice(before.version);
    for (const event of fresh) if (!event.action && sentence(event, names)) announce(sentence(event, names));
    if (isOver(view) && !isOver(before)) {
      announce(`${outcome(view, names)}. ${reason(view, names)}`);
      play(view.winners.includes(view.you ?? -1) ? "won" : "over");
      this.notices.scrollIntoView({ block: "nearest" });
    } else if (view.forced_action) {
      if (!view.paused && this.#tried !== view.ply)
        this.#sendAlone(this.feed.move(view.forced_action, view.ply), false);
    } else if (isMyTurn(view) && !document.hidden) {
      if (!isMyTurn(before) || fresh.some(({ type, seat }) => type === "acted" && seat !== view.you)) play("turn");
    }
  }

  #draw() {
    const { feed, table } = this;
    const advice = "A failure of the server's store can cause this, as can playing from two devices at once.";
    const behind = table.cursor !== null && feed.view.status === "playing" && feed.view.you !== null;
    const back = () =>
      button(isMyTurn(feed.view) ? "Your turn: back to the match" : "Back to the match", () => table.go(null), {
        kind: "primary",
      });
    redraw(
      this.notices,
      this.#doubt &&
        notice("The history has changed", [html("p", { role: "alert" }, `${this.#doubt} ${advice}`)], [], "doubt"),
      noticeFor(feed, table.names, isOver(this.told)),
    );
    redraw(this.buttons, behind ? back() : playerButtons(feed, table));
  }

  #tick() {
    this.table.seats.tick();
    const { clocks, you } = this.feed.view;
    const left = clocks?.remaining[clocks.running ?? -1] ?? 0;
    // Only a first move has a deadline that comes before the clock's own.
    const due = clocks?.deadline && clocks.deadline < clocks.at + left - 1000 ? clocks.deadline : null;
    const who = clocks?.running === you ? "Make your first move" : "The first move must come";
    const words = due ? `${who} within ${timeLeft(due - serverNow())}, or the match is called off.` : "";
    if (this.countdown.textContent !== words) this.countdown.textContent = words;
  }
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = ""], signal, show }) {
  const feed = await Feed.open(id, signal);
  const table = await Table.lay(feed.view, feed.events, signal, (action, ply) =>
    feed.send(feed.move(action, ply), true).catch((error) => {
      complain(error);
      throw error;
    }),
  );
  const match = new Match(feed, table);
  const page = html(
    "div",
    { class: "match", "data-game": feed.view.game },
    table.heading(),
    table.seats.element,
    match.notices,
    table.stage,
    match.countdown,
    html("div", "history", table.steps, table.moves.element),
    match.buttons,
  );
  show(gameNamed(feed.view.game).title, page);
  match.resume();
  match.update();
}
