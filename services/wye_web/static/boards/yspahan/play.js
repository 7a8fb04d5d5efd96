/**
 * Plays one Yspahan action forward, for animation. Much follows by itself and has no event (a cube sent for
 * lack of a camel, the caravan and the week being scored), and this is where it gets shown and told.
 */

import { many, range } from "../common/dom.js";
import { at } from "./city.js";
import {
  AREAS,
  BUILDINGS,
  buildingPoints,
  DAYS,
  diceIn,
  emptyShops,
  goods,
  haul,
  loadingPoints,
  owns,
  player,
  price,
  ROWS,
  route,
  SOUKS,
  soukOf,
  sure,
  visited,
  WEEK,
  walkPrice,
  worth,
} from "./facts.js";
import { isDull } from "./words.js";

/** @import { Motion } from "../common/motion.js" */
/** @import { Beat } from "../common/drawing.js" */
/** @import { Played } from "../common/history.js" */
/** @import { Scene, Table } from "./facts.js" */

const LAST_DAY_TIE_ORDER = [2, 1, 0, 3];
const SCORING_MS = 2600;

class Replay {
  /** @type {Beat<Table>[]} */
  beats = [];

  /** @param {Scene} scene */
  constructor({ board, options, rules, names }) {
    this.table = structuredClone(board);
    this.options = options;
    this.rules = rules;
    this.names = names;
    this.pending = this.table.pending;
    this.visits = this.pending.visits ?? [];
    this.resume = this.pending.resume ?? "close";
  }

  /** @param {(motion: Motion) => void} [move] @param {string} [say] */
  show(move, say, hold = say ? 700 : 0) {
    this.beats.push({ board: structuredClone(this.table), move, say, hold });
  }

  /** @param {string} step @param {Table["pending"]} pending */
  goTo(step, pending = {}) {
    Object.assign(this.table, { step, pending });
  }

  /** @param {string} action */
  act(action) {
    const { table } = this;
    const [verb, what = "", more] = action.split(":");
    const purse = goods(table);
    switch (verb) {
      case "yellow":
        purse.gold -= Number(what);
        this.goTo("roll", { yellow: Number(what) });
        return this.show();
      case "roll":
        return this.roll(what, more ?? "");
      case "take":
      case "walk":
      case "draw":
      case "work":
        return this.useRow(verb, what);
      case "boost":
        this.spend(what);
        this.goTo("boosted");
        return this.show();
      case "fill":
      case "put":
        return this.place(verb === "put" ? [what] : emptyShops(table, soukOf(what)));
      case "to":
        return this.walk(what);
      case "first":
        this.visits = [what, ...this.visits.filter((shop) => shop !== what)];
        break;
      case "keep":
      case "send":
        return this.visit(verb === "keep");
      case "card":
        return this.deal(what);
      case "play":
        return this.playCard(what);
      case "pay":
        this.pay(what === "gold" ? "gold" : "camels", Number(more));
        break;
      case "build":
        return this.build(what, more);
      case "end":
        this.show();
        return this.endTurn();
    }
    this.show();
    this.carryOn();
  }

  /** @param {string} white @param {string} yellow */
  roll(white, yellow) {
    const faces = [...new Set(white + yellow)].sort();
    const count = (/** @type {string} */ dice, /** @type {string} */ face) => dice.split(face).length - 1;
    faces.forEach((face, index) => {
      const row = index && index === faces.length - 1 ? "gold" : sure(ROWS[index]);
      this.table.tower[row] = { face: Number(face), white: count(white, face), yellow: count(yellow, face) };
    });
    const dice = Object.entries(this.table.tower).flatMap(([row, { white, yellow }]) =>
      range(white + yellow).map((index) => `die ${row} ${index}`),
    );
    this.show(
      (motion) => {
        dice.forEach((die, index) => {
          const tumble = { offset: 0, opacity: 0, translate: "-70px -40px", rotate: `${-300 - 50 * index}deg` };
          motion.play(die, [tumble], 420, 35 * index);
        });
      },
      `${this.names[player(this.table)]} rolls the dice`,
    );
    this.beginTurn();
  }

