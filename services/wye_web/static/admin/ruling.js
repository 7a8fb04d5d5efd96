/** Ruling on a match. */

import { html } from "../boards/common/dom.js";
import { post } from "../net/api.js";
import { choose, field, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { ordinal, seatName } from "../ui/words.js";
import { askWhy, IN_THE_RECORD } from "./acts.js";

/** @import { View } from "../net/types.js" */

/** @param {View} view */
function resultFields({ seats, places }) {
  const names = seats.map(seatName);
  if (seats.length > 2) {
    const choices = seats.map((_, index) => ({ value: index + 1, label: ordinal(index + 1) }));
    return names.map((name, seat) => choose(`place${seat}`, name, choices, places[seat]));
  }
  const results = [
    { value: "1,2", label: `${names[0]} wins` },
    { value: "1,1", label: "A draw" },
    { value: "2,1", label: `${names[1]} wins` },
  ];
  return [choose("places", "Result", results, places.join())];
}

/** @param {View} view @param {() => unknown} after */
export function openRuling(view, after) {
  const playing = view.status === "playing";
  const award = playing ? "It ends the match." : "It replaces the result.";
  const kinds = [
    playing && view.clock && { value: "add_time", label: "Add time" },
    playing && (view.paused ? { value: "resume", label: "Resume" } : { value: "pause", label: "Pause" }),
    view.status !== "waiting" && { value: "award", label: "Set the result", help: `${award} Ratings follow.` },
    { value: "void", label: "Void", help: "It counts for nobody, and ratings are refunded. This cannot be undone." },
  ].filter((kind) => !!kind);
  const seats = view.seats.map((seat, value) => ({ value, label: seatName(seat) }));
  const minutes = field("Minutes", input("minutes", { type: "number", min: 1, max: 43_200, value: 2 }));
  const parts = {
    add_time: html("div", {}, choose("seat", "For", seats, 0), minutes),
    award: html("div", {}, resultFields(view)),
  };
  const send = async (/** @type {Record<string, string>} */ { ruling, why, seat, minutes, places, ...rest }) => {
    const more = {
      add_time: { seat: Number(seat), seconds: Number(minutes) * 60 },
      award: { places: (places?.split(",") ?? view.seats.map((_, index) => rest[`place${index}`])).map(Number) },
    }[ruling ?? ""];
    await post(`admin/matches/${view.id}/rulings`, { ruling, why, ...more });
    toast("The ruling is in the record.");
    after();
  };
  const kind = choose("ruling", "Ruling", kinds, null);
  const draw = () => {
    const chosen = /** @type {HTMLInputElement} */ (kind.querySelector(":checked")).value;
    for (const [name, part] of Object.entries(parts)) part.hidden = name !== chosen;
  };
  kind.addEventListener("change", draw);
  draw();
  askWhy("Rule on this match", "Make the ruling", send, {
    fields: [kind, ...Object.values(parts)],
    help: IN_THE_RECORD,
  });
}
