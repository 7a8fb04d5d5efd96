/** What a game gives the stage. Types only: nothing loads this file. */

/** @import { View } from "../contract.js" */
/** @import { Played } from "./history.js" */
/** @import { Question } from "./line.js" */
/** @import { Motion } from "./motion.js" */

/**
 * All that a drawing may depend on.
 * @template B
 * @typedef {object} Scene
 * @property {B} board
 * @property {B | null} before The board that the latest motion started from.
 * @property {View["options"]} options
 * @property {View["rules"]} rules
 * @property {number | null} you
 * @property {number | null} side The seat on the near side.
 * @property {string[]} names
 * @property {Played[]} played The actions that led here.
 * @property {string[]} legal Empty unless the board takes input.
 * @property {string | null} picked
 * @property {string | null} aim The action under the pointer, or awaiting confirmation, or being sent.
 * @property {string | null} hint
 * @property {{action: string, label: string}[]} advice The engine's best actions, best first.
 * @property {boolean} narrow Whether the board has only a phone's width.
 * @property {string | null} look The part of the drawing that the player has asked to see.
 */

/**
 * One step of an action's animation.
 * @template B
 * @typedef {object} Beat
 * @property {B} board
 * @property {(motion: Motion) => void} [move] Called once `board` is drawn.
 * @property {string} [say] For what happens by itself, which has no event to describe it.
 * @property {boolean} [dull] Not worth a pause after it.
 * @property {number} [hold] Milliseconds to stay on screen, even when nothing follows.
 */

/**
 * @template B
 * @typedef {object} Drawing
 * @property {string} game
 * @property {(seat: number) => Element} badge
 * @property {(scene: Scene<B>) => Element} draw
 * @property {(scene: Scene<B>) => Question} ask Called only when there are legal actions.
 * @property {(board: B) => string} doing What the seat to act is waited for: "to move".
 * @property {(action: string, scene: Scene<B>) => string} words An action as an order: "Take 4 camels".
 * @property {(action: string, board: B) => string | null} pickFor What to select on the way to an action.
 * @property {(action: string, scene: Scene<B>) => string | false} [insteadOf] For a forced action, another whose
 *   refusal names the rule.
 * @property {(scene: Scene<B>, event: Played) => Iterable<Beat<B>>} beats
 * @property {number} pause Milliseconds that another player's action stays before the next one plays.
 */

export {};
