/**
 * What the page and a game's board expect of each other. Types only: nothing loads this file.
 *
 * A game has a folder of its own name, with `board.js` (a BoardModule), `rules.js` (a RulesModule),
 * `about.js` (an AboutModule), `icon.svg` (square, for an `<img>`) and, if it has dice or cards,
 * `chance.js` (a ChanceModule). Each module loads its own style sheets.
 *
 *     const game = await import(`./boards/${view.game}/board.js`);
 *     const board = await game.mount(element, { send, names });
 *     await board.show(view, events);
 *
 * The board draws the position and the one line that says what is being asked, with its buttons
 * (pass, stop, confirm). That line is a live region. The page announces moves (each event's `text`),
 * shows the result, and sends `forced_action` once `show` has settled.
 *
 * The board fills the width of its element, and keeps within the height `--board-height`
 * (default `100dvh - 88px`) where that is wider than 640 px. Narrower, it grows downwards and its
 * line may stick to the bottom of the window, so no ancestor should clip or scroll it. Its style
 * sheet may set `--board-width` on `[data-game=NAME]`, so that the page leaves no more room than it uses.
 *
 * On a phone held sideways, the line stands to the right of the element, in a column `--side` wide whose
 * first `--top` is the page's. The board scrolls what it asks about to just under `--top`.
 *
 * Light or dark follows the inherited `color-scheme`. The page may set these colours, each of which has
 * a fallback: `--surface` (panels), `--text`, `--muted` (4.5:1 on the surface), `--line` (borders),
 * `--accent` (4.5:1 on the surface) and `--on-accent`. The board's own classes start with `b-` or the
 * game's name and a hyphen.
 *
 * A focused board uses the arrow keys, Enter, Space and Escape, and calls `preventDefault` on those it
 * uses. The page should step through history only if `defaultPrevented` is false.
 */

/**
 * The fields of the API's view that boards read.
 * @typedef {object} View
 * @property {string} status `waiting`, `playing`, `finished` or `aborted`.
 * @property {Record<string, boolean | number | string>} options
 * @property {number} [rules] The version of the game's rules. Without it, the latest.
 * @property {number} ply
 * @property {number | null} you
 * @property {number} [side] The seat on the near side of the board, if that is not `you`.
 * @property {number | null} to_act
 * @property {string[]} legal_actions The authority on what may be played.
 * @property {any} board The game's own board view.
 * @property {number[]} scores
 * @property {number[]} winners
 */

/**
 * An event as the API shows it. Boards pass over those that have no `action`.
 * @typedef {object} MatchEvent
 * @property {string} type
 * @property {number} [ply] The ply that the action answers, from 0.
 * @property {number} [seat]
 * @property {string} [action]
 * @property {string} [text]
 * @property {string[]} [notes] Lines on the points that the action brought, which call a seat "Seat 0".
 * @property {number} [to] The ply that a takeback returns to.
 */

/**
 * What the page gives a board. `names`, `confirm` and `pace` are asked afresh each time they are needed.
 * @typedef {object} Host
 * @property {(action: string, ply: number) => Promise<unknown>} send The board takes no more input until
 *   a later position is shown, or this promise rejects. Telling the player why is the page's job.
 * @property {(action: string, ply: number) => Promise<string>} [whyNot] The rule that forbids an action, in one
 *   sentence. It is asked only about actions that are not in the view's `legal_actions`.
 * @property {() => string[]} names Each seat's player, as plain text.
 * @property {() => string} [outcome] Who won, for the line once the game is over.
 * @property {() => "touch" | "always" | "never"} [confirm] When a move made on the drawn board is first
 *   previewed, and sent by a second tap or by Confirm. Buttons with words send at once. Default `touch`.
 * @property {() => number} [pace] Multiplies the length of animations and of the pauses between actions.
 *   Default 1; 0 shows each view at once. Reduced motion needs no setting: it keeps only the pauses.
 * @property {() => boolean} [hurried] Whether the player's clock is running and short. The board then shows each
 *   view at once and takes input, while the last action's pieces still move.
 * @property {(event: MatchEvent) => void} [onPlay] Called as each new action is shown: for a sound.
 * @property {(view: View) => void} [onBeat] Called at each step of an animation. Only `board` and `ply` follow it.
 */

