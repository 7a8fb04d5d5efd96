/** Reporting a player to the staff. */

import { post } from "../net/api.js";
import { me } from "../net/session.js";
import { openDialog } from "../ui/dialog.js";
import { choose, field, form, input } from "../ui/forms.js";
import { toast } from "../ui/toast.js";
import { seatName } from "../ui/words.js";

export const REASONS = [
  { value: "cheating", label: "Cheating" },
  { value: "abuse", label: "Abuse" },
  { value: "name", label: "Their name" },
  { value: "other", label: "Other" },
];

/** @param {import("../net/types.js").View} view */
export function openReport({ id, seats }) {
  const others = seats.filter(({ player, name }) => player && name && player !== me?.id);
  const players = others.map((seat) => ({ value: seat.player ?? "", label: seatName(seat) }));
  const help = "The staff see this with the match and your name. The player is not told who sent it.";
  const fields = [
    choose("player", "Who", players, null),
    choose("reason", "About", REASONS, null),
    field("What happened", input("text", { maxlength: 1000, autocomplete: "off" }), help),
  ];
  const send = async (/** @type {object} */ values) => {
    await post("reports", { ...values, match: id });
    dialog.close();
    toast("The staff have your report.");
  };
  const dialog = openDialog("Report a player", form(fields, "Send the report", send), "narrow");
}

/** @param {import("../social/chat.js").Message} message */
export function openMessageReport({ id, player }) {
  const help = "The staff see this with a copy of the message and your name. The author is not told who sent it.";
  const send = async (/** @type {object} */ values) => {
    await post("reports", { ...values, player, message: id, reason: "abuse" });
    dialog.close();
    toast("The staff have your report.");
  };
  const fields = [field("Anything to add", input("text", { maxlength: 1000, autocomplete: "off" }), help)];
  const dialog = openDialog("Report this message", form(fields, "Send the report", send), "narrow");
}
