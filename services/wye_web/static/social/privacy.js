/** Who may see, invite and meet the player. */

import { html } from "../boards/common/dom.js";
import { del, get, post } from "../net/api.js";
import { route } from "../shell/router.js";
import { button, named, nothing, panel } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { check, choose, valuesOf } from "../ui/forms.js";
import { complain, toast } from "../ui/toast.js";

/** @typedef {{player: string, name: string, chat_only: boolean}} Block */

const INVITERS = [
  { value: "anybody", label: "Anybody" },
  { value: "accounts", label: "Not guests" },
  { value: "nobody", label: "Nobody", help: "An opponent can still offer you a rematch." },
];

/** @type {(signal: AbortSignal) => Promise<Block[]>} */
const blocks = async (signal) => (await get("me/blocks", { signal })).blocks;

/** @param {string} player */
const unblock = (player) => del(`me/blocks/${player}`).then(route);

/** @param {AbortSignal} signal */
export async function privacyPanel(signal) {
  const [chosen, blocked] = await Promise.all([get("me/preferences", { signal }), blocks(signal)]);
  const sheet = html(
    "form",
    {},
    choose("invitations", "Who may invite you", INVITERS, chosen.invitations),
    check(
      "show_online",
      "Show my name in the lobby",
      chosen.show_online,
      "While you are online, and on your searches.",
    ),
  );
  sheet.addEventListener("change", () => {
    const { invitations, show_online } = valuesOf(sheet);
    post("me/preferences", { invitations, show_online: Boolean(show_online) }).then(() => toast("Saved."), complain);
  });
  /** @param {Block} block */
  const row = ({ player, name, chat_only }) => {
    const label = chat_only ? "Unmute" : "Unblock";
    const about = html("span", "about", html("b", {}, named(name)));
    return html(
      "li",
      {},
      html(
        "div",
        {},
        about,
        button(label, () => unblock(player), { name: `${label} ${name}` }),
      ),
    );
  };
  const list = blocked.length ? html("ul", "rows", blocked.map(row)) : nothing("You block and mute nobody.");
  return panel("Other players", sheet, list);
}

/** @param {string} player @param {AbortSignal} signal */
export async function blockButton(player, signal) {
  if ((await blocks(signal)).some((one) => one.player === player && !one.chat_only))
    return button("Unblock", () => unblock(player));
  const words = "You will not be paired, invited or shown each other's chat. A tournament can still pair you.";
  return button("Block", async () => {
    if (await confirmed("Block this player?", words, "Block them")) await post("me/blocks", { player }).then(route);
  });
}
