/** One tournament as it goes on, for a player's screen or for a projector. */

import { html, loadSheet, many } from "../boards/common/dom.js";
import { steadily } from "../boards/common/steady.js";
import { gameIcon } from "../lobby/rows.js";
import { mineChanged, myMatches } from "../net/live.js";
import { me } from "../net/session.js";
import { every } from "../net/waiting.js";
import { goToPairing, notify } from "../shell/alerts.js";
import { play } from "../shell/sound.js";
import { boards } from "../tournament/boards.js";
import {
  correctButton,
  downloads,
  entry,
  mustCheckIn,
  organiserButtons,
  removeButton,
} from "../tournament/controls.js";
import { RECENT, TournamentFeed } from "../tournament/feed.js";
import { crossTable, podium, standings } from "../tournament/standings.js";
import { facts, isOver, nameOf, progress } from "../tournament/words.js";
import { button, linkButton, named, panel, redraw } from "../ui/controls.js";
import { copyable } from "../ui/forms.js";
import { announce } from "../ui/toast.js";

const STANDINGS = 64;
/** Enough for the largest Swiss, so that everybody in the hall finds their board. */
const STANDINGS_ON_A_PROJECTOR = 256;
const TICK_MS = 250;
const PAGE_MS = 8000;
const KEYS = {
  swiss: "Each round's points, with the numbers of the opponents.",
  round_robin: "The points against the player with that number.",
  arena: `Each player's last ${RECENT} matches, with the points and the numbers of the opponents.`,
};

/** @param {string} name */
const scroller = (name) => html("div", { class: "scroller", role: "group", tabindex: 0, "aria-label": name });

class Hall {
  title = html("div", "title");
  clock = html("p", { class: "how-far", role: "timer" });
  entry = html("div", "entry");
  organising = html("div", "organising");
  podium = html("div", "honours");
  headings = { standings: html("div", "title"), boards: html("div", "title") };
  standings = scroller("Standings");
  more = html("div", "buttons");
  boards = scroller("Boards");
  crossTable = scroller("Cross-table");
  downloads = html("div", "downloads");
  /** The round on show, or 0 for the latest. */
  #round = 0;
  #editing = false;

