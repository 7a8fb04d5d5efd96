/** The podium, the standings and the cross-table. */

import { classes, html, range } from "../boards/common/dom.js";
import { named, nothing } from "../ui/controls.js";
import { listed, ordinal } from "../ui/words.js";
import { nameOf, score } from "./words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Board, Standing, Tournament } from "./types.js" */

const ABSENCES = { active: "", left: "withdrew", removed: "removed", account: "withdrew", no_shows: "absent" };
const MOST_ON_A_STEP = 4;

/** @param {Tournament} tournament */
export function podium({ status, standings }) {
  const step = (/** @type {number} */ place) => {
    const rows = standings.filter((row) => row.rank === place && row.points > 0 && row.status !== "removed");
    const names = rows.slice(0, MOST_ON_A_STEP).map((row) => html("b", {}, named(nameOf(row))));
    const more = rows.length > MOST_ON_A_STEP && `and ${rows.length - MOST_ON_A_STEP} more`;
    const points = rows[0] && `${score(rows[0].points)} ${rows[0].points > 1 ? "points" : "point"}`;
    return points && html("li", `place-${place}`, names, more, html("div", {}, html("b", {}, ordinal(place)), points));
  };
  const steps = status === "finished" ? [1, 2, 3].map(step).filter(Boolean) : [];
  return steps.length > 0 && html("ol", { class: "podium", "aria-label": "Podium" }, steps);
}

/** The rows that are shown: the leading ones, and the viewer's. @param {Tournament} tournament */
const rowsOf = ({ standings, you }) =>
  !you || standings.some(({ player }) => player === you.player) ? standings : [...standings, you];

/** @type {(tournament: Tournament, headings: Child[], cells: (row: Standing, index: number) => Child[]) => HTMLElement} */
function table(tournament, headings, cells) {
  const rows = rowsOf(tournament).map((row, index) =>
    html("tr", classes(row.player === tournament.you?.player && "own"), ...cells(row, index)),
  );
  const heads = headings.map((heading) => heading && html("th", { scope: "col" }, heading));
  return html("table", "grid", html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows));
}

/** @param {Child} content */
const cell = (content, kind = "") => html("td", kind, content);

/** @type {(short: string, title: string) => HTMLElement} */
const abbreviated = (short, title) => html("abbr", { title }, short);

/** @param {Tournament} tournament @param {(row: Standing) => Child} [control] For the end of each row. */
export function standings(tournament, control) {
  if (!tournament.players) return nothing("Nobody has joined yet.");
  const [begun, swiss] = [tournament.round > 0, tournament.format === "swiss"];
  /** @param {Standing} row */
  const who = (row) => {
    const checkedIn = tournament.checking_in && row.checked_in;
    const notes = [row.bot && "bot", ABSENCES[row.status], checkedIn && "checked in"];
    const name = named(nameOf(row));
    return html(
      "th",
      { scope: "row" },
      row.name ? html("a", { href: `#/player/${row.player}` }, name) : name,
      notes.map((note) => note && html("span", classes("tag", note === "checked in" && "inviting"), note)),
    );
  };
  const tieBreak = (/** @type {number} */ value) => cell(String(Number(value.toFixed(2))), "minor");
  const headings = begun
    ? ["Points", swiss ? abbreviated("Bh", "Buchholz") : "Played", abbreviated("SB", "Sonneborn-Berger")]
    : ["Rating"];
  const last = control && html("span", "unseen", "Remove");
  return table(tournament, [begun ? "Rank" : "Seed", "Player", ...headings, last], (row, index) => [
    cell(String(begun || index >= tournament.standings.length ? row.rank : index + 1)),
    who(row),
    begun
      ? [cell(score(row.points), "points"), tieBreak(swiss ? row.buchholz : row.played), tieBreak(row.sonneborn_berger)]
      : cell(String(row.rating), "minor"),
    control && cell(control(row), "control"),
  ]);
}

/** One player's result at a board, as a link to the match. @param {Board} board @param {string} player @param {Child} note */
function result({ match, status, seats }, player, note) {
  const own = seats.find((seat) => seat.player === player);
  const points = own?.points ?? null;
  const sign = points === null ? (status === "playing" ? "…" : "–") : score(points);
  const against = `against ${listed(seats.filter((seat) => seat !== own).map(nameOf))}`;
  const title = [status !== "finished" && status, own?.no_show && "absent", against].filter(Boolean).join(", ");
  const look = points === null ? "" : points > 0.5 ? "good" : points < 0.5 ? "bad" : "";
  const attributes = { class: `earned ${look}`, href: `#/match/${match}`, title };
  return html("a", attributes, sign, note, html("span", "unseen", `, ${title}`));
}

/**
 * Each player's results: by opponent in a round robin, by round in a Swiss, and the latest in an arena.
 * @param {Tournament} tournament @param {number} recent
 */
export function crossTable(tournament, recent) {
  const { format, rounds } = tournament;
  const rows = rowsOf(tournament);
  const lines = new Map(tournament.standings.map(({ player }, index) => [player, index + 1]));
  /** @type {Map<string, (Board & {round: number})[]>} */
  const played = new Map(rows.map(({ player }) => [player, []]));
  for (const { number, boards } of rounds) {
    for (const board of boards)
      for (const { player } of board.seats) played.get(player)?.push({ ...board, round: number });
  }
  const longest = Math.min(recent, Math.max(...[...played.values()].map(({ length }) => length)));
  const columns = { round_robin: rows.length, swiss: rounds.length, arena: longest }[format];
  /** @type {(player: string, column: number) => HTMLElement} */
  const entry = (player, column) => {
    const boards = played.get(player) ?? [];
    if (format === "round_robin") {
      const other = rows[column]?.player;
      const met = other === player ? [] : boards.filter(({ seats }) => seats.some((seat) => seat.player === other));
      return cell(
        met.map((board) => result(board, player, null)),
        other === player ? "self" : "",
      );
    }
    const board = format === "swiss" ? boards.find(({ round }) => round === column + 1) : boards.slice(-recent)[column];
    if (!board)
      return cell(rounds[column]?.byes.includes(player) && html("span", "earned", "1", html("small", {}, "bye")));
    const others = board.seats.filter((seat) => seat.player !== player).map((seat) => lines.get(seat.player) ?? "·");
    return cell(result(board, player, html("small", {}, `v ${others.join(",")}`)));
  };
  const headings = range(columns).map((column) => String(column + 1));
  // A round robin's columns are opponents, so without this its rows would not add up.
  const byes = format === "round_robin" ? rounds.flatMap((round) => round.byes) : [];
  const rested = (/** @type {Standing} */ row) => String(byes.filter((player) => player === row.player).length || "");
  return table(tournament, ["No.", "Player", ...headings, byes.length > 0 && "Byes", "Points"], (row) => [
    cell(String(lines.get(row.player) ?? row.rank)),
    html("th", { scope: "row" }, named(nameOf(row))),
    range(columns).map((column) => entry(row.player, column)),
    byes.length > 0 && cell(rested(row)),
    cell(score(row.points), "points"),
  ]);
}
