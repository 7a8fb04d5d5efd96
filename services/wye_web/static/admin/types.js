/** What the staff's routes give. */

/** @typedef {Omit<import("../net/types.js").Profile, "ratings">} Member */
/** @typedef {Record<string, string>} Names */
/** @typedef {{id: string, at: number, by: string, player: string, match: string | null, reason: string, text: string, message: {id: string, text: string} | null}} Report */

/**
 * @typedef {object} Entry
 * @property {string} act
 * @property {string} why
 * @property {string | null} by
 * @property {string | null} operator
 * @property {string | null} player
 * @property {string | null} match
 * @property {string} detail
 * @property {number} at
 */

/**
 * @typedef {object} Play
 * @property {number} judged
 * @property {number | null} agreement
 * @property {number | null} mean_loss
 * @property {number | null} median_ms
 * @property {number | null} spread
 */

/** @typedef {{match: import("../net/types.js").View, analysis: string, player: Play, opponents: Play}} Compared */
/** @typedef {{rated: number, matches: Compared[], player: Play, opponents: Play}} Evidence */

export {};
