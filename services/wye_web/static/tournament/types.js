/** The API's replies about tournaments, as far as the page reads them. Types only: nothing loads this file. */

/**
 * @typedef {object} SummaryFields
 * @property {string} id
 * @property {string} name
 * @property {"swiss" | "round_robin" | "arena"} format
 * @property {boolean} private
 * @property {"anyone" | "people" | "bots"} open_to
 * @property {boolean} check_in
 * @property {boolean} double
 * @property {number | null} minutes
 * @property {number} first_move_seconds
 * @property {string} organiser
 * @property {"waiting" | "playing" | "finished" | "cancelled"} status
 * @property {boolean} paused
 * @property {boolean} checking_in
 * @property {number} players
 * @property {number} max_players
 * @property {number} round
 * @property {number | null} total_rounds
 * @property {number | null} starts_at
 * @property {number | null} next_round_at
 * @property {number | null} ends_at
 * @property {string | null} cancel_detail
 * @property {number} version
 * @property {string} head
 */

/** @typedef {import("../net/types.js").Terms & SummaryFields} Summary */
/** @typedef {{player: string, name: string | null}} Somebody */

/**
 * @typedef {object} StandingFields
 * @property {boolean} bot
 * @property {number} rank
 * @property {number} points
 * @property {number} buchholz
 * @property {number} sonneborn_berger
 * @property {number} played
 * @property {number} rating
 * @property {"active" | "left" | "removed" | "account" | "no_shows"} status
 * @property {boolean} checked_in
 * @property {string | null} match
 */

/** @typedef {Somebody & StandingFields} Standing */
/** @typedef {Somebody & {place: number | null, points: number | null, no_show: boolean}} BoardSeat */
/** @typedef {{match: string, status: "playing" | "finished" | "void", seats: BoardSeat[], correction: string | null}} Board */
/** @typedef {{number: number, byes: string[], boards: Board[], note: string | null}} Round */

/**
 * @typedef {object} TournamentFields
 * @property {string | null} organiser_name
 * @property {Standing[]} standings
 * @property {Round[]} rounds
 * @property {Standing | null} you
 * @property {string | null} cannot_join
 */

/** @typedef {Summary & TournamentFields} Tournament */

export {};
