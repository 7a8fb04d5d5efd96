/** Going over a match that has ended. */

import { html, loadSheet } from "../boards/common/dom.js";
import { breakdown, reason } from "../match/ending.js";
import { eventsAfter } from "../match/feed.js";
import { Table } from "../match/table.js";
import { get, post } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { isOver } from "../net/live.js";
import { sleep } from "../net/waiting.js";
import { graph } from "../review/graph.js";
import { lastMistake, mistakes } from "../review/mistakes.js";
import { recordPanel } from "../review/record.js";
import { ensurePlayer } from "../shell/guest.js";
import { button, linkButton, nothing, panel, redraw } from "../ui/controls.js";
import { complain } from "../ui/toast.js";
import { outcome } from "../ui/words.js";

/** @import { Analysis, View } from "../net/types.js" */

const LOOK_MS = 1000;

/** @param {Table} table @param {HTMLElement} chart @param {HTMLElement} list */
async function analyse(table, chart, list) {
  const [path, { signal }] = [`matches/${table.view.id}/analysis`, table];
  const offer = () =>
    redraw(
      chart,
      html(
        "div",
        "plot empty",
        button("Analyse this match", () => follow(true), { kind: "primary" }),
      ),
    );
  const follow = async (/** @type {boolean} */ ask) => {
    try {
      if (ask) await ensurePlayer();
      let found = await (ask ? post(path, {}, { signal }) : get(path, { signal }));
      while (found.status === "pending") {
        redraw(
          chart,
          html("p", { class: "plot empty", role: "status" }, html("span", "spinner"), "The AI is going over it…"),
        );
        await sleep(LOOK_MS, signal);
        found = await get(path, { signal });
      }
      if (found.analysis) present(found.analysis, table, chart, list);
      else offer();
    } catch (error) {
      offer();
      complain(error);
    }
  };
  // It takes the server some seconds, so a passer-by has to ask.
  await follow(table.view.you !== null || table.view.imported);
}

/** @param {Analysis} analysis @param {Table} table @param {HTMLElement} chart @param {HTMLElement} list */
function present(analysis, table, chart, list) {
  const remark = html("div", "remark");
  const draw = () => remark.replaceChildren(lastMistake(analysis, table) ?? "");
  table.rested.listen(draw);
  draw();
  chart.replaceChildren(graph(analysis, table));
  table.steps.after(remark);
  redraw(list, mistakes(analysis, table));
  table.moves.judge(analysis.decisions);
}

/** The way to the analysis board, at the position that is shown. @param {Table} table */
function explore(table) {
  const { game, id } = table.view;
  const link = linkButton("What if?", "", { icon: "fork" });
  table.rested.listen(() => link.setAttribute("href", `#/study/${game}?match=${id}&ply=${table.shown.ply}`));
  return link;
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [id = "", ply], signal, show }) {
  const [events] = await Promise.all([eventsAfter(id, 0, signal), loadSheet("styles/review.css")]);
  /** @type {View} */
  const view = await get(`matches/${id}?min_version=${events.length}`, { signal });
  if (!isOver(view) || view.version > events.length) return location.replace(location.hash.replace("review", "match"));
  const table = await Table.lay(view, events, signal, { send: async () => {} });
  const [chart, list] = [html("div"), html("div", {}, nothing("They are listed here once the match is analysed."))];
  const result = html("p", "result", html("b", {}, `${outcome(view, table.names)}. `), reason(table));
  const scores = breakdown(table);
  const page = html(
    "div",
    { class: "review", "data-game": view.game },
    html(
      "div",
      "match",
      table.heading("Review of "),
      table.seats.element,
      html("div", "notices", html("div", "summary", result, explore(table)), chart),
      table.stage,
      html("div", "history", table.steps, table.moves.element),
    ),
    html("div", "columns", scores && panel("Scores", scores), panel("Mistakes", list), recordPanel(view, signal)),
  );
  show(`Review of ${gameNamed(view.game).title}`, page);
  await table.update(view, events, true);
  table.fitSideways();
  if (ply) await table.go(Number(ply));
  await analyse(table, chart, list);
}