/**
 * @typedef {object} ShowOptions
 * @property {boolean} [animate] False drops whatever is queued and jumps to the view. Default true.
 * @property {boolean} [readOnly] Take no input, whatever `legal_actions` says: for past positions and
 *   paused matches. A spectator's view has no legal actions, so it needs no flag.
 * @property {string} [caption] Marks a position that is not in play, and says why: "An earlier position".
 */

/**
 * @typedef {object} Board
 * @property {(view: View, events: MatchEvent[], options?: ShowOptions) => Promise<void>} show
 *   `events` is every event of the match that the page has, in order; those past `view.ply` are ignored.
 *   The board plays the actions since the position it last showed one by one, and marks the latest
 *   turns. It jumps if it is the first view, an earlier one, or actions are missing. Calls may come at
 *   any rate: they queue, and a long queue plays faster. Showing the same ply again keeps the player's
 *   selection. The promise settles when this view is on screen or has been dropped.
 * @property {(action: string | null, label?: string) => void} hint Marks an action (a hint, or a review's
 *   better move) until another ply is shown. Call it after `show` has settled.
 * @property {(advice: {action: string, label: string}[]) => void} advise Marks the engine's best actions, best
 *   first and each with a short label, until another position is shown. The page loads `styles/study.css` for it.
 * @property {(action: string) => Promise<void>} explainForced Says that the page is about to play this action
 *   for the player, and why. The words stay until the player next acts.
 * @property {() => void} flip Turns the board round.
 * @property {(byKey: boolean) => void} focus Takes the focus: to a control if `byKey`, else to the board as a whole.
 * @property {() => void} destroy Stops animating and empties the element.
 */

/**
 * How a seat looks, for the page's player cards and charts.
 * @typedef {object} SeatLook
 * @property {string} name Such as "White" or "Red".
 * @property {string} colour A CSS colour. It may be near white or black, so give it an outline.
 * @property {() => SVGElement} badge A new drawing of the seat's piece, 24 px square and `aria-hidden`.
 */

/**
 * @typedef {object} BoardModule
 * @property {(element: HTMLElement, host: Host) => Promise<Board>} mount
 * @property {(seat: number) => SeatLook} seatLook
 * @property {(view: View, seat: number) => string} scoreLabel Such as "1 of 3 rings". It reads only `view.board`.
 * @property {boolean} [hasSides] Whether flipping the board means anything.
 * @property {(view: View, winner: string, loser: string) => string | undefined} [howWon] The game's own ending as
 *   a sentence, given the winner's name and the name of a seat that lost.
 * @property {(view: View) => string[] | undefined} [pointer] For a first match: the part of the board to look at, and
 *   why, or nothing once all is said. The page puts the part in `data-pointer` on the board's element.
 * @property {Record<string, RegExp>} [pointSources] The rows of the breakdown of scores. A note counts in the first
 *   that it matches.
 */

/**
 * @typedef {object} RulesModule
 * @property {(options?: View["options"], version?: number) => Promise<HTMLElement>} rules Short illustrated rules,
 *   under these options and this version, or the defaults. Its headings are `h3`.
 */

/**
 * What the lobby says of a game.
 * @typedef {object} AboutModule
 * @property {string} blurb
 * @property {string} colour Behind the icon.
 * @property {(players: number) => string[]} [barredOptions] Options that cannot be on with so many players.
 */

/**
 * @typedef {object} ChanceModule
 * @property {(options: View["options"], start?: View["board"]) => Dealer} dealer `start` is the first board of a
 *   match that was played on from a position.
 * @property {(roll: string) => {name: string, faces: number[]}[]} diceOf Each colour of dice in a roll.
 * @property {(colours: number[][]) => string} rollOf The action for these faces.
 */

/**
 * Follows a match from its start, to say what each chance outcome should have been.
 * @typedef {object} Dealer
 * @property {(action: string) => void} see Given each player's action in turn.
 * @property {(type: string, randrange: (n: number) => Promise<number>) => Promise<string>} deal The action of
 *   the next `rolled` or `dealt` event.
 */

export {};
