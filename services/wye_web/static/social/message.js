/** What can be done about a message and its author. */

import { askToDelete, askToSilence } from "../admin/acts.js";
import { openMessageReport } from "../admin/reporting.js";
import { html } from "../boards/common/dom.js";
import { post } from "../net/api.js";
import { isStaff } from "../net/club.js";
import { me } from "../net/session.js";
import { button, linkButton, named } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import { moment } from "../ui/words.js";

/** @param {import("./chat.js").Message} message @param {() => unknown} changed */
export function openMessage(message, changed) {
  const { id, player, name, text, at } = message;
  /** @type {(label: string, task: () => unknown) => HTMLElement} */
  const choice = (label, task) =>
    button(label, () => {
      dialog.close();
      return task();
    });
  /** @param {boolean} chat_only */
  const block = async (chat_only) => {
    await post("me/blocks", { player, chat_only });
    toast(`${chat_only ? "Muted" : "Blocked"}. You can undo this in your account.`, "#/account");
    changed();
  };
  const isOthers = me !== null && player !== me.id;
  const buttons = html(
    "div",
    "buttons",
    linkButton("Profile", `#/player/${player}`),
    isOthers && [
      choice("Mute", () => block(true)),
      choice("Block", () => block(false)),
      choice("Report", () => openMessageReport(message)),
    ],
    isStaff() && choice("Delete", () => askToDelete(id, changed)),
    isStaff() && isOthers && choice("Silence", () => askToSilence(player)),
  );
  const dialog = openDialog(
    name,
    [html("p", "quoted", named(text), html("br"), html("small", {}, moment(at))), buttons],
    "narrow",
  );
}
