/** The first screen: ways to start a match, and the matches there are. */

import { html } from "../boards/common/dom.js";
import { gameIcon, matchList } from "../lobby/rows.js";
import { openSetup } from "../lobby/setup.js";
import { get } from "../net/api.js";
import { club, howToJoin, isStaff } from "../net/club.js";
import { aboutOf, games } from "../net/games.js";
import { mineChanged, myMatches } from "../net/live.js";
import { me } from "../net/session.js";
import { every } from "../net/waiting.js";
import { invitesMe, isMyTurn, ROWS_OF_ONE_PLAYER, uncrowded } from "../shell/alerts.js";
import { clubNotice } from "../shell/notice.js";
import { partFailed } from "../shell/router.js";
import { button, linkButton, nothing, panel, redraw } from "../ui/controls.js";

/** @import { Game, View } from "../net/types.js" */

const REFRESH_MS = 5000;
const LISTS = [
  { status: "waiting", limit: 30, title: "Open tables", none: "No table is open. Invite a friend, and show it here." },
  { status: "playing", limit: 8, title: "Being played", none: "Nothing to watch just now." },
  { status: "finished", limit: 5, title: "Just finished", none: "No match has been finished yet." },
];

/** @param {Game} game */
async function card(game) {
  const { blurb, colour } = await aboutOf(game.name).catch(() => ({ blurb: "", colour: "gray" }));
  const counts = [...new Set([game.seat_counts[0], game.seat_counts.at(-1)])].join(" to ");
  const way = (/** @type {string} */ label) => ({ name: `${label}: ${game.title}` });
  const rules = html("a", { href: `#/rules/${game.name}`, "aria-label": `How to play ${game.title}` }, "How to play");
  /** @type {(label: string, href: string) => HTMLElement} */
  const link = (label, href) => html("a", { href, "aria-label": way(label).name }, label);
  const learn = game.has_lesson && linkButton("Learn to play", `#/learn/${game.name}`);
  if (learn) learn.ariaLabel = `Learn to play ${game.title}`;
  const element = html(
    "section",
    "game",
    html(
      "div",
      "game-top",
      gameIcon(game.name, 84),
      html("div", {}, html("h2", {}, game.title), html("small", {}, `${counts} players · `, rules)),
    ),
    html("p", {}, blurb),
    html(
      "div",
      "ways",
      button("Play the AI", () => openSetup(game, "ai"), { ...way("Play the AI"), kind: "primary", icon: "ai" }),
      learn,
      button("Quick pairing", () => openSetup(game, "pair"), way("Quick pairing")),
      button("Invite a friend", () => openSetup(game, "friend"), way("Invite a friend")),
    ),
    html(
      "p",
      "more-ways",
      game.has_puzzles && link("Puzzles", `#/puzzles/${game.name}`),
      link("Analysis board", `#/study/${game.name}`),
    ),
  );
  element.style.setProperty("--tint", colour);
  return element;
}

function mine() {
  const rank = (/** @type {View} */ view) =>
    isMyTurn(view) ? 0 : view.status === "playing" ? 1 : invitesMe(view) ? 2 : 3;
  const deadline = (/** @type {View} */ view) => view.clocks?.deadline ?? Number.MAX_SAFE_INTEGER;
  const views = uncrowded().sort(
    (a, b) => rank(a) - rank(b) || deadline(a) - deadline(b) || b.updated_at - a.updated_at,
  );
  return views.length > 0 && panel("Your matches", matchList(views, me?.id));
}

/** @param {HTMLElement} company @param {AbortSignal} signal */
async function gather(company, signal) {
  const [hall, chat] = await Promise.all([
    import("../social/hall.js").then(({ hall }) => hall(signal)),
    club.chat && import("../social/chat.js").then(({ lobbyChat }) => lobbyChat(signal)),
  ]);
  company.append(...hall, chat || "");
}

