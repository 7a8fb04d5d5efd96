/** Reading a game from a file, to review it. */

import { html } from "../boards/common/dom.js";
import { del, Problem, post, unlessNoArchive } from "../net/api.js";
import { gameNamed, games } from "../net/games.js";
import { me } from "../net/session.js";
import { ensurePlayer } from "../shell/guest.js";
import { route } from "../shell/router.js";
import { button, nothing, panel } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { choose, field, form, input } from "../ui/forms.js";
import { paged } from "../ui/paged.js";
import { ago, seatName } from "../ui/words.js";

/** @import { View } from "../net/types.js" */

const MAX_BYTES = 5 * 1024 * 1024;

/** @param {View} view */
function row(view) {
  const title = `${gameNamed(view.game).title}: ${view.seats.map(seatName).join(", ")}`;
  const link = html(
    "a",
    { class: "about", href: `#/review/${view.id}` },
    html("b", {}, title),
    html("small", {}, ago(view.updated_at)),
  );
  const remove = async () => {
    if (!(await confirmed("Delete this import?", `${title}. Its link will stop working.`, "Delete"))) return;
    await del(`imports/${view.id}`);
    await route();
  };
  return html("li", {}, html("div", {}, link, button("Delete", remove, { name: `Delete ${title}` })));
}

/** @param {View[]} views */
const list = (views) => (views.length ? html("ul", "rows", views.map(row)) : nothing("None yet."));

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ signal, show }) {
  const file = input("", { type: "file" });
  const named = games.map(({ name, title }) => ({ value: name, label: title }));
  const fields = [
    field("A file", file, "Boardspace SGF, YINSH notation, a list of actions, or a record from any Wye server."),
    field("Or the moves", html("textarea", { name: "moves", rows: 5, spellcheck: "false" })),
    choose("game", "Game", [{ value: "auto", label: "Work it out" }, ...named], "auto"),
    field("Options (optional)", input("options"), "Any that the file does not give, such as players=3,long_days=true."),
  ];
  const sheet = form(fields, "Import and review", async ({ moves = "", game = "auto", options = "" }) => {
    const body = file.files?.[0] ?? new Blob([moves]);
    if (!body.size) throw new Problem("empty", "Choose a file, or paste the moves.");
    if (body.size > MAX_BYTES) throw new Problem("too_large", "That file is over the limit of 5 MB.");
    await ensurePlayer();
    const query = new URLSearchParams({ options, ...(game !== "auto" && { game }) });
    /** @type {View} */
    const view = await post(`imports?${query}`, body, { signal });
    location.hash = `#/review/${view.id}`;
  });
  const earlier = me && (await paged("imports?limit=20", "matches", list, signal).catch(unlessNoArchive));
  const page = html(
    "div",
    "page prose",
    html("h1", {}, "Import a game"),
    html("div", "panel", sheet),
    earlier && panel("Your imports", earlier),
  );
  show("Import a game", page);
}
