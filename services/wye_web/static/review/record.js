/** The review's panel on the record: what the audit found, and the downloads. */

import { html } from "../boards/common/dom.js";
import { canHash } from "../match/chain.js";
import { receiptsOf } from "../match/receipts.js";
import { get } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { button, nothing, panel, save } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { explain } from "../ui/toast.js";
import { audit } from "./audit.js";

/** @import { View } from "../net/types.js" */

const NO_CRYPTOGRAPHY =
  "The record cannot be checked on this page: browsers offer their cryptography only on localhost and HTTPS.";

/** @param {import("./audit.js").Finding} finding */
function row({ title, sound, words }) {
  const verdict = sound ? "sound" : sound === null ? "not checked" : "not sound";
  return html(
    "li",
    sound ? "sound" : sound === null ? "unchecked" : "unsound",
    icon(sound ? "tick" : sound === null ? "dash" : "close"),
    html("div", {}, html("b", {}, `${title}: ${verdict}`), html("small", {}, words)),
  );
}

/** @param {View} view @param {AbortSignal} signal */
async function findings({ id, game }, signal) {
  if (!canHash()) return html("p", {}, NO_CRYPTOGRAPHY);
  const [record, { keys }] = await Promise.all([get(`matches/${id}/record`, { signal }), get("keys", { signal })]);
  const found = await audit(record, { id, keys, receipts: receiptsOf(id), hasChance: gameNamed(game).has_chance });
  return html("ul", "findings", found.map(row));
}

/** @param {View} view @param {AbortSignal} signal */
export function recordPanel(view, signal) {
  const place = nothing("Checking the record in this browser…");
  findings(view, signal).then(
    (found) => place.replaceWith(found),
    (error) => place.replaceChildren(explain(error)),
  );
  const name = `${view.game}-${view.id}`;
  const download = async (/** @type {string} */ format, /** @type {string} */ ending) =>
    save(await get(`matches/${view.id}/record?format=${format}`, { signal, file: true }), `${name}.${ending}`);
  const [latest] = Object.entries(receiptsOf(view.id).heads).sort(([, a], [, b]) => b - a);
  return panel(
    "Audit",
    place,
    html("p", "help", "To check all of it away from this server, with every move's legality and the clocks:"),
    html("code", {}, `wye verify ${name}.json${latest ? ` --head ${latest[0]}` : ""}`),
    html(
      "div",
      "buttons",
      button("Signed record", () => download("json", "json"), { icon: "download" }),
      button("Moves as text", () => download("text", "txt"), { icon: "download" }),
    ),
  );
}
