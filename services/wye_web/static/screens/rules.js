/** How to play each game. */

import { html } from "../boards/common/dom.js";
import { gameIcon } from "../lobby/rows.js";
import { openSetup } from "../lobby/setup.js";
import { gameNamed, games, ruleOptions, rulesOf } from "../net/games.js";
import { button, linkButton, panel, tabs } from "../ui/controls.js";

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = games[0]?.name ?? ""], show }) {
  const game = gameNamed(name);
  const title = `How to play ${game.title}`;
  const links = games.map((each) => ({ label: each.title, href: `#/rules/${each.name}`, current: each === game }));
  const options = ruleOptions(game).map(([, option]) => [
    html("dt", {}, option.title),
    html("dd", {}, option.description),
  ]);
  const play = button("Play the AI", () => openSetup(game, "ai"), { kind: "primary", icon: "ai" });
  const learn = game.has_lesson && linkButton("Take the lesson", `#/learn/${name}`, { icon: "hint" });
  const page = html(
    "div",
    "page prose",
    tabs("Games", links),
    html("div", "title", gameIcon(name, 48), html("h1", {}, title), learn, play),
    html(
      "div",
      "buttons",
      game.has_puzzles && linkButton("Puzzles", `#/puzzles/${name}`, { icon: "tick" }),
      linkButton("Analysis board", `#/study/${name}`, { icon: "chart" }),
    ),
    html("section", "panel", html("h2", "unseen", "The rules"), await (await rulesOf(name)).rules()),
    panel("Options that a table may choose", html("dl", {}, options)),
  );
  show(title, page);
}
