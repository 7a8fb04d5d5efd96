/** One member, and all that the staff can do about them. */

import { html } from "../boards/common/dom.js";
import { get, post, unlessNoArchive } from "../net/api.js";
import { me } from "../net/session.js";
import { route } from "../shell/router.js";
import { button, linkButton, named } from "../ui/controls.js";
import { field, input } from "../ui/forms.js";
import { date } from "../ui/words.js";
import { askToSilence, askWhy, showLink } from "./acts.js";
import { evidence } from "./evidence.js";
import { tagsOf } from "./lists.js";

const ROLES = ["member", "moderator", "admin"];

/** @param {string} id @param {AbortSignal} signal */
export async function member(id, signal) {
  /** @type {import("./types.js").Member} */
  const player = await get(`players/${id}`, { signal });
  const { name, guest, banned, role } = player;
  /** @type {(label: string, act: string, body?: object, more?: Parameters<typeof askWhy>[3]) => HTMLElement} */
  const deed = (label, act, body = {}, more = {}) => {
    const send = async (/** @type {object} */ values) => {
      const reply = await post(`admin/players/${id}/${act}`, { ...values, ...body });
      await route();
      if (act === "reset") showLink("Give them this link", reply);
    };
    return button(label, () => askWhy(`${label}: ${name}`, label, send, more));
  };
  const newName = field(
    "New name",
    input("name", { required: true, value: name }),
    "They sign in with it, so tell them.",
  );
  const deeds = ROLES.indexOf(role) < ROLES.indexOf(me?.role ?? "") && [
    !guest && deed("Rename", "rename", {}, { fields: [newName] }),
    !guest && deed("Reset the password", "reset"),
    !guest &&
      me?.role === "admin" &&
      (role === "member"
        ? deed("Make a moderator", "role", { role: "moderator" })
        : deed("Dismiss", "role", { role: "member" })),
    button("Silence", () => askToSilence(id)),
    banned ? deed("Lift the ban", "unban") : deed("Ban", "ban", {}, { kind: "danger" }),
  ];
  return [
    html(
      "section",
      "panel",
      html("h2", "member", named(name), ...tagsOf(player)),
      html("small", {}, `Here since ${date(player.created_at)}`),
      html("div", "buttons", linkButton("Profile and matches", `#/player/${id}`), deeds),
    ),
    await evidence(player, signal).catch(unlessNoArchive),
  ];
}