  /** @param {string} verb @param {string} row */
  useRow(verb, row) {
    const { table } = this;
    const [{ count }, { face }] = [haul(table, row), sure(table.tower[row])];
    delete table.tower[row];
    for (const [other, group] of table.seats.length > 2 ? Object.entries(table.tower) : []) {
      group.yellow = 0;
      if (!group.white) delete table.tower[other];
    }
    const gains = verb === "take" && !AREAS.includes(row);
    if (gains) goods(table)[row === "gold" ? "gold" : "camels"] += count;
    this.show((motion) => motion.vanish(`old ${row}`));
    if (gains) this.carryOn();
    else if (verb === "take") this.goTo("place", { left: count, area: row, resume: "close" });
    else if (verb === "walk") this.goTo("walk", { face });
    else if (verb === "draw") this.draw(player(table));
    else this.goTo("work");
  }

  /** @param {string[]} shops */
  place(shops) {
    const { table, pending } = this;
    for (const shop of shops) table.city[shop] = player(table);
    pending.left = sure(pending.left) - shops.length;
    this.show((motion) => {
      for (const shop of shops) motion.appear(`cube ${shop}`, 90 * shops.indexOf(shop));
    });
    const room = SOUKS.some(
      (souk) =>
        souk.area === pending.area &&
        emptyShops(table, souk).length &&
        souk.shops.every((shop) => (table.city[shop] ?? player(table)) === player(table)),
    );
    if (!pending.left || !room) this.carryOn();
  }

  /** @param {string} space */
  walk(space) {
    const { table } = this;
    const way = route(table.supervisor, space).map(at);
    goods(table).gold -= walkPrice(table, space);
    table.supervisor = space;
    this.visits = visited(table, space);
    this.show((motion) => motion.travel("supervisor", way, 250 + 70 * way.length, 1.2));
    if (this.visits.length > 1) this.goTo("order", { visits: this.visits });
    else this.carryOn();
  }

  /** @param {boolean} keep @param {boolean} unasked */
  visit(keep, unasked = false) {
    const { table } = this;
    const shop = sure(this.visits.shift());
    const seat = sure(table.city[shop]);
    if (keep) goods(table, seat).camels -= 1;
    else delete table.city[shop];
    const say = unasked ? `${this.names[seat]} has no camel to pay with, so the cube goes to the caravan` : undefined;
    this.load(seat, keep ? `seat ${seat}` : `shop ${shop}`, true, say);
  }

  /** @param {number} seat @param {string} source @param {boolean} earnsCard @param {string} [say] */
  load(seat, source, earnsCard, say) {
    const { table } = this;
    goods(table, seat).points += loadingPoints(table);
    const index = table.caravan.push(seat) - 1;
    this.show((motion) => motion.fly(`load ${index}`, source), say);
    if (table.caravan.length === 3 * table.seats.length) {
      this.score("The caravan is full and scores", []);
      table.caravan = [];
      this.show(undefined, "A new caravan forms");
    }
    if (earnsCard && owns(table, "caravanserai", seat)) this.draw(seat);
    else this.carryOn();
  }

  /** Scores the caravan, with any souks. @param {string} title @param {typeof SOUKS} souks */
  score(title, souks) {
    const { table } = this;
    const gains = table.seats.map((held, seat) => {
      const row = Math.ceil((table.caravan.lastIndexOf(seat) + 1) / table.seats.length);
      let gain = row * table.caravan.filter((owner) => owner === seat).length;
      for (const souk of souks) if (table.city[sure(souk.shops[0])] === seat) gain += worth(table, souk, seat);
      held.points += gain;
      return `${this.names[seat]} +${gain}`;
    });
    const pieces = [...souks.map(({ id }) => `star ${id}`), ...table.caravan.map((_, index) => `load ${index}`)];
    const move = (/** @type {Motion} */ motion) => {
      for (const piece of pieces) motion.pulse(piece, 70 * pieces.indexOf(piece));
    };
    this.show(move, `${title}: ${gains.join(" · ")}`, SCORING_MS);
  }

  /** @param {number} drawer */
  draw(drawer) {
    const { table } = this;
    if (!table.deck) table.deck = table.discard.splice(0).length;
    if (table.deck) this.goTo("card", { drawer, visits: this.visits, resume: this.resume });
    else this.carryOn();
  }

  /** @param {string} card */
  deal(card) {
    const { table } = this;
    table.deck -= 1;
    goods(table, this.pending.drawer).cards += 1;
    if (this.pending.drawer === table.seat) table.hand = [...(table.hand ?? []), card].sort();
    this.show((motion) => this.pending.drawer === table.seat && motion.appear(`card:${card}`));
    this.carryOn();
  }

