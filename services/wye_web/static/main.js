/** Puts the page together. */

import { get, Problem, SIGNED_OUT, sessionEnded } from "./net/api.js";
import { club, isShutOut, loadClub } from "./net/club.js";
import { loadGames } from "./net/games.js";
import { goLive } from "./net/live.js";
import { become, me, meChanged } from "./net/session.js";
import { startAlerts } from "./shell/alerts.js";
import { header } from "./shell/header.js";
import { apology, main, route } from "./shell/router.js";
import { seekingBar, startSeeking } from "./shell/seeking.js";
import { announcements, complain, toast, toasts } from "./ui/toast.js";

/** The name may have changed on another device, and the token may have been revoked. */
async function refreshMe() {
  const known = me;
  if (!known) return;
  const now = await get("me").catch(() => null);
  if (now && me === known && (now.name !== known.name || now.bot !== known.bot || now.role !== known.role))
    become({ ...known, ...now });
}

/** A club for members tells strangers and the banned nothing, not even its games. */
async function load() {
  const [, refusal] = await Promise.all([loadClub(), loadGames().catch((error) => error), refreshMe()]);
  if (refusal && !(club.members_only && refusal instanceof Problem)) throw refusal;
  if (refusal?.code === "banned") {
    become(null);
    complain(refusal);
  }
}

sessionEnded.listen(() => toast(SIGNED_OUT));
const top = header();
document.body.append(top.element, seekingBar, main, toasts, announcements);
try {
  await load();
  top.draw();
  const wasShutOut = isShutOut();
  if (!wasShutOut) {
    startAlerts();
    startSeeking();
    goLive();
  }
  addEventListener("hashchange", route);
  meChanged.listen((replaced) => (isShutOut() === wasShutOut ? replaced && route() : location.reload()));
  route();
} catch (error) {
  main.append(apology(error));
}
