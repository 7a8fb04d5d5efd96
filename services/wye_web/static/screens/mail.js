/** Following a link in an e-mail: to confirm the address, or to unsubscribe it. */

import { html } from "../boards/common/dom.js";
import { post } from "../net/api.js";
import { button, linkButton, redraw } from "../ui/controls.js";

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [kind, code], signal, show }) {
  const page = html("div", { class: "page apology", role: "status" });
  /** @type {(title: string, words: string, way?: HTMLElement) => void} */
  const say = (title, words, way = linkButton("Your account", "#/account")) =>
    redraw(page, html("h1", {}, title), html("p", {}, words), way);
  const confirm = async () => {
    await post("email-confirmations", { code }, { signal, once: true });
    say("Your address is confirmed", "Alerts will come to it while you are away.");
  };
  if (kind === "unsubscribe") {
    await post(`unsubscribe/${code}`, {}, { signal });
    say("You are unsubscribed", "No more alerts will come by e-mail. Your account can turn them on again.");
  } else {
    // It takes a press, since some mail filters open every link.
    say(
      "Confirm your address",
      "It will get alerts, and can reset your password.",
      button("Confirm", confirm, { kind: "primary" }),
    );
  }
  show("E-mail", page);
}
