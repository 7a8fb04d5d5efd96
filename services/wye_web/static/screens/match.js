/** Playing or watching a match. */

import { html } from "../boards/common/dom.js";
import { hold, steadily } from "../boards/common/steady.js";
import { nextMatch, playerButtons, staffButtons } from "../match/buttons.js";
import { breakdown, ending, reason } from "../match/ending.js";
import { Feed } from "../match/feed.js";
import { sentence } from "../match/moves.js";
import { beforeTheStart, hindrance, notice, offer } from "../match/notice.js";
import { pointers } from "../match/pointers.js";
import { receiptsOf } from "../match/receipts.js";
import { firstMoveLeft } from "../match/seats.js";
import { Table } from "../match/table.js";
import { Witness } from "../match/witness.js";
import { club } from "../net/club.js";
import { gameNamed } from "../net/games.js";
import { isOver, mineChanged } from "../net/live.js";
import { every, sleep } from "../net/waiting.js";
import { isMyTurn } from "../shell/alerts.js";
import { partFailed } from "../shell/router.js";
import { settings } from "../shell/settings.js";
import { play } from "../shell/sound.js";
import { button, redraw } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { announce, complain, toast } from "../ui/toast.js";
import { outcome } from "../ui/words.js";

/** @import { Move } from "../match/receipts.js" */

const TICK_MS = 100;
/** Long enough to see the position that forces an action. */
const FORCED_MS = 350;
/** Long enough to notice that something has come between a finger and its aim. */
const NOTICE_MS = 800;

class Match {
  notices = html("div", "notices");
  /** Laid over the page, so that nothing moves when an offer comes. */
  offers = html("div", "offers");
  next = html("div", "next-match");
  countdown = html("p", "countdown");
  buttons = html("div", "buttons commands");
  /** @type {ReturnType<typeof import("../social/absence.js").watchAbsences> | undefined} */
  #absence;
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

  async watchOpponents() {
    this.#absence = (await import("../social/absence.js")).watchAbsences(this.feed, () => this.#draw());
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
      // On a phone the warning is below the board.
      if (doubt && !this.#doubt) toast("The history has changed. See the warning by the board.");
      this.#doubt ||= doubt;
      this.#draw();
    });
  }

  /** @param {Move} move @param {boolean} chosen */
  async #sendAlone(move, chosen) {
    this.#automatic = move;
    this.#tried = move.ply;
    if (!chosen) {
      const { board, cursor, hurried } = this.table;
      await Promise.all([
        cursor === null && board?.explainForced(move.action),
        sleep(hurried ? 0 : FORCED_MS * settings.pace),
      ]);
    }
    await this.feed.send(move, chosen).catch(complain);
    if (this.#automatic === move) this.#automatic = null;
    if (!this.feed.signal.aborted && this.feed.view.ply === move.ply) this.update();
  }

  #rested() {
    const [{ view, events }, before, { names }] = [this.feed, this.told, this.table];
    this.told = view;
    this.#draw();
    const fresh = events.slice(before.version);
    const asked = view.you !== null && [before.draw_offer, before.takeback_offer].includes(view.you);
    for (const event of fresh.filter((each) => !each.action && sentence(each, names))) {
      // On a phone the list of moves is out of sight, and nothing else would show a refusal.
      const refused = asked && event.type.endsWith("_declined") && event.seat !== view.you;
      (refused ? toast : announce)(sentence(event, names));
    }
    if (isOver(view) && !isOver(before)) {
      announce(`${outcome(view, names)}. ${reason(this.table)}`);
      play(view.winners.includes(view.you ?? -1) ? "won" : "over");
      scrollTo(0, 0);
      if (document.activeElement === document.body) this.table.board?.focus(false);
    } else if (view.forced_action) {
      if (!view.paused && this.#tried !== view.ply)
        this.#sendAlone(this.feed.move(view.forced_action, view.ply), false);
    } else if (isMyTurn(view) && !document.hidden) {
      if (!isMyTurn(before) || fresh.some(({ type, seat }) => type === "acted" && seat !== view.you)) play("turn");
    }
  }

  #draw() {
    const { feed, table, notices, offers, next, buttons } = this;
    const [{ view }, focused] = [feed, document.activeElement];
    const byKey = Boolean(focused?.matches(":focus-visible"));
    const advice = "A failure of the server's store can cause this, as can playing from two devices at once.";
    const playing = view.status === "playing";
    const back = () =>
      button(isMyTurn(view) ? "Your turn: back to the match" : "Back to the match", () => table.go(null), {
        kind: "primary",
      });
    const scores = button("Scores", () => void openDialog("Scores", breakdown(table)), { icon: "chart" });
    const top = table.stage.offsetTop;
    const draw = () => {
      const absence = this.#absence?.(table.names);
      notices.classList.toggle("in-play", playing || (!isOver(this.told) && view.status !== "waiting"));
      redraw(
        notices,
        this.#doubt &&
          notice("The history has changed", [html("p", { role: "alert" }, `${this.#doubt} ${advice}`)], [], "doubt"),
        view.status === "waiting" && beforeTheStart(feed, table.names),
        absence && !absence.asks && absence.element,
        playing ? hindrance(feed) : isOver(this.told) && ending(feed, table),
      );
      redraw(offers, absence?.asks ? absence.element : offer(feed, table.names));
      redraw(next, nextMatch(feed));
    };
    steadily([buttons], () => {
      steadily([notices, offers, next], draw, NOTICE_MS);
      const behind = table.cursor !== null && playing && view.you !== null;
      redraw(
        buttons,
        behind
          ? back()
          : [playing && table.game.pointSources && scores, ...playerButtons(feed, table), ...staffButtons(feed)],
      );
    });
    if (top && top !== table.stage.offsetTop) hold(table.stage);
    if (!focused?.isConnected && document.activeElement === document.body) table.board?.focus(byKey);
  }

  #tick() {
    this.table.seats.tick();
    const { clocks, you, tournament } = this.feed.view;
    const left = firstMoveLeft(clocks);
    const who = clocks?.running === you ? "Make your first move" : "The first move must come";
    const words = left && `${who} within ${left}, or the match is ${tournament ? "forfeited" : "called off"}.`;
    if (this.countdown.textContent !== words)
      steadily([this.buttons], () => this.countdown.replaceChildren(...(words ? [words] : [])));
  }
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = "", ply], signal, show }) {
  const feed = await Feed.open(id, signal);
  const table = await Table.lay(feed.view, feed.events, signal, {
    send: (action, ply) =>
      feed.send(feed.move(action, ply), true).catch((error) => {
        complain(error);
        throw error;
      }),
    whyNot: (action, ply) => feed.whyNot(action, ply),
  });
  const match = new Match(feed, table);
  const page = html(
    "div",
    { class: "match", "data-game": feed.view.game },
    table.heading("", match.next),
    match.offers,
    table.seats.element,
    match.notices,
    pointers(table),
    table.stage,
    match.countdown,
    html("div", "history", table.steps, table.moves.element),
    match.buttons,
  );
  show(gameNamed(feed.view.game).title, page);
  match.resume();
  match.update();
  table.fitSideways();
  const { seats, you, imported } = feed.view;
  const isAlone = you !== null && seats.every(({ kind }, seat) => kind === "ai" || seat === you);
  if (feed.view.clock?.initial && !isAlone) match.watchOpponents().catch(partFailed);
  if (club.chat && !isAlone && !imported)
    import("../social/chat.js").then(async ({ tableChat }) => page.append(await tableChat(feed))).catch(partFailed);
  if (ply) await table.go(Number(ply));
}
