/** The Yoté board. */

import {
  adviceMarks,
  arrow,
  circle,
  cross,
  emblem,
  isNear,
  many,
  place,
  range,
  rect,
  scaled,
  svg,
  text,
} from "../common/dom.js";
import { lastTurn } from "../common/history.js";
import { spot } from "../common/input.js";
import { mountDrawing } from "../common/stage.js";
import { at, CELL, COLOURS, grain, hollow, PITS, piece, pieceIn } from "./art.js";
import { attempt, beats, captures, inHand, owner, read } from "./play.js";

/** @import { BoardModule } from "../contract.js" */
/** @import { Use } from "../common/input.js" */
/** @import { Position } from "./play.js" */
/** @typedef {import("../common/drawing.js").Scene<Position>} Scene */

/** The draw for lack of progress is mentioned from this many turns before it. */
const QUIET_WARNING = 20;

/** @param {string} action @param {Scene} scene */
function words(action, { board }) {
  const { kind, from, to, taken } = read(action);
  /** @type {Record<string, string>} */
  const said = {
    drop: `Drop a piece on ${to}`,
    step: `Step from ${from} to ${to}`,
    hop: `Hop from ${from} to ${to}`,
    jump: `Jump from ${from} to ${to}, taking ${taken}`,
    huff: `Take the piece on ${to}`,
    stop: board.phase === "chain" ? "Stop jumping" : "Take no more",
    draw: "Claim a draw",
    pass: "Pass",
  };
  return said[kind] ?? action;
}

/** @param {Scene} scene @returns {import("../common/line.js").Question} */
function ask(scene) {
  const { board, legal, picked, options, played, you } = scene;
  const kinds = new Set(legal.map((action) => read(action).kind));
  const choices = legal.filter((action) => !read(action).to).map((action) => ({ label: words(action, scene), action }));
  if (board.phase === "chain") {
    const ask = kinds.has("stop") ? "Jump again, or stop" : "You must jump again";
    return { ask, note: "Each jump earns you one more piece from anywhere.", choices };
  }
  if (board.phase === "huff") {
    const ask = `Take ${board.huffs > 1 ? `${board.huffs} more opposing pieces` : "one more opposing piece"}`;
    return { ask, note: "Each jump earns a huff: any piece on the board.", choices };
  }
  if (kinds.has("pass")) return { ask: "You are blocked, and must pass", choices };

  const turnsLeft = Number(options.no_progress_limit) - board.quiet;
  const nearDraw = turnsLeft > 0 && turnsLeft <= QUIET_WARNING && board.quiet > 0;
  const ways = [kinds.has("drop") && "drop a piece in an empty pit", legal.some((action) => read(action).from)];
  const how = ways[0] ? `${ways[0]}${ways[1] ? ", or move one" : ""}` : "pick a piece to move";
  let ask = `${played.at(-1)?.seat === you ? "Bonus turn" : "Your move"}: ${how}`;
  if (options.mandatory_capture && kinds.has("jump")) ask = "You must capture: pick a piece that can jump";
  if (picked) ask = `Choose where the piece on ${picked} goes`;
  let note = kinds.has("jump") ? "A capture is on offer." : "Jump over an opposing piece to capture it.";
  if (nearDraw) note = `Drawn in ${many(turnsLeft, "turn")}, unless a piece is dropped or taken.`;
  return { ask, note, choices };
}

/** What a click on each pit does. In a chain the jumper needs no picking. @param {Scene} scene */
function uses({ board, legal, picked }) {
  /** @type {Map<string, Use>} */
  const found = new Map();
  for (const action of legal) {
    const { from, to } = read(action);
    if (from && !board.jumper) found.set(from, { pick: from, pressed: from === picked });
    if (to && from === (board.jumper ?? picked ?? "")) found.set(to, { action });
  }
  return found;
}

/** @param {Scene} scene */
function lastMarks({ played }) {
  const moves = lastTurn(played).map(({ action, seat = 0 }) => ({ ...read(action), seat }));
  const reached = moves.filter(({ to, taken }) => to && to !== taken);
  return [
    reached.map(({ to }) => circle("yote-last", 41, at(to))),
    reached.map(({ from }) => from && circle("yote-last", 16, at(from))),
    moves.map(({ taken, seat }) => taken && svg("g", "yote-taken", pieceIn(taken, 1 - seat))),
    moves.map(({ taken }) => taken && circle("yote-lost", 41, at(taken))),
    reached.map(({ from, to }) => from && arrow("yote-trail", at(from), at(to), 30)),
  ];
}

/** @param {Scene} scene @param {Map<string, Use>} usable */
function offers({ board, legal, picked, aim }, usable) {
  const chosen = legal.length ? (board.jumper ?? picked) : null;
  if (!chosen) {
    return [...usable].map(([pit, { pick }]) => {
      if (pick) return circle("yote-halo", 41, at(pit));
      return board.phase === "move" && circle("yote-free", 6, [at(pit)[0], at(pit)[1] + 2]);
    });
  }
  const ends = [...usable].map(([pit, { action }]) => action && action !== aim && circle("b-go", 14, at(pit)));
  return [circle("yote-halo yote-picked", 41, at(chosen)), ...ends];
}

/** @param {Scene} scene */
function pieces({ board, before }) {
  const still = (/** @type {string} */ pit) => Number(!before || owner(before, pit) === owner(board, pit));
  // Whatever moves is drawn last, so that it passes over the others.
  const pits = PITS.filter((pit) => owner(board, pit) >= 0).sort((a, b) => still(b) - still(a));
  const gone = PITS.map((pit) => {
    if (!before || still(pit) || owner(board, pit) >= 0) return null;
    const old = pieceIn(pit, owner(before, pit), `old ${pit}`);
    old.firstElementChild?.classList.add("b-gone");
    return old;
  });
  return [gone, pits.map((pit) => pieceIn(pit, owner(board, pit), pit))];
}

