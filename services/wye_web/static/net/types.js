/** The API's replies, as far as the page reads them. Types only: nothing loads this file. */

/** @typedef {Record<string, boolean | number | string>} Options */
/** @typedef {{initial?: number | null, increment?: number | null, days?: number | null}} Clock */
/** @typedef {{game: string, options: Options, clock: Clock | null, rated: boolean}} Terms */

/**
 * @typedef {object} Seat
 * @property {"open" | "invite" | "player" | "ai" | "imported"} kind
 * @property {string | null} player
 * @property {string | null} name
 * @property {number | null} level
 * @property {boolean} guest
 * @property {boolean} bot
 * @property {string | null} forfeited
 * @property {number | null} rating
 * @property {number | null} rating_change
 */

/**
 * @typedef {object} MatchFields
 * @property {string} id
 * @property {number} version
 * @property {string} head
 * @property {Seat[]} seats
 * @property {string | null} forced_action
 * @property {{remaining: number[], running: number | null, at: number, deadline: number | null} | null} clocks
 * @property {number[]} places
 * @property {string | null} end_reason
 * @property {string | null} end_detail
 * @property {number | null} draw_offer
 * @property {boolean} takebacks
 * @property {number | null} takeback_offer
 * @property {number[]} takeback_agreed
 * @property {boolean} can_take_back
 * @property {boolean} paused
 * @property {boolean} void
 * @property {string | null} unrated_reason
 * @property {string | null} unrated_detail
 * @property {boolean} private
 * @property {boolean} imported
 * @property {boolean} from_position
 * @property {string | null} creator
 * @property {string | null} rematch_of
 * @property {string | null} tournament
 * @property {number} created_at
 * @property {number} updated_at
 */

/** @typedef {import("../boards/contract.js").View & Terms & MatchFields} View */

/**
 * The page on records lists each type's other fields.
 * @typedef {import("../boards/contract.js").MatchEvent & {version: number, hash: string, [field: string]: any}} Event
 */

/** @typedef {Terms & {id: string, status: string, match: string | null, created_at: number}} Ticket */

/**
 * @typedef {{type: "snapshot", matches: View[], tickets: Ticket[]}
 *   | {type: "match", match: View, events: Event[]}
 *   | {type: "chat", match: string}
 *   | {type: "ticket", ticket: Ticket}} News
 */

/**
 * @typedef {object} OptionSchema
 * @property {"boolean" | "integer" | "string"} type
 * @property {string} title
 * @property {string} description
 * @property {boolean | number | string} default
 * @property {(number | string)[]} [enum]
 * @property {number} [minimum]
 * @property {number} [maximum]
 */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {number[]} seat_counts
 * @property {boolean} has_chance
 * @property {boolean} has_lesson
 * @property {boolean} has_puzzles
 * @property {{level: number, score: number, games: number, rating: number}[]} ai_levels
 * @property {{properties: Record<string, OptionSchema>}} options
 * @property {Record<string, Options>} presets
 */

/** @typedef {{game: string, preset: string, rating: number, provisional: boolean, matches: number}} Rating */

/**
 * @typedef {object} Profile
 * @property {string} id
 * @property {string} name
 * @property {boolean} guest
 * @property {boolean} bot
 * @property {boolean} banned
 * @property {string} role
 * @property {number} created_at
 * @property {Rating[]} ratings
 */

/** @typedef {{ply: number, seat: number, action: string, best: string, before: number, after: number, label: string}} Decision */

/**
 * @typedef {object} Analysis
 * @property {Decision[]} decisions
 * @property {Decision[]} mistakes
 * @property {{ply: number, values: number[]}[]} graph
 * @property {boolean} complete
 */

export {};
