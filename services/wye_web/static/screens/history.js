/** Searching finished matches. The address holds the whole search, so it can be shared. */

import { html, loadSheet } from "../boards/common/dom.js";
import { matchList } from "../lobby/rows.js";
import { get, Problem } from "../net/api.js";
import { games } from "../net/games.js";
import { button, nothing, panel, save } from "../ui/controls.js";
import { choose, field, form, input } from "../ui/forms.js";
import { paged } from "../ui/paged.js";

/** @import { Profile, View } from "../net/types.js" */

/** @param {Record<string, string | undefined>} fields */
const queryOf = (fields) =>
  new URLSearchParams(
    /** @type {string[][]} */ (Object.entries(fields).filter(([, value]) => value && value !== "any")),
  );

/** When a day begins on this device, or a later one. @param {string | undefined} day */
function startOf(day, later = 0) {
  const start = new Date(`${day}T00:00`);
  return Number.isNaN(start.getTime()) ? "" : String(Math.max(0, start.setDate(start.getDate() + later)));
}

/** @param {string} name @param {Profile | null} shown The one whose name the box began with, who may be a guest. */
async function idOf(name, shown) {
  if (!name.trim() || name === shown?.name) return name.trim() && shown?.id;
  const [found] = (await get(`players?${new URLSearchParams({ name })}`)).players;
  if (!found) throw new Problem("unknown_player", `Nobody has the name ${name}.`);
  return found.id;
}

/** @param {Record<string, string>} search @param {Profile | null} player @param {Profile | null} opponent */
function filters(search, player, opponent) {
  /** @type {(name: string, legend: string, labels: Record<string, string>) => HTMLElement} */
  const oneOf = (name, legend, labels) => {
    const choices = Object.entries({ any: "Any", ...labels }).map(([value, label]) => ({ value, label }));
    return choose(name, legend, choices, search[name]);
  };
  /** @type {(name: string, who: Profile | null) => HTMLElement} */
  const nameBox = (name, who) => input(name, { type: "search", value: who?.name, placeholder: "Anybody" });
  const dayBox = (/** @type {string} */ name) => input(name, { type: "date", value: search[name], max: "2200-01-01" });
  const fields = [
    html("div", "pair", field("Player", nameBox("player", player)), field("Opponent", nameBox("opponent", opponent))),
    html("div", "pair", field("From", dayBox("from")), field("To", dayBox("to"))),
    oneOf("game", "Game", Object.fromEntries(games.map(({ name, title }) => [name, title]))),
    oneOf("result", "The player's result", { won: "Won", drawn: "Drawn", lost: "Lost" }),
    oneOf("rated", "Kind", { true: "Rated", false: "Casual" }),
  ];
  return form(fields, "Search", async (values) => {
    const ids = {
      player: await idOf(values.player ?? "", player),
      opponent: await idOf(values.opponent ?? "", opponent),
    };
    if (!ids.player && (ids.opponent || values.result))
      throw new Problem("no_player", "Name a player to search by opponent or result.");
    location.hash = `#/history?${queryOf({ ...values, ...ids })}`;
  });
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [address = ""], signal, show }) {
  const search = Object.fromEntries(new URLSearchParams(address));
  /** @type {(id: string | undefined) => Promise<Profile | null>} */
  const profile = async (id) => (id ? get(`players/${encodeURIComponent(id)}`, { signal }) : null);
  const [player, opponent] = await Promise.all([
    profile(search.player),
    profile(search.opponent),
    loadSheet("styles/history.css"),
  ]);
  const { game, rated, result } = search;
  const dates = { since: startOf(search.from), until: startOf(search.to, 1) };
  const query = queryOf({ game, rated, result, opponent: opponent?.id, ...dates });
  const path = player ? `players/${player.id}/matches?${query}` : `matches?status=finished&${query}`;
  const list = (/** @type {View[]} */ views) =>
    views.length ? matchList(views, player?.id) : nothing("No match fits.");
  /** @type {(label: string, format: string) => HTMLElement} */
  const download = (label, format) => {
    const file = () => get(`players/${player?.id}/records?format=${format}&${query}`, { signal, file: true });
    return button(label, async () => save(await file(), `wye-${player?.id}.${format}`), { icon: "download" });
  };
  const found = panel(
    "Matches",
    await paged(`${path}&limit=20`, "matches", list, signal),
    player && html("div", "buttons", download("Results as CSV", "csv"), download("Signed records", "jsonl")),
  );
  const page = html(
    "div",
    "page",
    html("h1", {}, "History"),
    html("div", "finder", html("div", "panel", filters(search, player, opponent)), found),
  );
  show("History", page);
  // On a phone the form fills the screen.
  if (address && found.getBoundingClientRect().top > innerHeight / 2) found.scrollIntoView();
}
