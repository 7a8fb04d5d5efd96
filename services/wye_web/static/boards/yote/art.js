/** Yoté's carved board, with pebbles for Black and cowrie shells for White. */

import { circle, oriented, path, place, range, svg } from "../common/dom.js";

/** @import { Point } from "../common/dom.js" */

export const CELL = 96;
export const COLOURS = ["black", "white"];
export const PITS = [..."54321"].flatMap((row) => [..."abcdef"].map((column) => column + row));

/** @type {(pit: string) => Point} */
export const at = (pit) => oriented([("abcdef".indexOf(pit.charAt(0)) - 2.5) * CELL, (3 - Number(pit[1])) * CELL]);

/** @param {string} pit */
export const hollow = (pit) =>
  place(at(pit), circle("yote-lip", 41, [0, 2]), circle("yote-wall", 40.5), circle("yote-floor", 36.5, [0, 4]));

export const grain = () =>
  path(
    "yote-grain",
    range(22)
      .map((index) => `M-320 ${index * 29 - 306}q160 ${((index * 7) % 5) * 5 - 12} 320 0t320 ${(index % 3) * 3}`)
      .join(""),
  );

const PEBBLE = "M-28 2C-28-16-14-26 3-25S29-12 28 4S14 26-2 25S-28 17-28 2z";
const SHELL = "M0-31C14-29 24-12 24 5S12 30 0 30S-24 22-24 5S-14-29 0-31z";

/**
 * @param {number} seat
 * @param {number} tilt Any whole number. It turns the piece a little, as a hand would.
 * @param {string} [name] For animation.
 */
export function piece(seat, tilt, name) {
  const transform = `rotate(${((tilt * 37) % 70) - 35})`;
  const outline = seat ? SHELL : PEBBLE;
  const body = seat
    ? [
        path("yote-shell", SHELL),
        path(
          "yote-teeth",
          range(7)
            .map((index) => `M-7 ${index * 6 - 17}h14`)
            .join(""),
        ),
        path("yote-slit", "M0-25C5-10 4 12 0 26C-3 12-2-10 0-25z"),
      ]
    : [path("yote-pebble", PEBBLE), path("yote-gloss", "M-19-4C-17-14-8-19 3-18C-6-15-13-11-19-4z")];
  return svg(
    "g",
    { "data-piece": name },
    place([1, 4], svg("g", { transform }, path("b-shadow", outline))),
    svg("g", { transform }, body),
  );
}

/** @type {(pit: string, seat: number, name?: string) => SVGElement} */
export const pieceIn = (pit, seat, name) => place(at(pit), piece(seat, PITS.indexOf(pit), name));
