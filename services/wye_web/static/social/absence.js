/** Saying that an opponent has left a timed match, and offering the claim. */

import { command, line, notice } from "../match/notice.js";
import { get, serverNow } from "../net/api.js";
import { every } from "../net/waiting.js";
import { button } from "../ui/controls.js";
import { listed } from "../ui/words.js";

const LOOK_MS = 5000;

/**
 * Gives a function that draws the notice, if there is one, and says whether it asks for an answer.
 * @param {import("../match/feed.js").Feed} feed @param {() => void} changed
 */
export function watchAbsences(feed, changed) {
  const { signal } = feed;
  /** @type {{seat: number, claim_at: number | null}[]} */
  let absences = [];
  let [ply, waived] = [-1, -1];
  const look = async () => {
    const { id, status, you, seats } = feed.view;
    if (status !== "playing" || you === null || seats[you]?.forfeited || document.hidden) return;
    const asked = feed.view.ply;
    absences = (await get(`matches/${id}/absences`, { signal, once: true }).catch(() => null))?.absences ?? [];
    ply = asked;
    changed();
  };
  every(LOOK_MS, look, signal);
  const waive = () => {
    waived = ply;
    changed();
  };
  return (/** @type {string[]} */ names) => {
    const gone = absences.filter(({ seat }) => !feed.view.seats[seat]?.forfeited);
    if (!gone.length || feed.view.status !== "playing" || ply !== feed.view.ply) return null;
    const title = `${listed(gone.map(({ seat }) => names[seat] ?? ""))} ${gone.length > 1 ? "have" : "has"} left`;
    const due = gone.find(({ claim_at }) => claim_at)?.claim_at;
    const left = due && Math.ceil((due - serverNow()) / LOOK_MS) * (LOOK_MS / 1000);
    if (typeof left !== "number" || left > 0)
      return { asks: false, element: notice(title, [line(left ? `You can claim in about ${left} s.` : null)]) };
    const label = feed.view.seats.length > 2 ? "Go on without them" : "Claim the win";
    const buttons = [
      button(label, () => command(feed, "claim"), { kind: "primary" }),
      waived !== ply && button("Wait", waive),
    ];
    return { asks: waived !== ply, element: notice(title, [], buttons, "asking") };
  };
}
