/** Naming another player: by the first letters, or as a recent opponent. */

import { html } from "../boards/common/dom.js";
import { get } from "../net/api.js";
import { me } from "../net/session.js";
import { button } from "../ui/controls.js";
import { field, input, newId } from "../ui/forms.js";

/** @import { View } from "../net/types.js" */

const TYPING_MS = 150;
const MOST_RECENT = 5;

/** A field that offers names as one types. @param {string} label @param {HTMLInputElement} box @param {string} [help] */
export function completing(label, box, help) {
  const options = html("datalist", { id: newId() });
  box.setAttribute("list", options.id);
  let timer = 0;
  const complete = async () => {
    const prefix = box.value;
    const found = await get(`names?${new URLSearchParams({ prefix })}`, { once: true }).catch(() => null);
    const option = (/** @type {{name: string}} */ { name }) => html("option", { value: name });
    if (found && box.value === prefix) options.replaceChildren(...found.players.map(option));
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(complete, TYPING_MS);
  });
  const element = field(label, box, help);
  element.append(options);
  return element;
}

async function recentOpponents() {
  /** @type {View[]} */
  const views = me ? (await get(`players/${me.id}/matches?limit=20`, { once: true })).matches : [];
  const others = views.flatMap(({ seats }) => seats).filter(({ player, guest }) => player !== me?.id && !guest);
  return [...new Set(others.flatMap(({ player, name }) => (player && name) || []))].slice(0, MOST_RECENT);
}

/** @param {string | undefined} value */
export function friendField(value) {
  const box = input("friend", { value, autocomplete: "off" });
  const element = completing("Friend's name (optional)", box, "With no name, you get a link that anybody can join by.");
  const choice = (/** @type {string} */ name) => button(name, () => Object.assign(box, { value: name }));
  const attributes = { class: "buttons recent", role: "group", "aria-label": "Recent opponents" };
  recentOpponents().then(
    (names) => names.length && element.append(html("div", attributes, names.map(choice))),
    () => {},
  );
  return element;
}
