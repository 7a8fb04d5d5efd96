/** What all the staff's panels share: asking why, and showing a link that works once. */

import { html } from "../boards/common/dom.js";
import { del, post } from "../net/api.js";
import { named } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { choose, copyable, field, form, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { date } from "../ui/words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Names } from "./types.js" */

export const IN_THE_LOG = "The other staff can read this in the log.";
export const IN_THE_RECORD = "Everybody can read this, and it stays in the record for ever.";

/**
 * Opens a dialog that does an act once it has a reason.
 * @param {string} title @param {string} label @param {(values: Record<string, string>) => Promise<unknown>} act
 * @param {{fields?: Child[], help?: string, kind?: string, why?: string}} more
 */
export function askWhy(title, label, act, { fields = [], help = IN_THE_LOG, kind = "primary", why = "Why" } = {}) {
  const reason = field(why, input("why", { required: true, maxlength: 500, autocomplete: "off" }), help);
  const done = async (/** @type {Record<string, string>} */ values) => {
    await act(values);
    dialog.close();
  };
  const dialog = openDialog(title, form([...fields, reason], label, done, kind), "narrow");
  dialog.querySelector("input")?.focus();
  return dialog;
}

/** @param {string} title @param {{path: string, expires_at: number}} link */
export function showLink(title, { path, expires_at }) {
  const words = `It works once, until ${date(expires_at)}, for whoever has it. It is not shown again.`;
  const address = new URL(`.${path}`, location.href).href;
  openDialog(title, [html("p", {}, words), copyable("The link", address)], "narrow");
}

/** @param {string | null} id @param {Names} names */
export const memberLink = (id, names) =>
  id && names[id] ? html("a", { href: `#/admin/${id}` }, named(names[id])) : "a former player";

/** @param {string} message @param {() => unknown} done */
export function askToDelete(message, done) {
  const remove = (/** @type {object} */ values) => del(`admin/messages/${message}`, values).then(done);
  askWhy("Delete this message", "Delete it", remove, { kind: "danger" });
}

/** @param {string} player */
export function askToSilence(player) {
  const spans = { 1: "An hour", 24: "A day", 168: "A week", 8760: "A year", 0: "Lift it" };
  const choices = Object.entries(spans).map(([value, label]) => ({ value, label }));
  const silence = async (/** @type {Record<string, string>} */ { why, hours }) => {
    await post(`admin/players/${player}/silence`, { why, hours: Number(hours) });
    toast(Number(hours) ? "They are silenced." : "They can write again.");
  };
  askWhy("Silence in every chat", "Apply", silence, { fields: [choose("hours", "For", choices, 24)] });
}
