/** A player's profile. */

import { html, many } from "../boards/common/dom.js";
import { gameIcon, matchList } from "../lobby/rows.js";
import { openSetup } from "../lobby/setup.js";
import { get, unlessNoArchive } from "../net/api.js";
import { gameNamed, games } from "../net/games.js";
import { me } from "../net/session.js";
import { blockButton } from "../social/privacy.js";
import { ratingChart } from "../ui/chart.js";
import { button, grid, linkButton, named, nothing, panel, save } from "../ui/controls.js";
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

/**
 * A player's wins, draws and losses in each game, each a link to those matches.
 * @param {string} title @param {{player: string, opponent?: string}} who @param {AbortSignal} signal
 */
async function totalsCard(title, { player, opponent }, signal) {
  const against = opponent ? `opponent=${opponent}` : "";
  const stats = await get(`players/${player}/stats?${against}`, { signal }).catch(unlessNoArchive);
  const played = games.filter(({ name }) => stats?.games[name].played);
  const rows = played.map(({ name, title }) => {
    /** @param {string} result */
    const link = (result) => {
      const href = `#/history?${[`player=${player}`, against, `game=${name}`, `result=${result}`].filter(Boolean).join("&")}`;
      const count = stats.games[name][result];
      return count ? html("a", { href, "aria-label": `${title}: ${count} ${result}` }, count.toLocaleString()) : "0";
    };
    return [title, stats.games[name].played.toLocaleString(), ...["won", "drawn", "lost"].map(link)];
  });
  return rows.length > 0 && panel(title, grid(["Game", "Played", "Won", "Drawn", "Lost"], rows));
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = ""], signal, show }) {
  /** @type {Profile} */
  const player = await get(`players/${id}`, { signal });
  const list = (/** @type {View[]} */ views) => (views.length ? matchList(views, id) : nothing("No matches yet."));
  const [matches, totals, between, ...ratings] = await Promise.all([
    paged(`players/${id}/matches?limit=20`, "matches", list, signal),
    totalsCard("Results", { player: id }, signal),
    me && me.id !== id && totalsCard("Your results against them", { player: me.id, opponent: id }, signal),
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
      me && me.id !== id && (await blockButton(id, signal)),
    ),
    totals && html("div", "columns totals", totals, between),
    ratings.length ? html("div", "columns", ratings) : panel("Ratings", nothing("No rated matches yet.")),
    panel(
      "Matches",
      html(
        "div",
        "buttons",
        linkButton("Search them", `#/history?player=${id}`),
        button("All records", download, { icon: "download" }),
      ),
      matches,
    ),
  );
  show(player.name, page);
}
