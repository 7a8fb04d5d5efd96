/** Who meets whom in a round, and how each match ended. */

import { classes, html } from "../boards/common/dom.js";
import { named, nothing } from "../ui/controls.js";
import { listed } from "../ui/words.js";
import { nameOf, score } from "./words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Board, BoardSeat, Tournament } from "./types.js" */

/** @param {BoardSeat} seat */
const seatLine = (seat) =>
  html(
    "span",
    classes("seat", seat.place === 1 && "first"),
    named(nameOf(seat)),
    seat.no_show && html("span", "tag", "absent"),
    html("b", {}, seat.points !== null && score(seat.points)),
  );

/** @param {Board} board @param {string | undefined} viewer @param {Child} control */
function card({ match, status, seats, correction }, viewer, control) {
  const state = { playing: "In play", void: "Does not count", finished: "" }[status];
  return html(
    "li",
    classes(seats.some(({ player }) => player === viewer) && "own"),
    html("a", { href: `#/match/${match}` }, seats.map(seatLine), state && html("small", status, state)),
    correction && html("small", {}, "Set by the organiser: ", named(correction)),
    control,
  );
}

/**
 * A round's boards. An arena has no rounds to speak of, so it gets those in play and then the latest.
 * @param {Tournament} tournament @param {number} number @param {(board: Board) => Child} [control]
 */
export function boards({ format, rounds, standings, you }, number, control) {
  const round = format === "arena" ? undefined : rounds[number - 1];
  const latest = round ? [] : rounds.flatMap((each) => each.boards).reverse();
  const ended = latest.filter(({ status }) => status !== "playing").slice(0, Math.max(standings.length, 12));
  const shown = round?.boards ?? [...latest.filter(({ status }) => status === "playing"), ...ended];
  const resting = [...standings, ...(you ? [you] : [])].filter(({ player }) => round?.byes.includes(player));
  const byes = [...new Map(resting.map((row) => [row.player, nameOf(row)])).values()];
  if (!rounds.length) return nothing("The pairings come when play starts.");
  return [
    round?.note && html("p", "help", round.note),
    html(
      "ul",
      "pairings",
      shown.map((board) => card(board, you?.player, control?.(board))),
    ),
    byes.length > 0 && html("p", "help", "Bye, for 1 point: ", named(listed(byes))),
  ];
}
