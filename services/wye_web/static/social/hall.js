/** Who is online, and who waits for an opponent. */

import { html, loadSheet, many } from "../boards/common/dom.js";
import { hold } from "../boards/common/steady.js";
import { gameIcon } from "../lobby/rows.js";
import { get } from "../net/api.js";
import { gameNamed } from "../net/games.js";
import { me } from "../net/session.js";
import { every } from "../net/waiting.js";
import { ensurePlayer } from "../shell/guest.js";
import { seek } from "../shell/seeking.js";
import { button, linkButton, named, nothing, panel, redraw } from "../ui/controls.js";
import { termsLine } from "../ui/words.js";

/** @typedef {{id: string, name: string, bot: boolean}} Named */
/** @typedef {import("../net/types.js").Terms & {id: string, player: Named | null, bot: boolean, rating: number | null}} Offer */

const LOOK_MS = 3000;

/** @param {Offer} offer @param {AbortSignal} signal */
function offerRow(offer, signal) {
  const { id, player, bot, rating, game, rated } = offer;
  const [name, terms] = [player?.name ?? "Somebody", `${gameNamed(game).title} · ${termsLine(offer)}`];
  const accept = async () => {
    await ensurePlayer();
    await seek({}, signal, `offers/${id}/accept`);
  };
  const who = html("b", {}, named(name), rated && rating ? ` ${rating}` : "");
  const way =
    rated && (!me || me.guest)
      ? linkButton("Sign in", "#/account")
      : button("Play", accept, { kind: "primary", name: `Play ${name}: ${terms}` });
  return html(
    "li",
    { "data-offer": id },
    html("div", {}, gameIcon(game, 36), html("span", "about", who, html("small", {}, bot && "Bot · ", terms)), way),
  );
}

/** @param {Named} player */
const personLink = ({ id, name, bot }) =>
  html("li", {}, html("a", { href: `#/player/${id}` }, named(name), bot && html("small", {}, " bot")));

/** @param {AbortSignal} signal */
export async function hall(signal) {
  const [offers, online] = [html("div"), html("div")];
  const look = async () => {
    /** @type {{online: Named[], others_online: number, offers: Offer[]} | null} */
    const lobby = await get("lobby", { signal, once: true }).catch(() => null);
    if (!lobby) return;
    const rows = lobby.offers.map((offer) => offerRow(offer, signal));
    const none = "Nobody is waiting. Quick pairing shows your search here.";
    const before = offers.textContent;
    redraw(offers, rows.length ? html("ul", "rows", rows) : nothing(none));
    // A finger that was on its way to one offer must not accept another.
    if (before && before !== offers.textContent) hold(offers);
    const others = lobby.others_online;
    const unnamed = lobby.online.length
      ? `And ${many(others, "other")}.`
      : `${many(others, "player")}, not named here.`;
    redraw(
      online,
      lobby.online.length > 0 && html("ul", "people", lobby.online.map(personLink)),
      others ? html("p", "help", unnamed) : !lobby.online.length && nothing("Nobody just now."),
    );
  };
  await Promise.all([loadSheet("styles/social.css"), look()]);
  every(LOOK_MS, () => document.hidden || look(), signal);
  return [panel("Waiting to play", offers), panel("Online", online)];
}
