/** The staff's lists: reports, members, invitations and the log. */

import { html } from "../boards/common/dom.js";
import { matchList } from "../lobby/rows.js";
import { del, get, post } from "../net/api.js";
import { route } from "../shell/router.js";
import { button, linkButton, named, nothing, panel } from "../ui/controls.js";
import { choose, field, form, input } from "../ui/forms.js";
import { paged } from "../ui/paged.js";
import { toast } from "../ui/toast.js";
import { ago, date } from "../ui/words.js";
import { askToDelete, askToSilence, askWhy, memberLink, showLink } from "./acts.js";
import { REASONS } from "./reporting.js";
import { openRuling } from "./ruling.js";

/** @import { View } from "../net/types.js" */
/** @import { Entry, Member, Names, Report } from "./types.js" */

/** @type {Record<string, string>} */
const ACTS = {
  ban: "banned",
  unban: "lifted the ban on",
  rename: "renamed",
  appoint: "changed the role of",
  reset_password: "gave a way to a new password to",
  invite: "made an invitation",
  uninvite: "revoked an invitation",
  close_report: "closed a report about",
  delete_message: "deleted a message of",
  silence: "silenced",
  unsilence: "lifted the silence of",
  add_time: "added time",
  pause: "paused play",
  resume: "resumed play",
  void: "voided the result",
  award: "set the places",
};

/** @param {AbortSignal} signal */
export function reports(signal) {
  /** @type {{names: Names, matches: Record<string, View>}} */
  const { names, matches } = { names: {}, matches: {} };
  /** @param {Report} report */
  const card = ({ id, at, by, player, match, reason, text, message }) => {
    const [view, title] = [matches[match ?? ""], REASONS.find(({ value }) => value === reason)?.label ?? reason];
    const close = (/** @type {object} */ values) => post(`admin/reports/${id}/close`, values).then(route);
    return panel(
      title,
      html("p", {}, "About ", memberLink(player, names), ", from ", memberLink(by, names), `, ${ago(at)}.`),
      text !== "" && html("blockquote", { dir: "auto" }, text),
      message && html("blockquote", {}, html("small", {}, "They wrote: "), named(message.text)),
      view && matchList([view]),
      html(
        "div",
        "buttons",
        linkButton("See the evidence", `#/admin/${player}`),
        message && button("Delete the message", () => askToDelete(message.id, () => toast("It is deleted."))),
        message && button("Silence", () => askToSilence(player)),
        view && button("Rule on the match", () => openRuling(view, route)),
        button("Close", () => askWhy("Close this report", "Close it", close, { why: "What came of it" })),
      ),
    );
  };
  const draw = (/** @type {Report[]} */ all) =>
    all.length ? html("div", "paged", all.map(card)) : panel("Reports", nothing("No report is open."));
  return paged("admin/reports?limit=20", "reports", draw, signal, (page) => {
    Object.assign(names, page.names);
    Object.assign(matches, page.matches);
  });
}

/** @param {Member} member */
export const tagsOf = ({ role, guest, bot, banned }) =>
  [role !== "member" && role, guest && "guest", bot && "bot", banned && "banned"].map(
    (tag) => tag && html("span", "tag", tag),
  );

/** @param {AbortSignal} signal */
export async function members(signal) {
  const results = html("div", { "aria-live": "polite" });
  /** @param {Member} member */
  const row = (member) => {
    const about = html(
      "span",
      "about",
      html("b", {}, named(member.name)),
      html("small", {}, `Since ${date(member.created_at)}`),
    );
    return html("li", {}, html("a", { href: `#/admin/${member.id}` }, about, ...tagsOf(member)));
  };
  const draw = (/** @type {Member[]} */ all) =>
    all.length ? html("ul", "rows", all.map(row)) : nothing("Nobody fits.");
  const find = async (/** @type {Record<string, string>} */ { name = "", among = "all" }) => {
    const query = new URLSearchParams({ name, ...(among === "all" ? {} : { among }) });
    results.replaceChildren(await paged(`admin/players?${query}`, "players", draw, signal));
  };
  await find({});
  const groups = [
    { value: "all", label: "Everybody" },
    { value: "staff", label: "Staff" },
    { value: "banned", label: "Banned" },
  ];
  const search = form(
    [field("Part of a name", input("name", { type: "search" })), choose("among", "Among", groups, "")],
    "Find",
    find,
  );
  return panel("Members", search, results);
}

/** @param {AbortSignal} signal */
export async function invitations(signal) {
  const { invitations, names } = await get("admin/invitations", { signal });
  /** @param {{id: string, by: string | null, note: string, expires_at: number}} invitation */
  const row = ({ id, by, note, expires_at }) => {
    const revoke = (/** @type {object} */ values) => del(`admin/invitations/${id}`, values).then(route);
    const facts = html(
      "small",
      {},
      "From ",
      by ? memberLink(by, names) : "the operator",
      `, until ${date(expires_at)}`,
    );
    const ask = () => askWhy("Revoke this invitation", "Revoke it", revoke, { kind: "danger" });
    return html(
      "li",
      {},
      html("div", {}, html("span", "about", html("b", {}, named(note)), facts), button("Revoke", ask)),
    );
  };
  const invite = async (/** @type {object} */ values) => {
    const link = await post("admin/invitations", values);
    await route();
    showLink("Send this invitation", link);
  };
  const ask = () => askWhy("Invite somebody", "Make the link", invite, { why: "Who it is for" });
  return panel(
    "Unused invitations",
    html("p", "help", "Each link lets one person join, with no club code."),
    invitations.length ? html("ul", "rows", invitations.map(row)) : nothing("There are none."),
    html("div", "buttons", button("Invite somebody", ask, { kind: "primary" })),
  );
}

/** @param {AbortSignal} signal */
export async function log(signal) {
  /** @type {Names} */
  const names = {};
  /** @param {Entry} entry */
  const row = ({ act, why, by, operator, player, match, detail, at }) =>
    html(
      "li",
      {},
      html(
        "p",
        {},
        by ? memberLink(by, names) : [named(operator ?? ""), " (operator)"],
        ` ${ACTS[act] ?? act}`,
        player && [" ", memberLink(player, names)],
        match && [" in ", html("a", { href: `#/match/${match}` }, "a match")],
        detail && ` (${detail})`,
      ),
      html("small", {}, `${new Date(at).toLocaleString()} · `, named(why)),
    );
  const draw = (/** @type {Entry[]} */ all) =>
    all.length ? html("ul", "acts", all.map(row)) : nothing("Nothing has been done yet.");
  return panel(
    "What the staff have done",
    await paged("admin/log?limit=50", "entries", draw, signal, (page) => Object.assign(names, page.names)),
  );
}
