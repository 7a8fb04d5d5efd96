/** A player's rated matches beside the engine's view of them, and the voiding of them all. */

import { html, many } from "../boards/common/dom.js";
import { get, post } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { every } from "../net/waiting.js";
import { button, grid, named, nothing, panel, redraw } from "../ui/controls.js";
import { field, form, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { date, ordinal, seatName } from "../ui/words.js";
import { askWhy, IN_THE_RECORD } from "./acts.js";

/** @import { Compared, Evidence, Member, Play } from "./types.js" */

const POLL_MS = 4000;
const CAUTION =
  "This is evidence, not a verdict. Strong players agree with the engine often, easy positions raise everybody's " +
  "figures, and a few matches prove little. Replay some matches, and hear the player, before you act.";

/** @type {(value: number | null, words: (value: number) => string) => string} */
const shown = (value, words) => (value === null ? "–" : words(value));
const agreement = (/** @type {Play} */ play) => shown(play.agreement, (share) => `${Math.round(share * 100)}%`);
const time = (/** @type {Play} */ play) => shown(play.median_ms, (ms) => `${(ms / 1000).toFixed(1)} s`);

/** @type {[string, (play: Play) => string][]} */
const MEASURES = [
  ["Moves that the engine judged", (play) => String(play.judged)],
  ["Its first choice", agreement],
  ["Prospects lost a move", (play) => shown(play.mean_loss, (loss) => `${(loss * 100).toFixed(1)}%`)],
  ["Usual time a move", time],
  ["Spread of the times (0 is clockwork)", (play) => shown(play.spread, (spread) => spread.toFixed(2))],
];

/** @param {Compared} compared @param {string} id */
function row({ match, analysis, player, opponents }, id) {
  const seat = match.seats.findIndex((each) => each.player === id);
  const others = match.seats.filter((_, index) => index !== seat).map(seatName);
  const facts = `${gameNamed(match.game).title} · ${ordinal(match.places[seat] ?? 0)} · ${date(match.created_at)}`;
  const link = html(
    "span",
    "about",
    html("a", { href: `#/review/${match.id}` }, named(others.join(", "))),
    html("small", {}, facts),
  );
  const chosen = analysis === "pending" ? "Under way" : `${agreement(player)} / ${agreement(opponents)}`;
  return [link, chosen, `${time(player)} / ${time(opponents)}`];
}

/** @param {Member} member @param {AbortSignal} signal */
export async function evidence({ id }, signal) {
  const [path, findings] = [`admin/players/${id}`, html("div", "paged")];
  /** @type {{since: number, until?: number}} */
  let period = { since: 0 };
  let pending = false;
  const voidAll = async (/** @type {object} */ values) => {
    const { voided, left } = await post(`${path}/void`, { ...values, ...period });
    toast(
      `Voided ${many(voided.length, "match", "matches")}.${left ? ` ${left} could not be voided at once, or by you.` : ""}`,
    );
    await refresh();
  };
  const refresh = async () => {
    const query = Object.entries(period)
      .map((pair) => pair.join("="))
      .join("&");
    /** @type {Evidence} */
    const { rated, matches, player, opponents } = await get(`${path}/evidence?${query}`, { signal });
    pending = matches.some(({ analysis }) => analysis === "pending");
    if (!rated) return redraw(findings, nothing("No rated match in this period."));
    const count = many(rated, "rated match", "rated matches");
    const warning = html("p", {}, "They count for nobody, and all ratings are refunded. This cannot be undone.");
    const ask = () =>
      askWhy(`Void ${count}`, "Void them", voidAll, { fields: [warning], help: IN_THE_RECORD, kind: "danger" });
    redraw(
      findings,
      html("p", {}, `${count} in this period. The figures cover ${matches.length}, the newest that are over.`),
      grid(
        ["Measure", "This player", "Opponents"],
        MEASURES.map(([title, read]) => [title, read(player), read(opponents)]),
      ),
      grid(
        ["Against", "First choice", "Time a move"],
        matches.map((each) => row(each, id)),
      ),
      html("p", "help", "In each pair, the first figure is this player's, and the second the opponents'."),
      html(
        "div",
        "buttons",
        matches.some(({ analysis }) => analysis === "none") &&
          button("Have the engine go over them", () => post(`${path}/evidence`, period).finally(refresh), {
            kind: "primary",
          }),
        button(`Void ${count}`, ask),
      ),
    );
  };
  const narrow = (/** @type {Record<string, string>} */ { from, to }) => {
    const since = from ? Math.max(0, new Date(`${from}T00:00`).getTime()) : 0;
    period = to ? { since, until: new Date(`${to}T24:00`).getTime() } : { since };
    return refresh();
  };
  await refresh();
  every(POLL_MS, () => pending && refresh().catch(() => null), signal);
  const days = [field("From", input("from", { type: "date" })), field("To", input("to", { type: "date" }))];
  return panel(
    "Beside the engine",
    html("p", "help", CAUTION),
    html("div", "inline", form(days, "Show this period", narrow, "")),
    findings,
  );
}