  /** @param {TournamentFeed} feed @param {boolean} projected */
  constructor(feed, projected) {
    this.feed = feed;
    this.projected = projected;
    this.told = feed.view;
    /** A player who came here from their match is not sent back to it. */
    this.knownMatch = feed.view.you?.match;
    const link = new URL(`#/tournament/${feed.view.id}`, location.href).href;
    const columns = html(
      "div",
      "sides",
      html("section", "panel standings", this.headings.standings, this.standings, !projected && this.more),
      html("section", "panel", this.headings.boards, this.boards),
    );
    const rest = projected
      ? html("p", "address", "Join or follow at ", html("b", {}, link))
      : [
          html(
            "section",
            "panel cross",
            html("h2", {}, "Cross-table"),
            this.crossTable,
            html("p", "help", KEYS[feed.view.format]),
          ),
          html(
            "div",
            "columns",
            panel(
              "Share",
              copyable("Link to this tournament", link),
              html("div", "buttons", linkButton("Show on a projector", `#/tournament/${feed.view.id}/projector`)),
            ),
            panel("Results", this.downloads),
          ),
        ];
    const top = html("div", "panel summary", this.title, this.clock, !projected && [this.entry, this.organising]);
    this.element = html("div", `page tournament ${projected ? "projected" : ""}`, top, this.podium, columns, rest);
    feed.changed.listen(() => this.#update(), feed.signal);
    mineChanged.listen(() => this.#followPairing(), feed.signal);
    every(TICK_MS, () => this.#tick(), feed.signal);
    if (projected) every(PAGE_MS, () => [this.standings, this.boards].forEach(turnPage), feed.signal);
    this.#draw();
  }

  #update() {
    const [{ view }, before] = [this.feed, this.told];
    this.told = view;
    if (mustCheckIn(view) && !mustCheckIn(before)) {
      const words = `Check in to ${view.name}`;
      announce(words);
      play("turn");
      if (!document.hasFocus()) notify(words, `#/tournament/${view.id}`, facts(view));
    } else if (view.status !== before.status || view.paused !== before.paused) announce(progress(view));
    steadily([this.entry, this.organising], () => this.#draw());
    this.#followPairing();
  }

  /** The alerts miss a match that begins before a new guest's stream has opened. */
  #followPairing() {
    const { you, clock } = this.feed.view;
    if (!you?.match || you.match === this.knownMatch || !myMatches.has(you.match)) return;
    this.knownMatch = you.match;
    if (!clock?.days && !this.projected && !document.hidden) goToPairing(you.match);
  }

  #draw() {
    const { feed, projected } = this;
    const { view } = feed;
    const organiser = nameOf({ player: view.organiser, name: view.organiser_name });
    const open = { anyone: "", people: " · No bots", bots: " · Bots only" }[view.open_to];
    const about = html("small", {}, `${facts(view)}${open} · Organised by `, named(organiser));
    const leave = projected && linkButton("Back", `#/tournament/${view.id}`, { kind: "quiet" });
    redraw(this.title, gameIcon(view.game, 52), html("div", "about", html("h1", {}, named(view.name)), about), leave);
    const organises = !projected && me?.id === view.organiser && view.status !== "cancelled";
    const edit = () => {
      this.#editing = !this.#editing;
      this.#draw();
    };
    const buttons = organises && [
      ...(isOver(view) ? [] : organiserButtons(feed)),
      view.players > 0 && button(this.#editing ? "Stop editing" : "Edit players and results", edit),
    ];
    const editing = organises && this.#editing;
    redraw(this.entry, entry(feed));
    redraw(this.organising, buttons && [html("h2", {}, "You organise it"), html("div", "buttons", buttons)]);
    redraw(this.podium, podium(view));
    const turnout = html("small", {}, many(view.players, "player"));
    redraw(this.headings.standings, html("h2", {}, view.round ? "Standings" : "Players"), turnout);
    redraw(this.standings, standings(view, editing ? (row) => removeButton(feed, row) : undefined));
    redraw(this.more, view.standings.length < view.players && button("Show more players", () => feed.showMore()));
    redraw(this.headings.boards, this.#roundHeading());
    redraw(
      this.boards,
      boards(view, this.#round || view.round, editing ? (one) => correctButton(feed, one) : undefined),
    );
    redraw(this.crossTable, !projected && view.round > 0 && crossTable(view, RECENT));
    redraw(this.downloads, view.round > 0 && downloads(feed));
    this.#tick();
  }

  #roundHeading() {
    const { format, round } = this.feed.view;
    if (format === "arena" || !round) return html("h2", {}, "Boards");
    const shown = this.#round || round;
    const step = (/** @type {number} */ by) => () => {
      const next = (this.#round || this.feed.view.round) + by;
      this.#round = next < this.feed.view.round ? next : 0;
      this.#draw();
    };
    const look = { kind: "quiet", repeats: true };
    const steps = [
      button("", step(-1), { ...look, icon: "back", name: "The round before", disabled: shown === 1 }),
      button("", step(1), { ...look, icon: "next", name: "The round after", disabled: shown === round }),
    ];
    return [html("h2", {}, `Round ${shown}`), !this.projected && round > 1 && html("div", {}, steps)];
  }

  #tick() {
    const { view } = this.feed;
    const words = progress(view) + (view.checking_in ? " · Check-in is open" : "");
    if (this.clock.textContent !== words) this.clock.textContent = words;
  }
}

/** Nobody scrolls a projector, so a long list is shown a screenful at a time. @param {HTMLElement} list */
function turnPage(list) {
  const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTo(0, atEnd ? 0 : list.scrollTop + 0.8 * list.clientHeight);
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = "", projector], signal, show }) {
  const top = projector ? STANDINGS_ON_A_PROJECTOR : STANDINGS;
  const [feed] = await Promise.all([TournamentFeed.open(id, top, signal), loadSheet("styles/tournament.css")]);
  show(feed.view.name, new Hall(feed, Boolean(projector)).element);
}
