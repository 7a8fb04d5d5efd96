import { html } from "../boards/common/dom.js";
import { byTouch, DOUBLE_TAP_MS, hold } from "../boards/common/steady.js";
import { button } from "./controls.js";
import { newId } from "./forms.js";

/** @import { Child } from "../boards/common/dom.js" */

/** Opens a dialog, which is gone once it closes. @param {string} title @param {Child} content */
export function openDialog(title, content, kind = "") {
  const heading = html("h2", { id: newId() }, title);
  const close = button("", () => dialog.close(), { kind: "quiet", icon: "close", name: "Close" });
  /** @type {HTMLDialogElement} */
  const dialog = html(
    "dialog",
    { class: kind, "aria-labelledby": heading.id },
    html("div", "dialog-top", heading, close),
    html("div", { class: "dialog-body", tabindex: kind === "reading" && 0 }, content),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  // The second half of the double tap that opened it must neither answer it nor close it.
  if (byTouch) hold(dialog, DOUBLE_TAP_MS);
  setTimeout(() => dialog.setAttribute("closedby", "any"), DOUBLE_TAP_MS);
  return dialog;
}

/** @type {(title: string, words: string, yes: string) => Promise<boolean>} */
export const confirmed = (title, words, yes) =>
  new Promise((resolve) => {
    const no = button("Cancel", () => dialog.close());
    const buttons = html(
      "div",
      "submit",
      no,
      button(yes, () => dialog.close("yes"), { kind: "danger" }),
    );
    const dialog = openDialog(title, [html("p", {}, words), buttons], "narrow");
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
    no.focus();
  });
