/** The YINSH board. */

import {
  adviceMarks,
  arrow,
  circle,
  classes,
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
import {
  at,
  COLOURS,
  coordinates,
  field,
  grid,
  line,
  marker,
  on,
  POINTS,
  reach,
  ring,
  stroke,
  turning,
} from "./art.js";
import { beats, flips, owner, read, shelf } from "./play.js";

/** @import { BoardModule } from "../contract.js" */
/** @import { Use } from "../common/input.js" */
/** @import { Position } from "./play.js" */
/** @typedef {import("../common/drawing.js").Scene<Position>} Scene */

const RINGS = 5;
const ROW = 5;

/** @param {string} action @param {Scene} scene */
function words(action, { board }) {
  const { kind, from, to } = read(action);
  if (kind === "place") return `Place a ring on ${to}`;
  if (kind === "row") return `Remove the row from ${from} to ${to}`;
  if (kind === "ring") return `Take off the ring on ${to}`;
  if (kind === "pass") return "Pass";
  const count = flips(board, from, to).length;
  return `Move from ${from} to ${to}${count ? `, flipping ${many(count, "marker")}` : ""}`;
}

/** @param {Scene} scene @returns {import("../common/line.js").Question} */
function ask({ board, legal, picked, you }) {
  if (board.phase === "place") {
    const left = RINGS - (board.rings[you ?? 0]?.length ?? 0);
    return { ask: "Place a ring on any empty point", note: `You have ${many(left, "ring")} to place.` };
  }
  if (board.phase === "remove_row") {
    return {
      ask: legal.length > 1 ? "Choose which row to remove" : "Remove your row",
      note: "Five in a row scores a point.",
      choices: legal.map((action) => ({ label: `${read(action).from} to ${read(action).to}`, action })),
    };
  }
  if (board.phase === "remove_ring") {
    return { ask: "Take one of your rings off the board", note: `It scores a point, and ${board.target} wins.` };
  }
  if (legal.includes("pass")) {
    return { ask: "None of your rings can move", choices: [{ label: "Pass", action: "pass" }] };
  }
  return picked
    ? { ask: `Choose where the ring on ${picked} goes`, note: "A number shows how many markers would flip." }
    : { ask: "Your move: pick one of your rings", note: "Five markers of your colour in a line score." };
}

/** What a click on each point does. @param {Scene} scene */
function uses({ legal, picked }) {
  /** @type {Map<string, Use>} */
  const found = new Map();
  const actions = legal.map((action) => ({ action, ...read(action) }));
  for (const { action, kind, from, to } of actions) {
    if (kind === "move") found.set(from, { pick: from, pressed: from === picked });
    if (kind === "place" || kind === "ring" || (kind === "move" && from === picked)) found.set(to, { action });
  }
  // Where rows overlap, a marker stands for the row whose middle it is nearest.
  for (const index of [0, 4, 1, 3, 2]) {
    for (const { action, kind, from, to } of actions) {
      if (kind === "row") found.set(line(from, to)[index] ?? from, { action });
    }
  }
  return found;
}

/** What a click on a point that offers nothing would mean. @param {Scene} scene @param {string} point */
function attempt({ board, legal, picked }, point) {
  if (!legal.length) return undefined;
  if (board.phase === "place") return point;
  if (board.phase === "remove_ring") return `x${point}`;
  if (board.phase === "move") return picked ? `${picked}-${point}` : `${point}-${reach(point, 2)[0]}`;
  const ends = [point, reach(point, ROW)[0]];
  return `x${POINTS.filter((each) => ends.includes(each)).join("-")}`;
}

/** @param {Scene} scene */
const lastMarks = ({ played }) =>
  lastTurn(played).map(({ action }) => {
    const { kind, from, to } = read(action);
    if (kind === "row") return [stroke("yinsh-was", from, to)];
    if (kind === "ring") return [circle("yinsh-was-ring", 21, at(to))];
    if (kind === "pass") return [];
    return [svg("g", "yinsh-last", stroke("", from, to), circle("", 24, at(from)), circle("", 33, at(to)))];
  });

/** What may be done, drawn under the pieces. @param {Scene} scene @param {Map<string, Use>} usable */
const offers = ({ board, legal, picked, aim }, usable) => [
  legal.map((action) => {
    const { kind, from, to } = read(action);
    return kind === "row" && stroke(classes("yinsh-row", action === aim && "yinsh-chosen"), from, to);
  }),
  [...usable].map(([point, { pick, action }]) => {
    if (pick) return (!picked || pick === picked) && circle(classes("b-halo", picked && "b-picked"), 30, at(point));
    if (board.phase === "remove_ring") return circle("b-halo", 30, at(point));
    if (!picked || action === aim) return null;
    const count = flips(board, picked, point).length;
    return on(point, circle("b-go", count ? 14 : 8), count > 0 && text("yinsh-count", [0, 0], count));
  }),
];

/** @param {Scene} scene */
function pieces({ board, before }) {
  const markers = POINTS.map((point) => {
    const [now, was] = [owner(board.markers, point), before ? owner(before.markers, point) : -1];
    const old = was >= 0 && was !== now && marker(was, `old ${point}`);
    if (old) old.classList.add("b-gone");
    return on(point, now >= 0 && marker(now, `marker ${point}`), old);
  });
  const rings = board.rings.flatMap((points, seat) => points.map((point) => ({ point, seat })));
  // The ring that moves is drawn last, so that it passes over the others.
  rings.sort((a, b) => (before ? owner(before.rings, b.point) - owner(before.rings, a.point) : 0));
  return [markers, rings.map(({ point, seat }) => on(point, ring(seat, `ring ${point}`)))];
}

/** @param {Scene} scene */
function preview({ board, aim, you }) {
  const { kind, from, to } = read(aim ?? "pass");
  if (kind === "pass") return [];
  if (kind === "row" || kind === "ring") return line(from, to).map((point) => cross(at(point)));
  const ghost = svg("g", "b-ghost", on(to, ring(you ?? 0)));
  if (kind === "place") return [ghost];
  const turned = flips(board, from, to).map((point) => on(point, turning(1 - owner(board.markers, point))));
  return [on(from, marker(you ?? 0)), ...turned, circle("b-halo", 30, at(to)), ghost];
}

/** @param {Scene} scene */
function hintMark({ hint }) {
  const { kind, from, to } = read(hint ?? "pass");
  if (kind === "move") return [arrow("b-hint", at(from), at(to), 12)];
  return kind === "pass" ? [] : line(from, to).map((point) => circle("b-target b-hint", 28, at(point)));
}

/** @param {Scene} scene */
const advised = ({ advice }) =>
  adviceMarks(
    advice.flatMap(({ action, label }) => {
      const { kind, from, to } = read(action);
      return kind === "pass" ? [] : { label, from: from && from !== to ? at(from) : undefined, to: at(to) };
    }),
  );

/** The corners: rings won, rings yet to place, and the pool. @param {Scene} scene */
function corners({ board, side: nearSeat }) {
  const shelves = board.removed.map((won, seat) => {
    const near = isNear(seat, nearSeat);
    const unplaced = RINGS - won - (board.rings[seat]?.length ?? 0);
    const side = near ? 1 : -1;
    return [
      ...range(board.target).map((index) =>
        place(
          shelf(near, index),
          index < won ? circle("yinsh-mat", 29) : circle("yinsh-slot", 21.5),
          index >= won && text("yinsh-label yinsh-faint", [0, 0], index + 1),
          index < won && ring(seat, `won ${seat} ${index}`),
        ),
      ),
      ...range(unplaced).map((index) => place([side * (288 - index * 22), side * 292], scaled(0.7, ring(seat)))),
    ];
  });
  const pool = place(
    [288, 288],
    place([-9, 3], marker(1)),
    place([3, -3], marker(0)),
    text("yinsh-pool", [-34, 2], `${board.pool} left`),
  );
  return [...shelves, [board.phase !== "place" && pool]];
}

/** @param {Scene} scene */
function draw(scene) {
  const { board } = scene;
  const usable = uses(scene);
  const spots = POINTS.map((point) => {
    const use = usable.get(point) ?? { attempt: attempt(scene, point) };
    const [ringed, marked] = [COLOURS[owner(board.rings, point)], COLOURS[owner(board.markers, point)]];
    const holds = ringed ? `${ringed} ring` : marked ? `${marked} marker` : "empty";
    const label = `${point}, ${holds}${use.action ? `. ${words(use.action, scene)}` : ""}`;
    return svg("circle", { ...spot(point, label, use), cx: at(point)[0], cy: at(point)[1], r: 30 });
  });
  const layers = [
    [rect("yinsh-slab", [-320, -324], 640, 648, 14), field(), grid(), ...coordinates().flat()],
    lastMarks(scene),
    offers(scene, usable),
    pieces(scene),
    corners(scene),
    preview(scene),
    hintMark(scene),
    advised(scene),
  ];
  const label = `YINSH board, ${many(board.pool, "marker")} left. Arrow keys move, Enter chooses.`;
  return svg(
    "svg",
    { class: "b-drawing", viewBox: "-320 -324 640 648", role: "group", "aria-label": label, "data-grid": true },
    svg(
      "g",
      { "aria-hidden": true },
      layers.map((layer) => svg("g", {}, layer)),
    ),
    svg("g", {}, spots),
  );
}

/** @param {number} seat */
const badge = (seat) => emblem(33, circle("yinsh-mat", 36), ring(seat));

/** @type {Record<string, string>} */
const DOING = { place: "to place a ring", remove_row: "to remove a row", remove_ring: "to take off a ring" };

/** @type {BoardModule["mount"]} */
export const mount = (element, host) =>
  mountDrawing(element, host, {
    game: "yinsh",
    pause: 350,
    badge,
    draw,
    ask,
    words,
    beats,
    doing: (board) => DOING[board.phase] ?? "to move",
    pickFor: (action) => (read(action).kind === "move" ? read(action).from : null),
  });

/** @type {BoardModule["seatLook"]} */
export const seatLook = (seat) => ({
  name: seat ? "Black" : "White",
  colour: seat ? "#23262d" : "#fbf8f0",
  badge: () => badge(seat),
});

/** @type {BoardModule["scoreLabel"]} */
export const scoreLabel = ({ board }, seat) => `${board.removed[seat]} of ${many(board.target, "ring")}`;

export const hasSides = true;

/** @type {NonNullable<BoardModule["howWon"]>} */
export function howWon({ board, scores }, winner) {
  const [most, least] = [Math.max(...scores), Math.min(...scores)];
  const took = `${winner} took off ${many(most, "ring")} to ${least}`;
  if (most === board.target) return `${took}.`;
  return `${took}, and then ${board.pool ? "no ring could move" : "the markers ran out"}.`;
}
