/** Following a link that works once: an invitation to the club, or the reset of a password. */

import { html } from "../boards/common/dom.js";
import { post } from "../net/api.js";
import { club } from "../net/club.js";
import { become, me } from "../net/session.js";
import { clubNotice } from "../shell/notice.js";
import { named, panel } from "../ui/controls.js";
import { form } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { nameField, newPassword } from "./account.js";

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [kind, code], show }) {
  const joins = kind === "join";
  const enter = async (/** @type {object} */ values) => {
    const body = { ...values, [joins ? "invitation" : "code"]: code };
    const session = await post(joins ? "players" : "password-resets", body, { once: true });
    location.replace("#/");
    become(session);
    toast(`Welcome, ${session.name}.`);
  };
  const title = joins ? `Join ${club.club_name || "the club"}` : "Set a new password";
  const help = joins ? "This invitation works once." : "This link works once. It signs you in here, and out elsewhere.";
  const sheet = joins
    ? form([nameField(), newPassword("password", "Password")], "Join", enter)
    : form([newPassword("password", "New password")], "Set it and sign in", enter);
  const present = me && html("p", {}, "This browser is signed in as ", named(me.name), ", and going on ends that.");
  const card = panel(joins ? "Choose a name" : "Choose a password", html("p", "help", help), present, sheet);
  show(title, html("div", "page prose", html("h1", {}, named(title)), joins && clubNotice(), card));
}
