/** A player's profile. */

import { html, many } from "../boards/common/dom.js";
import { gameIcon, matchList } from "../lobby/rows.js";
import { openSetup } from "../lobby/setup.js";
import { get } from "../net/api.js";
import { gameNamed, games } from "../net/games.js";
import { me } from "../net/session.js";
import { ratingChart } from "../ui/chart.js";
import { button, linkButton, named, nothing, panel, save } from "../ui/controls.js";
import { paged } from "../ui/paged.js";
import { date, presetName } from "../ui/words.js";

/** @import { Profile, Rating, View } from "../net/types.js" */

/** @param {string} id @param {Rating} rating @param {AbortSignal} signal */
async function ratingCard(id, { game, preset, rating, provisional, matches }, signal) {
  const { history } = await get(`players/${id}/ratings/${game}?preset=${preset}&limit=500`, { signal });
  const title = html("a", { href: `#/leaders/${game}/${preset}` }, `${gameNamed(game).title} · ${presetName(preset)}`);
  const count = many(matches, "match", "matches") + (provisional ? ", provisional" : "");
  return html(
    "section",
    "panel",
    html(
      "div",
      "title",
      gameIcon(game, 36),
      html("div", "about", html("h2", {}, title), html("small", {}, count)),
      html("b", "rating", `${rating}${provisional ? "?" : ""}`),
    ),
    ratingChart(history.reverse()),
  );
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = ""], signal, show }) {
  /** @type {Profile} */
  const player = await get(`players/${id}`, { signal });
  const list = (/** @type {View[]} */ views) => (views.length ? matchList(views, id) : nothing("No matches yet."));
  const [matches, ...ratings] = await Promise.all([
    paged(`players/${id}/matches?limit=20`, "matches", list, signal),
    ...player.ratings.map((rating) => ratingCard(id, rating, signal)),
  ]);
  const tags = [player.guest && "guest", player.bot && "bot", player.banned && "banned"];
  const download = async () => save(await get(`players/${id}/records`, { signal, file: true }), `records-${id}.jsonl`);
  const invitations = games.map((game) =>
    button(`Invite to ${game.title}`, () => openSetup(game, "friend", player.name)),
  );
  const page = html(
    "div",
    "page prose",
    html(
      "div",
      {},
      html("h1", {}, named(player.name), ...tags.map((tag) => tag && html("span", "tag", tag))),
      html("small", {}, `Here since ${date(player.created_at)}`),
    ),
    html(
      "div",
      "buttons",
      id === me?.id ? linkButton("Your account", "#/account") : !player.guest && !player.banned && invitations,
      button("All records", download, { icon: "download" }),
    ),
    ratings.length ? html("div", "columns", ratings) : panel("Ratings", nothing("No rated matches yet.")),
    panel("Matches", matches),
  );
  show(player.name, page);
}
