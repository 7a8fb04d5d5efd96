/** Reading a game from a file, to review it. */

import { html } from "../boards/common/dom.js";
import { Problem, post } from "../net/api.js";
import { gameNamed, games } from "../net/games.js";
import { recall, remember } from "../net/storage.js";
import { ensurePlayer } from "../shell/guest.js";
import { panel } from "../ui/controls.js";
import { choose, field, form, input } from "../ui/forms.js";
import { seatName } from "../ui/words.js";

const MOST_BYTES = 5 * 1024 * 1024;
const MOST_REMEMBERED = 20;

/** The server lists imports nowhere. @type {() => {id: string, title: string}[]} */
const earlier = () => recall("imports", []);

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
    if (body.size > MOST_BYTES) throw new Problem("too_large", "That file is over the limit of 5 MB.");
    await ensurePlayer();
    const query = new URLSearchParams({ options, ...(game !== "auto" && { game }) });
    /** @type {import("../net/types.js").View} */
    const view = await post(`imports?${query}`, body, { signal });
    const title = `${gameNamed(view.game).title}: ${view.seats.map(seatName).join(", ")}`;
    remember("imports", [{ id: view.id, title }, ...earlier()].slice(0, MOST_REMEMBERED));
    location.hash = `#/review/${view.id}`;
  });
  const links = earlier().map(({ id, title }) => html("li", {}, html("a", { href: `#/review/${id}` }, title)));
  const page = html(
    "div",
    "page prose",
    html("h1", {}, "Import a game"),
    html("div", "panel", sheet),
    links.length > 0 && panel("Imported in this browser", html("ul", "rows", links)),
  );
  show("Import a game", page);
}
