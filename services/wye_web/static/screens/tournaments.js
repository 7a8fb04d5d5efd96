/** The lists of tournaments, and the way to organise one. */

import { html, loadSheet, many } from "../boards/common/dom.js";
import { gameIcon } from "../lobby/rows.js";
import { games } from "../net/games.js";
import { me } from "../net/session.js";
import { openSetup } from "../tournament/setup.js";
import { facts, moment } from "../tournament/words.js";
import { button, named, nothing, panel } from "../ui/controls.js";
import { paged } from "../ui/paged.js";

/** @import { Summary } from "../tournament/types.js" */

const LISTS = [
  { path: "me/tournaments?limit=5", title: "Yours", none: "You have joined none, and organised none." },
  { path: "tournaments?limit=10&status=waiting", title: "Coming up", none: "None is planned." },
  { path: "tournaments?limit=10&status=playing", title: "Being played", none: "None is being played." },
  { path: "tournaments?limit=10&status=finished", title: "Finished", none: "None has been finished yet." },
];
const STATES = { waiting: "Open", playing: "Playing", finished: "Results", cancelled: "Cancelled" };

/** @param {Summary} tournament */
function row(tournament) {
  const { id, name, game, status, players, starts_at } = tournament;
  const turnout = [many(players, "player"), starts_at && moment(starts_at)].filter(Boolean).join(" · ");
  const lines = [facts(tournament), turnout].map((words) => html("small", {}, words));
  const link = html(
    "a",
    { href: `#/tournament/${id}` },
    gameIcon(game, 36),
    html("span", "about", html("b", {}, named(name)), lines),
    html("span", status === "waiting" ? "tag inviting" : "tag", STATES[status]),
  );
  return html("li", {}, link);
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ signal, show }) {
  const lists = LISTS.slice(me ? 0 : 1).map(async ({ path, title, none }) => {
    const list = (/** @type {Summary[]} */ found) =>
      found.length ? html("ul", "rows", found.map(row)) : nothing(none);
    return panel(title, await paged(path, "tournaments", list, signal));
  });
  const [panels] = await Promise.all([Promise.all(lists), loadSheet("styles/tournament.css")]);
  const ways = games.map((game) =>
    button(game.title, () => openSetup(game), { name: `Organise a tournament: ${game.title}`, kind: "primary" }),
  );
  const organise = panel(
    "Organise a tournament",
    html("p", "help", "A Swiss, a round robin or an arena, with standings that anybody can verify."),
    html("div", "buttons", ways),
  );
  show("Tournaments", html("div", "page prose", html("h1", {}, "Tournaments"), organise, panels));
}
