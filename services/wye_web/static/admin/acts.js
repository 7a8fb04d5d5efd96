/** What all the staff's panels share: asking why, and showing a link that works once. */

import { html } from "../boards/common/dom.js";
import { named } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { copyable, field, form, input } from "../ui/forms.js";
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
