/** How the server is. */

import { html } from "../boards/common/dom.js";
import { get } from "../net/api.js";
import { every } from "../net/waiting.js";
import { panel, redraw } from "../ui/controls.js";
import { ago } from "../ui/words.js";

const REFRESH_MS = 10_000;

/** @param {number} bytes */
const size = (bytes) => (bytes < 2 ** 30 ? `${Math.floor(bytes / 2 ** 20)} MB` : `${(bytes / 2 ** 30).toFixed(1)} GB`);

/** @param {AbortSignal} signal */
export async function health(signal) {
  const element = html("div", "paged");
  const refresh = async () => {
    const status = await get("admin/status", { signal });
    const { troubles, warnings, queues, lag, disk, memory, archive_up, archive_backlog, backup_at, set_aside } = status;
    const figures = {
      "Last good backup": backup_at ? ago(backup_at) : "None yet",
      Disk: disk ? `${size(disk.free)} free of ${size(disk.total)}` : "Not watched",
      "The store's memory": memory ? `${Math.ceil(memory * 100)}% of its limit` : "It has no limit",
      Archive: archive_up === null ? "There is none" : `${archive_up ? "Up" : "Down"}, with ${archive_backlog} waiting`,
      "Waiting tasks": Object.entries(queues)
        .map(([role, length]) => `${role} ${length}`)
        .join(", "),
      Lag: `Views ${Math.round(lag.views)} s, AI ${Math.round(lag.ai)} s, results ${Math.round(lag.feed)} s`,
      "Set aside":
        [...set_aside, status.feed_set_aside && `${status.feed_set_aside} tasks`].filter(Boolean).join(", ") ||
        "Nothing",
    };
    const verdict = troubles.length
      ? "Matches cannot be played"
      : warnings.length
        ? "Something needs attention"
        : "All is well";
    const lines = [...troubles, ...warnings].map((words) => html("p", "trouble", words));
    const rows = Object.entries(figures).map(([name, figure]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, figure)),
    );
    redraw(element, panel(verdict, lines, html("dl", "figures", rows)));
  };
  await refresh();
  every(REFRESH_MS, () => document.hidden || refresh().catch(() => null), signal);
  return element;
}