/** What would be taken, and the piece where it would land. @param {Scene} scene @param {Map<string, Use>} usable */
function preview({ aim, you }, usable) {
  const { to, taken } = read(aim ?? "");
  const atRisk = [...usable.values()].map(({ action }) => read(action ?? "").taken).filter(Boolean);
  return [
    to && to !== taken && svg("g", "b-ghost", circle("yote-halo yote-picked", 41, at(to)), pieceIn(to, you ?? 0)),
    ...atRisk.map((pit) => pit !== taken && cross([at(pit)[0] + 24, at(pit)[1] - 24])),
    taken && place(at(taken), circle("yote-doomed", 41), scaled(1.7, cross([0, 0]))),
  ];
}

/** @param {Scene} scene */
function hintMark({ hint }) {
  const { from, to } = read(hint ?? "");
  return [from ? arrow("b-hint", at(from), at(to), 14) : to && circle("b-target b-hint", 45, at(to))];
}

/** @param {Scene} scene */
const advised = ({ advice }) =>
  adviceMarks(
    advice.flatMap(({ action, label }) => {
      const { from, to } = read(action);
      return to ? { label, from: from ? at(from) : undefined, to: at(to) } : [];
    }),
  );

/** @param {Scene} scene */
const troughs = ({ board, side }) =>
  board.hands.map((count, seat) => {
    const near = isNear(seat, side);
    const y = inHand(near, 0)[1];
    return [
      rect("yote-lip", [-286, y - 24], 420, 52, 26),
      rect("yote-wall", [-286, y - 26], 420, 52, 26),
      rect("yote-floor", [-283, y - 20], 414, 46, 23),
      ...range(count).map((index) => place(inHand(near, index), scaled(0.6, piece(seat, index)))),
      text("yote-tally", [152, y - 11], `${count} in hand`),
      text("yote-tally yote-small", [152, y + 13], many(captures(board, seat), "capture")),
    ];
  });

/** @param {Scene} scene */
function draw(scene) {
  const { board } = scene;
  const usable = uses(scene);
  const spots = PITS.map((pit) => {
    const use = usable.get(pit) ?? (scene.legal.length ? { attempt: attempt(scene, pit) } : {});
    const colour = COLOURS[owner(board, pit)];
    const label = `${pit}, ${colour ? `${colour} piece` : "empty"}${use.action ? `. ${words(use.action, scene)}` : ""}`;
    return svg("circle", { ...spot(pit, label, use), cx: at(pit)[0], cy: at(pit)[1], r: CELL / 2 - 2 });
  });
  const layers = [
    [
      rect("yote-wood", [-320, -330], 640, 672, 22),
      grain(),
      rect("yote-border", [-314, -324], 628, 660, 17),
      ...PITS.map(hollow),
      ...[..."abcdef"].map((column) => text("yote-label", [at(`${column}1`)[0], 251], column)),
      ...[..."12345"].map((row) => text("yote-label", [-297, at(`a${row}`)[1]], row)),
    ],
    troughs(scene),
    lastMarks(scene),
    offers(scene, usable),
    pieces(scene),
    preview(scene, usable),
    hintMark(scene),
    advised(scene),
  ];
  const label = `Yoté board. In hand: ${board.hands[0]} black, ${board.hands[1]} white. Arrow keys move, Enter chooses.`;
  return svg(
    "svg",
    { class: "b-drawing", viewBox: "-320 -330 640 672", role: "group", "aria-label": label, "data-grid": true },
    svg(
      "g",
      { "aria-hidden": true },
      layers.map((layer) => svg("g", {}, layer)),
    ),
    svg("g", {}, spots),
  );
}

/** @param {number} seat */
const badge = (seat) => emblem(38, circle("yote-lip", 42), piece(seat, 0));

/** @type {Record<string, string>} */
const DOING = { chain: "to go on jumping", huff: "to take an extra piece" };

/** A way to decline a forced capture, if a rule forces it and not a mere lack of moves. @param {string} action @param {Scene} scene */
function insteadOf(action, { board, options }) {
  if (board.phase !== "move") return "stop";
  const { kind, to } = read(action);
  return kind === "jump" && Boolean(options.mandatory_capture) && to;
}

/** @type {BoardModule["mount"]} */
export const mount = (element, host) =>
  mountDrawing(element, host, {
    game: "yote",
    pause: 350,
    badge,
    draw,
    ask,
    words,
    beats,
    doing: (board) => DOING[board.phase] ?? "to move",
    pickFor: (action, board) => (board.jumper ? null : read(action).from || null),
    insteadOf,
  });

/** @type {BoardModule["seatLook"]} */
export const seatLook = (seat) => ({
  name: seat ? "White" : "Black",
  colour: seat ? "#fdf6e3" : "#25272c",
  badge: () => badge(seat),
});

/** @type {BoardModule["scoreLabel"]} */
export const scoreLabel = ({ board }, seat) => `${captures(board, seat)} captured`;

export const hasSides = true;

/** @type {NonNullable<BoardModule["howWon"]>} */
export function howWon({ board, options }, winner, loser) {
  if (board.result.reason !== "blocked") return `${winner} captured all 12 pieces.`;
  if (options.blocked_player === "loses") return `${loser} had no move left.`;
  return `${winner} had more pieces when play was blocked.`;
}
