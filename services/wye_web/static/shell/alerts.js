/** Telling the player that a match wants them: in the tab's title, by a sound and by a notification. */

import { club } from "../net/club.js";
import { gameNamed } from "../net/games.js";
import { matchNews, mineChanged, myMatches, watching } from "../net/live.js";
import { me } from "../net/session.js";
import { toast } from "../ui/toast.js";
import { seatName } from "../ui/words.js";
import { settings } from "./settings.js";
import { play } from "./sound.js";

/** @import { View } from "../net/types.js" */

export const ROWS_OF_ONE_PLAYER = 3;
let subject = "";

/** @param {View} view */
export const isMyTurn = (view) => view.legal_actions.length > 0 && !view.paused;

/** @param {View} view */
export const invitesMe = (view) =>
  view.status === "waiting" && view.seats.some(({ kind, player }) => kind === "invite" && player === me?.id);

/** My matches, with only the first few invitations of any one sender. */
export function uncrowded() {
  const sent = new Map();
  const count = (/** @type {View} */ { creator }) => sent.set(creator, (sent.get(creator) ?? 0) + 1).get(creator);
  return [...myMatches.values()].filter((view) => !invitesMe(view) || count(view) <= ROWS_OF_ONE_PLAYER);
}

export const wantingMe = () => uncrowded().filter((view) => isMyTurn(view) || invitesMe(view));

/** @param {string} [words] What the screen is about. */
export function setTitle(words = subject) {
  subject = words;
  const wanting = wantingMe();
  const here = wanting.some((view) => view.id === watching && isMyTurn(view));
  const count = wanting.length && !here ? `(${wanting.length}) ` : "";
  document.title = count + [here && "● Your turn", subject, club.club_name || "Wye"].filter(Boolean).join(" · ");
}

/** What is newly asked of me, if anything. @param {View} view @param {View | undefined} before @param {boolean} replied */
function summons(view, before, replied) {
  const { title } = gameNamed(view.game);
  const host = view.seats.find(({ player }) => player && player === view.creator);
  if (invitesMe(view))
    return before || !uncrowded().includes(view) ? "" : `${host ? seatName(host) : "Somebody"} invites you to ${title}`;
  if (view.you === null || view.status !== "playing") return "";
  if (isMyTurn(view) && (!before || !isMyTurn(before) || replied)) return `Your turn in ${title}`;
  return before?.status !== "playing" ? `Your match of ${title} has begun` : "";
}

/** @param {string} words @param {string} address @param {string} body */
export function notify(words, address, body) {
  if (!settings.notify || window.Notification?.permission !== "granted") return;
  try {
    const note = new Notification(words, { tag: address, body });
    note.onclick = () => {
      location.hash = address;
      focus();
      note.close();
    };
  } catch {
    // Phones allow one only from a service worker. The title and the sound remain.
  }
}

/** Opens a match that the player was paired into, unless a clock runs in the one on screen. @param {string} id */
export function goToPairing(id) {
  const playing = myMatches.get(watching);
  const onTheClock = watching !== id && playing?.status === "playing" && playing.clock?.initial;
  if (onTheClock) toast("You have been paired for another match", `#/match/${id}`);
  else location.hash = `#/match/${id}`;
}

export function startAlerts() {
  mineChanged.listen(() => setTitle());
  matchNews.listen(({ view, events, before, fresh, lead }) => {
    const replied = events.some(({ type, seat }) => type === "acted" && seat !== view.you);
    const words = fresh && summons(view, before, replied);
    // A match that I have just made is about to be on screen.
    if (!words || (!before && view.creator === me?.id)) return;
    const paired = !before && !view.creator;
    const inSight = view.id === watching && !document.hidden;
    const address = `#/match/${view.id}`;
    if (paired && view.tournament) {
      // A turn of days can wait, and a projector is for everybody.
      if (view.clock?.days || location.hash.endsWith("/projector")) toast(words, address);
      else if (lead || !document.hidden) goToPairing(view.id);
    }
    if (!inSight && !document.hidden && !paired) toast(words, address);
    // The match's own screen sounds once its board has caught up.
    if (lead && !inSight) play("turn");
    if (lead && !document.hasFocus()) notify(words, address, view.seats.map(seatName).join(" · "));
  });
}
