/** Marks that mean the same on every board. */

import { circle, path, place } from "./dom.js";

/** @import { Point } from "./dom.js" */

/** A piece that may be taken, or is about to be. @param {Point} at */
export const cross = (at) => place(at, circle("b-take", 11), path("b-cross", "M-4-4l8 8m0-8l-8 8"));
