/** The games that this server offers, and their folders under `boards/`. */

import { get, Problem } from "./api.js";

/** @import { AboutModule, BoardModule, ChanceModule, RulesModule } from "../boards/contract.js" */
/** @import { Game, Options } from "./types.js" */

/** Filled before the first screen is shown. @type {Game[]} */
export const games = [];

export async function loadGames() {
  games.push(...(await get("games")).games);
}

/** @param {string} name */
export function gameNamed(name) {
  const game = games.find((each) => each.name === name);
  if (!game) throw new Problem("unknown_game", "This server has no such game.");
  return game;
}

/** The options that are rules. The number of players comes from the seats. @param {Game} game */
export const ruleOptions = (game) =>
  Object.entries(game.options.properties).filter(([name]) => name !== "preset" && name !== "players");

/** @type {(game: Game, preset: string) => Options} */
export const presetOptions = (game, preset) =>
  Object.fromEntries(ruleOptions(game).map(([name, option]) => [name, game.presets[preset]?.[name] ?? option.default]));

/** @type {(game: Game, options: Options) => string | undefined} */
export const presetOf = (game, options) =>
  Object.keys(game.presets).find((preset) =>
    Object.entries(presetOptions(game, preset)).every(([name, value]) => options[name] === value),
  );

/** @param {string} game */
export const iconOf = (game) => new URL(`../boards/${game}/icon.svg`, import.meta.url).href;

/** @type {(game: string) => Promise<AboutModule>} */
export const aboutOf = (game) => import(`../boards/${game}/about.js`);

/** @type {(game: string) => Promise<BoardModule>} */
export const boardOf = (game) => import(`../boards/${game}/board.js`);

/** @type {(game: string) => Promise<RulesModule>} */
export const rulesOf = (game) => import(`../boards/${game}/rules.js`);

/** @type {(game: string) => Promise<ChanceModule>} */
export const chanceOf = (game) => import(`../boards/${game}/chance.js`);
