/** Taking a name, signing in, and looking after an account and its tokens. */

import { html } from "../boards/common/dom.js";
import { del, get, post } from "../net/api.js";
import { myMatches } from "../net/live.js";
import { become, me } from "../net/session.js";
import { signUp } from "../shell/guest.js";
import { route } from "../shell/router.js";
import { button, linkButton, named, panel, redraw } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { copyable, field, form, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { date } from "../ui/words.js";

/** @typedef {{id: string, kind: string, name: string, created_at: number}} Token */

const ONCE = { once: true };

const nameField = () =>
  field(
    "Name",
    input("name", { required: true, autocomplete: "username", autocapitalize: "none", spellcheck: "false" }),
  );

/** @param {string} label */
const oldPassword = (label) =>
  field(label, input("password", { type: "password", required: true, autocomplete: "current-password" }));

/** @param {string} name @param {string} label */
const newPassword = (name, label) =>
  field(
    label,
    input(name, { type: "password", required: true, minlength: 8, autocomplete: "new-password" }),
    "At least 8 characters. Wye has no email address for you, so a lost password cannot be reset.",
  );

function forStrangers() {
  const takeName = form([nameField(), newPassword("password", "Password")], "Take this name", async (account) => {
    const guest = me;
    if (guest) become({ ...guest, ...(await post("me/account", account)) });
    else await signUp(account);
    toast(`Welcome, ${me?.name}.`);
    location.hash = "#/";
  });
  const signIn = form([nameField(), oldPassword("Password")], "Sign in", async (account) => {
    const warning = "You have matches going as a guest. If you sign in, you cannot come back to them.";
    if (myMatches.size && !(await confirmed("Leave your matches behind?", warning, "Sign in"))) return;
    const session = await post("sessions", account, ONCE);
    location.hash = "#/";
    become(session);
  });
  const why = `A name gives you ratings, and lets you play from any device.${me ? " Your matches stay yours." : ""}`;
  return html("div", "columns", panel("New here?", html("p", "help", why), takeName), panel("Have a name?", signIn));
}

/** @param {AbortSignal} signal */
async function tokensPanel(signal) {
  const [list, issued] = [html("ul", "rows"), html("div", { class: "issued", role: "status" })];
  /** @param {Token} token */
  const row = ({ id, kind, name, created_at }) => {
    const title = kind === "api" ? name : "A sign-in";
    const revoke = async () => {
      if (!(await confirmed("Revoke this token?", "Whatever uses it is signed out, even this browser.", "Revoke")))
        return;
      await del(`me/tokens/${id}`);
      issued.replaceChildren();
      await refresh();
    };
    const about = html("span", "about", html("b", {}, named(title)), html("small", {}, `Since ${date(created_at)}`));
    return html(
      "li",
      { "data-token": id },
      html("div", {}, about, button("Revoke", revoke, { name: `Revoke ${title}` })),
    );
  };
  const refresh = async () => redraw(list, (await get("me/tokens", { signal })).tokens.map(row));
  const make = async (/** @type {object} */ values, /** @type {HTMLFormElement} */ sheet) => {
    const { token } = await post("me/tokens", values, { signal });
    issued.replaceChildren(html("p", {}, "Copy it now. It is not shown again."), copyable("Your new token", token));
    sheet.reset();
    await refresh();
  };
  await refresh();
  return panel(
    "Tokens",
    html("p", "help", "A token lets a program play as you through ", html("a", { href: "docs" }, "the API"), "."),
    list,
    html(
      "div",
      "inline",
      form([field("Name of a new token", input("name", { required: true }))], "Make a token", make, ""),
    ),
    issued,
  );
}

function passwordPanel() {
  const fields = [oldPassword("Present password"), newPassword("new_password", "New password")];
  const change = async (/** @type {object} */ values) => {
    await post("me/password", values);
    toast("Your password is changed, and your other browsers are signed out.");
    route();
  };
  return panel("Password", form(fields, "Change the password", change, ""));
}

function erase() {
  const warning = html("p", {}, "You resign your matches, and your name is freed. The records stay, without it.");
  const erasing = async (/** @type {object} */ values) => {
    await del("me", values);
    become(null);
    toast("Your account is erased.");
  };
  const fields = [warning, !me?.guest && oldPassword("Password")];
  openDialog("Erase your account?", form(fields, "Erase it for good", erasing, "danger"), "narrow");
}

async function becomeBot() {
  const [known, warning] = [me, "Everybody will see that a program plays on this account. This cannot be undone."];
  if (!known || !(await confirmed("Mark this account as a bot?", warning, "Mark it"))) return;
  become({ ...known, ...(await post("me/bot")) });
  route();
}

async function signOut() {
  // A banned player's every request is refused, and they may still leave.
  await del("sessions/current", {}, ONCE).catch((error) => error.code === "banned" || Promise.reject(error));
  become(null);
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ signal, show }) {
  const member = me !== null && !me.guest;
  const page = html(
    "div",
    "page prose",
    html("h1", {}, me ? named(me.name) : "Your account"),
    me &&
      html(
        "div",
        "buttons",
        linkButton("Profile and matches", `#/player/${me.id}`),
        member && button("Sign out", signOut),
      ),
    member ? [await tokensPanel(signal), passwordPanel()] : forStrangers(),
    me &&
      panel(
        "For good",
        html(
          "div",
          "buttons",
          member && !me.bot && button("Mark as a bot", becomeBot),
          button("Erase the account", erase),
        ),
      ),
  );
  show("Your account", page);
}
