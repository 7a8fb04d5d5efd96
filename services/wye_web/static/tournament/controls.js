/** What a player and the organiser can do in a tournament. */

import { html, range } from "../boards/common/dom.js";
import { del, get } from "../net/api.js";
import { me } from "../net/session.js";
import { ensurePlayer } from "../shell/guest.js";
import { button, linkButton, save } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { check, choose, field, form, input } from "../ui/forms.js";
import { ordinal } from "../ui/words.js";
import { duration, isOver, nameOf, score } from "./words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { TournamentFeed } from "./feed.js" */
/** @import { Board, Standing, Tournament } from "./types.js" */

const PRIMARY = { kind: "primary" };
const MAX_WHY = 200;
const ABSENCES = {
  active: "",
  left: "You have withdrawn.",
  removed: "",
  account: "You were withdrawn.",
  no_shows: "You were withdrawn for missing two matches.",
};

/** @param {Tournament} tournament */
export const mustCheckIn = ({ checking_in, you }) => checking_in && you !== null && !you.checked_in;

/** Where the viewer stands, and what they should do. @param {Tournament} tournament */
function advice(tournament) {
  const { you, players, status, check_in, clock, cannot_join } = tournament;
  const place =
    you && tournament.round > 0 && `Your rank is ${you.rank} of ${players}, with a score of ${score(you.points)}.`;
  if (isOver(tournament)) return [status === "finished" && place];
  if (you?.status !== "active") return [you && ABSENCES[you.status], cannot_join ?? (!me && "You need no account.")];
  if (mustCheckIn(tournament)) return ["Check in now, or you are left out."];
  const pending = status === "waiting" && check_in && !you.checked_in;
  return [
    place || (you.checked_in ? "You have checked in." : "You have joined."),
    pending && "You must check in here before the start, once check-in opens.",
    !clock?.days && !you.match && "Keep Wye open, and you are taken to each match.",
    `Make your first move within ${duration(tournament.first_move_seconds)}, or you forfeit.`,
  ];
}

/** @param {TournamentFeed} feed */
export function entry(feed) {
  const { view } = feed;
  const { you } = view;
  const join = async () => {
    await ensurePlayer();
    await feed.tell("join");
  };
  const leave = async () => {
    const words = "You are paired no more. A match that you are in goes on, and counts.";
    if (feed.view.status === "waiting" || (await confirmed("Withdraw?", words, "Withdraw"))) await feed.tell("leave");
  };
  const active = you?.status === "active";
  const words = advice(view).filter(Boolean).join(" ");
  const buttons = isOver(view)
    ? []
    : [
        you?.match && linkButton("Go to your match", `#/match/${you.match}`, PRIMARY),
        mustCheckIn(view) && button("Check in", () => feed.tell("check-in"), PRIMARY),
        active && button("Withdraw", leave),
        !active && !view.cannot_join && button(you ? "Join again" : "Join", join, PRIMARY),
        !active && view.rated && (!me || me.guest) && linkButton("Take a name", "#/account"),
      ];
  return [words && html("p", {}, words), buttons.some(Boolean) && html("div", "buttons", buttons)];
}

/** @type {(title: string, fields: Child[], yes: string, task: (values: Record<string, string>) => Promise<void>, kind?: string) => void} */
function ask(title, fields, yes, task, kind) {
  const submit = async (/** @type {Record<string, string>} */ values) => {
    await task(values);
    dialog.close();
  };
  const dialog = openDialog(title, form(fields, yes, submit, kind));
}

/** @param {boolean} required @param {string} help */
const reasonField = (required, help) =>
  field(
    required ? "Reason" : "Reason (optional)",
    input("why", { required, maxlength: MAX_WHY, autocomplete: "off" }),
    help,
  );

/** @param {TournamentFeed} feed */
export function organiserButtons(feed) {
  const { status, check_in, checking_in, paused } = feed.view;
  const start = async () => {
    const words = "Whoever has not checked in is left out.";
    if (!check_in || (await confirmed("Start the tournament?", words, "Start"))) await feed.tell("start");
  };
  const cancel = () => {
    const fields = [reasonField(false, "This cannot be undone. Matches in play go on, and do not count.")];
    ask("Cancel the tournament?", fields, "Cancel it for good", (values) => feed.tell("cancel", values), "danger");
  };
  const mustOpen = status === "waiting" && check_in && !checking_in;
  return [
    mustOpen && button("Open check-in", () => feed.tell("open-check-in"), PRIMARY),
    status === "waiting" && !mustOpen && button("Start now", start, PRIMARY),
    status === "playing" &&
      (paused ? button("Resume", () => feed.tell("resume"), PRIMARY) : button("Pause", () => feed.tell("pause"))),
    button("Cancel the tournament", cancel),
  ];
}

/** @param {TournamentFeed} feed @param {Standing} row */
export function removeButton(feed, row) {
  const name = nameOf(row);
  const remove = async () => {
    const words = "They cannot come back, and are ranked last. Their opponents keep their results.";
    if (await confirmed(`Remove ${name}?`, words, "Remove")) await feed.tell(`players/${row.player}`, {}, del);
  };
  return row.status !== "removed" && button("", remove, { kind: "quiet", icon: "close", name: `Remove ${name}` });
}

/** @param {TournamentFeed} feed @param {Board} board */
export function correctButton(feed, { match, seats }) {
  const places = range(seats.length).map((index) => ({ value: index + 1, label: ordinal(index + 1) }));
  const send = (/** @type {Record<string, string>} */ values) => {
    const given = values.void ? [] : seats.map((_, seat) => Number(values[`place-${seat}`]));
    return feed.tell("corrections", { match, places: given, why: values.why });
  };
  const open = () => {
    const fields = [
      html("p", "help", "Equal places share their points. The match's own record and the ratings do not change."),
      seats.map((seat, index) => choose(`place-${index}`, nameOf(seat), places, seat.place)),
      check("void", "Count it for nobody", false),
      reasonField(true, "Everybody can read it, and it stays in the record."),
    ];
    ask("Correct a result", fields, "Set the result", send);
  };
  return button("Correct", open, { kind: "quiet", name: `Correct ${seats.map(nameOf).join(" against ")}` });
}

/** @param {TournamentFeed} feed */
export function downloads({ view, path, signal }) {
  /** @type {(label: string, part: string, ending: string) => HTMLElement} */
  const download = (label, part, ending) => {
    const task = async () => save(await get(`${path}/${part}`, { signal, file: true }), `wye-${view.id}.${ending}`);
    return button(label, task, { icon: "download" });
  };
  return [
    html(
      "p",
      "help",
      "The signed records are those of the tournament and its matches. This checks the standings offline:",
    ),
    html("code", {}, `wye verify wye-${view.id}.jsonl --head ${view.head}`),
    html(
      "div",
      "buttons",
      download("Results as CSV", "results", "csv"),
      download("Signed records", "records", "jsonl"),
    ),
  ];
}
