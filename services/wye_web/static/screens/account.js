/** Taking a name, signing in, and looking after an account and its tokens. */

import { html } from "../boards/common/dom.js";
import { del, get, post } from "../net/api.js";
import { club, howToJoin, isShutOut, isStaff } from "../net/club.js";
import { myMatches } from "../net/live.js";
import { become, me } from "../net/session.js";
import { forgetPlayer } from "../net/storage.js";
import { inOwnWords } from "../shell/guest.js";
import { clubNotice } from "../shell/notice.js";
import { route, wayBack } from "../shell/router.js";
import { endSearches } from "../shell/seeking.js";
import { alertsPanel, askForReset } from "../social/alerts.js";
import { privacyPanel } from "../social/privacy.js";
import { button, linkButton, named, panel, redraw } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { check, copyable, field, form, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { moment } from "../ui/words.js";

/** @typedef {{id: string, kind: string, name: string, created_at: number, play_only: boolean, made_by: string[]}} Token */

const ONCE = { once: true };

export const nameField = () =>
  field(
    "Name",
    input("name", { required: true, autocomplete: "username", autocapitalize: "none", spellcheck: "false" }),
  );

/** @param {string} label */
const oldPassword = (label) =>
  field(label, input("password", { type: "password", required: true, autocomplete: "current-password" }));

/** @param {string} name @param {string} label */
export const newPassword = (name, label) =>
  field(
    label,
    input(name, { type: "password", required: true, minlength: 8, autocomplete: "new-password" }),
    "At least 8 characters.",
  );

/** @param {Record<string, string>} account */
const signUp = (account) =>
  post("players", account, ONCE).catch(async (error) => {
    // The name may be the player's own, from a try whose reply was lost.
    const { name, password } = account;
    const session = error.code === "name_taken" && (await post("sessions", { name, password }, ONCE).catch(() => null));
    return session || inOwnWords(error);
  });

/** Whether a guest has played or imported anything. */
async function hasMatches() {
  const lists = [`players/${me?.id}/matches?limit=1`, "imports?limit=1"];
  const pages = await Promise.all(lists.map((path) => get(path, ONCE).catch(() => null)));
  return myMatches.size > 0 || pages.some((page) => page?.matches.length);
}

function forStrangers() {
  const isAtTheDoor = isShutOut();
  const code =
    !me && club.club_code_needed && field("Club code", input("club_code", { required: true, autocomplete: "off" }));
  const takeName = form([nameField(), newPassword("password", "Password"), code], "Take this name", async (account) => {
    const guest = me;
    if (guest) become({ ...guest, ...(await post("me/account", account)) });
    else become(await signUp(account));
    toast(`Welcome, ${me?.name}.`);
    if (!isAtTheDoor || location.hash === "#/account") location.hash = wayBack;
  });
  const signIn = form([nameField(), oldPassword("Password")], "Sign in", async (account) => {
    const warning = "You have matches as a guest. If you sign in, you lose them. Taking a name keeps them.";
    if (me && (await hasMatches()) && !(await confirmed("Leave your matches behind?", warning, "Sign in"))) return;
    const session = await post("sessions", account, ONCE);
    await endSearches();
    if (!isAtTheDoor || location.hash === "#/account") location.hash = wayBack;
    become(session);
  });
  const why = `A name gives you ratings, and lets you play from any device.${me ? " Your matches stay yours." : ""}`;
  const isClosed = !me && (club.members_only || club.club_code_needed);
  const lost = "Lost your password? Ask this server's staff for a link that sets a new one.";
  return html(
    "div",
    "columns",
    panel("New here?", html("p", "help", isClosed ? howToJoin() : why), (!isAtTheDoor || code) && takeName),
    panel(
      "Have a name?",
      signIn,
      html("p", "help", lost),
      club.mail && html("div", "buttons", button("Get a link by e-mail", askForReset)),
    ),
  );
}

/** @param {AbortSignal} signal */
async function tokensPanel(signal) {
  const [list, issued] = [html("ul", "rows"), html("div", { class: "issued", role: "status" })];
  let current = "";
  /** @param {Token} token */
  const row = ({ id, kind, name, created_at, play_only, made_by }) => {
    const title = kind === "api" ? name : `A sign-in${name && ` from ${name}`}`;
    const revoke = async () => {
      const words =
        kind === "api"
          ? "It stops working, and so does every token that was made with it."
          : "Whatever uses it is signed out, even this browser.";
      if (!(await confirmed("Revoke this token?", words, "Revoke"))) return;
      await del(`me/tokens/${id}`, { descendants: true });
      issued.replaceChildren();
      await refresh();
    };
    const facts = [
      id === current && "This browser",
      `Since ${moment(created_at)}`,
      kind === "api" && (play_only ? "Play only" : "Full access"),
      made_by.length && "Made by another token",
    ];
    const about = html(
      "span",
      "about",
      html("b", {}, named(title)),
      html("small", {}, facts.filter(Boolean).join(" · ")),
    );
    return html(
      "li",
      { "data-token": id },
      html("div", {}, about, button("Revoke", revoke, { name: `Revoke ${title}` })),
    );
  };
  const refresh = async () => {
    const listed = await get("me/tokens", { signal });
    current = listed.current;
    redraw(list, listed.tokens.map(row));
  };
  const make = async (/** @type {Record<string, string>} */ { name, full }, /** @type {HTMLFormElement} */ sheet) => {
    const { token } = await post("me/tokens", { name, play_only: !full }, { signal });
    issued.replaceChildren(html("p", {}, "Copy it now. It is not shown again."), copyable("Your new token", token));
    sheet.reset();
    await refresh();
  };
  await refresh();
  return panel(
    "Tokens",
    html(
      "p",
      "help",
      "A token lets a program play as you through ",
      club.members_only ? "the API" : html("a", { href: "docs" }, "the API"),
      ".",
    ),
    list,
    html(
      "div",
      "inline",
      form(
        [
          field("Name of a new token", input("name", { required: true })),
          check("full", "Let it change my account too", false),
        ],
        "Make a token",
        make,
        "",
      ),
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
    forgetPlayer();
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
  await endSearches();
  // A banned player's every request is refused, and they may still leave.
  await del("sessions/current", {}, ONCE).catch((error) => error.code === "banned" || Promise.reject(error));
  forgetPlayer();
  become(null);
}

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ signal, show }) {
  const member = me !== null && !me.guest;
  const page = html(
    "div",
    "page prose",
    html("h1", {}, named(me ? me.name : isShutOut() ? club.club_name || "A club for members" : "Your account")),
    isShutOut() && clubNotice(),
    me &&
      html(
        "div",
        "buttons",
        linkButton("Profile and matches", `#/player/${me.id}`),
        isStaff() && linkButton("Run the club", "#/admin"),
        member && button("Sign out", signOut),
      ),
    !member && forStrangers(),
    me && (await Promise.all([alertsPanel(signal), privacyPanel(signal), member && tokensPanel(signal)])),
    member && passwordPanel(),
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