/**
 * Runs `task` whenever `element` comes into sight. Gives a function that tells whether it is in sight.
 * @param {HTMLElement} element @param {() => void} task @param {AbortSignal} signal
 */
function whenSeen(element, task, signal) {
  let inSight = false;
  const observer = new IntersectionObserver((entries) => {
    inSight = Boolean(entries.at(-1)?.isIntersecting);
    if (inSight) task();
  });
  if (!signal.aborted) observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  return () => inSight;
}

/** The games' boards are large, so they load only when their place is in sight. @param {AbortSignal} signal */
function liveBoards(signal) {
  const element = html("div", "small-boards");
  /** @type {Promise<(views: View[]) => unknown> | undefined} */
  let boards;
  /** @type {View[]} */
  let latest = [];
  const show = (views = latest) => {
    latest = views;
    if (!isSeen()) return;
    if (views.length) boards ??= import("../social/boards.js").then(({ smallBoards }) => smallBoards(element, signal));
    boards?.then((draw) => draw(latest)).catch(partFailed);
  };
  const isSeen = whenSeen(element, show, signal);
  return { element, show };
}

/** @param {(typeof LISTS)[number]} list @param {AbortSignal} signal @param {(views: View[]) => void} onPlaying */
function publicList({ status, limit, title, none }, signal, onPlaying) {
  const rows = html("div", {}, nothing("Loading…"));
  const refresh = async () => {
    const path = `matches?status=${status}&limit=${limit}&per_creator=${ROWS_OF_ONE_PLAYER}`;
    /** @type {View[] | undefined} */
    const views = (await get(path, { signal, once: true }).catch(() => null))?.matches;
    const shown = views?.filter(({ id, you }) => status === "finished" || (you === null && !myMatches.has(id)));
    if (shown) redraw(rows, shown.length ? matchList(shown) : nothing(none));
    if (shown && status === "playing") onPlaying(shown);
  };
  return { element: panel(title, rows), refresh };
}

/** Other people's matches. From `follow` on, they are kept fresh while they are in sight. @param {AbortSignal} signal */
function publicMatches(signal) {
  const boards = liveBoards(signal);
  const lists = LISTS.map((list) => publicList(list, signal, boards.show));
  const panels = lists.map((list) => list.element);
  const element = html("div", "public", html("div", "columns", panels), boards.element);
  const refresh = () => Promise.all(lists.map((list) => list.refresh()));
  const follow = () => {
    const isSeen = whenSeen(element, refresh, signal);
    every(REFRESH_MS, () => isSeen() && !document.hidden && refresh(), signal);
  };
  return { element, follow };
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ signal, show }) {
  const yours = html("div", "yours");
  const draw = () => redraw(yours, mine());
  mineChanged.listen(draw, signal);
  draw();
  const company = html("div", "columns company");
  const matches = publicMatches(signal);
  const page = html(
    "div",
    "page lobby",
    html(
      "div",
      "welcome",
      html("h1", {}, "Pick a game"),
      html(
        "p",
        {},
        `${me ? "" : `${howToJoin()} `}The board shows you what you can do. `,
        html("a", { href: "#/tournaments" }, "Play in a tournament"),
        isStaff() && [" · ", html("a", { href: "#/admin" }, "Run the club")],
      ),
    ),
    clubNotice(),
    yours,
    html("div", "games", await Promise.all(games.map(card))),
    company,
    matches.element,
    html(
      "p",
      "small-print",
      html("a", { href: "#/history" }, "Search finished matches"),
      html("a", { href: "#/import" }, "Import a game"),
      !club.members_only && html("a", { href: "docs" }, "The API, for bots"),
      html("span", {}, "YINSH is by Kris Burm and Yspahan by Sébastien Pauchon. Yoté is traditional in West Africa."),
    ),
  );
  show("", page);
  // The company pushes the matches down the page, so only then is it known whether they are in sight.
  gather(company, signal).catch(partFailed).then(matches.follow);
}
