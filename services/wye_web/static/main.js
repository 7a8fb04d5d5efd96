/** Puts the page together. */

import { get } from "./net/api.js";
import { loadGames } from "./net/games.js";
import { goLive } from "./net/live.js";
import { become, me, meChanged } from "./net/session.js";
import { startAlerts } from "./shell/alerts.js";
import { header } from "./shell/header.js";
import { apology, main, route } from "./shell/router.js";
import { seekingBar, startSeeking } from "./shell/seeking.js";
import { announcements, toasts } from "./ui/toast.js";

/** The name may have changed on another device, and the token may have been revoked. */
async function refreshMe() {
  const known = me;
  if (!known) return;
  const now = await get("me").catch(() => null);
  if (now && me === known && (now.name !== known.name || now.bot !== known.bot)) become({ ...known, ...now });
}

document.body.append(header(), seekingBar, main, toasts, announcements);
try {
  await Promise.all([loadGames(), refreshMe()]);
  startAlerts();
  startSeeking();
  goLive();
  addEventListener("hashchange", route);
  meChanged.listen((replaced) => replaced && route());
  route();
} catch (error) {
  main.append(apology(error));
}
