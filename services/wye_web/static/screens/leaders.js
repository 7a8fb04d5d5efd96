/** The leaderboards, and finding a player by name. */

import { html } from "../boards/common/dom.js";
import { completing } from "../lobby/names.js";
import { get, Problem } from "../net/api.js";
import { gameNamed, games } from "../net/games.js";
import { me } from "../net/session.js";
import { grid, named, nothing, tabs } from "../ui/controls.js";
import { form, input } from "../ui/forms.js";
import { paged } from "../ui/paged.js";
import { presetName } from "../ui/words.js";

/** @typedef {{rank: number, id: string, name: string, bot: boolean, rating: number, provisional: boolean, matches: number}} Leader */

/** @param {Leader[]} leaders */
function ranking(leaders) {
  if (!leaders.length)
    return nothing("Nobody has a rating here yet. Take a name, play a rated match, and be the first.");
  const rows = leaders.map(({ rank, id, name, bot, rating, provisional, matches }) => [
    String(rank),
    [
      html("a", { href: `#/player/${id}` }, named(name)),
      bot && html("span", "tag", "bot"),
      id === me?.id && html("span", "tag inviting", "you"),
    ],
    html("b", {}, `${rating}${provisional ? "?" : ""}`),
    String(matches),
  ]);
  return html(
    "div",
    "ranking",
    grid(["Rank", "Player", "Rating", "Matches"], rows),
    html(
      "p",
      "help",
      "A rating with ? is provisional, which lasts for about a dozen matches. Those who miss 90 days of play are left out.",
    ),
  );
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = games[0]?.name ?? "", preset = "default", who = ""], signal, show }) {
  const game = gameNamed(name);
  const links = games.flatMap((each) =>
    Object.keys(each.presets).map((pool) => ({
      label: pool === "default" ? each.title : `${each.title} ${presetName(pool).toLowerCase()}`,
      href: `#/leaders/${each.name}/${pool}/${who}`,
      current: each === game && pool === preset,
    })),
  );
  const search = form(
    [completing("Find a player", input("name", { required: true, type: "search", autocomplete: "off" }))],
    "Find",
    async (values) => {
      const [player] = (await get(`names?${new URLSearchParams({ prefix: values.name ?? "" })}`, { signal })).players;
      if (!player) throw new Problem("unknown_player", "Nobody has that name.");
      location.hash = `#/player/${player.id}`;
    },
    "",
  );
  const kinds = Object.entries({ "": "Everybody", people: "People", bots: "Bots" }).map(([kind, label]) => ({
    label,
    href: `#/leaders/${name}/${preset}/${kind}`,
    current: kind === who,
  }));
  const list = await paged(
    `leaderboards/${name}?preset=${preset}&limit=50${who && `&who=${who}`}`,
    "players",
    ranking,
    signal,
  );
  const page = html(
    "div",
    "page prose",
    html("h1", {}, "Leaders"),
    tabs("Leaderboards", links),
    html("div", "panel", tabs("Kinds of player", kinds), list),
    html("div", "panel inline", search),
  );
  show("Leaders", page);
}