  /** @param {string} card */
  spend(card) {
    const { table } = this;
    goods(table).cards -= 1;
    table.discard.push(card);
    if (player(table) === table.seat) table.hand?.splice(table.hand.indexOf(card), 1);
  }

  /** @param {string} card */
  playCard(card) {
    const { table } = this;
    const [seat, resume] = [player(table), table.step];
    this.spend(card);
    this.resume = resume;
    // Since version 2 of the rules, the draw that a Caravan card earns never remakes the deck.
    const draws = Boolean(this.options.caravanserai_always) && (table.deck > 0 || this.rules === 1);
    if (card === "caravan") return this.load(seat, `seat ${seat}`, draws);
    const gift = card === "camels" || card === "gold";
    if (gift) goods(table)[card] += 3;
    this.show();
    if (gift) this.carryOn();
    else if (card === "stall") this.goTo("place", { left: 1, area: null, resume });
    else this.goTo("pay", { paying: card, resume });
  }

  /** @param {"gold" | "camels"} paid @param {number} count */
  pay(paid, count) {
    const purse = goods(this.table);
    purse[paid] -= count;
    if (this.pending.paying === "swap") purse[paid === "gold" ? "camels" : "gold"] += count;
    else purse.points += paid === "gold" ? count : 2 * count;
  }

  /** @param {string} building @param {string} [waiver] */
  build(building, waiver) {
    const { table } = this;
    const [purse, seat, { camels, gold, cards }] = [goods(table), player(table), price(building, waiver)];
    for (const card of cards) this.spend(card);
    purse.camels -= camels;
    purse.gold -= gold;
    purse.points += buildingPoints(table);
    purse.buildings.push(building);
    this.show((motion) => motion.fly(`${building} ${seat}`, `seat ${seat}`));
    this.endTurn();
  }

  carryOn() {
    const { table } = this;
    const { camels, gold, cards } = goods(table);
    const affordable = Object.entries(BUILDINGS).some(
      ([name, cost]) => !owns(table, name) && cost.camels <= camels && cost.gold <= gold,
    );
    const [shop] = this.visits;
    if (shop && goods(table, table.city[shop]).camels) this.goTo("ransom", { visits: this.visits });
    else if (shop) this.visit(false, true);
    else if (this.resume !== "close" || cards || (affordable && table.seats.length > 2)) this.goTo(this.resume);
    else this.endTurn();
  }

  beginTurn() {
    const { table } = this;
    if (ROWS.some((row) => diceIn(table, row))) return this.goTo("choose");
    this.resume = "close";
    this.show(undefined, `No dice are left for ${this.names[player(table)]}, who draws a card instead`);
    this.draw(player(table));
  }

  endTurn() {
    const { table } = this;
    if (table.turn + 1 < table.order.length) {
      table.turn += 1;
      return this.beginTurn();
    }
    table.tower = {};
    const dusk = !this.options.long_days || table.round === table.seats.length;
    const over = dusk && table.day === DAYS;
    if (dusk && table.day % WEEK === 0) {
      this.score(
        `Week ${table.week} scores`,
        SOUKS.filter((souk) => !emptyShops(table, souk).length),
      );
      Object.assign(table, { city: {}, supervisor: "c0" });
      this.show(
        undefined,
        over ? "The last week is over" : `The city empties, with ${many(3 - table.week, "week")} to go`,
      );
    }
    if (over) return this.goTo("over");
    table.round = dusk ? 1 : table.round + 1;
    table.day += Number(dusk);
    Object.assign(table, { week: Math.ceil(table.day / WEEK), turn: 0, order: this.turnOrder() });
    this.goTo("dawn");
  }

  turnOrder() {
    const { table } = this;
    const size = table.seats.length;
    const roller = (this.options.long_days ? table.round : table.day) - 1;
    let order = range(size).map((offset) => (roller + offset) % size);
    if (table.day === DAYS && !this.options.long_days && size !== 3) {
      order = (size === 4 ? [...LAST_DAY_TIE_ORDER] : [0, 1]).sort(
        (a, b) => goods(table, a).points - goods(table, b).points,
      );
    }
    return size === 2 ? [...order, sure(order[0])] : order;
  }
}

/** @param {Scene} scene @param {Played} event @returns {Beat<Table>[]} */
export function beats(scene, { action }) {
  const replay = new Replay(scene);
  replay.act(action);
  sure(replay.beats[0]).dull = isDull(action);
  sure(replay.beats.at(-1)).board = replay.table;
  return replay.beats;
}
