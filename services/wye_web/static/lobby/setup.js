/** The dialog that starts a match: against the AI, with whoever is waiting, or with a friend. */

import { html, range } from "../boards/common/dom.js";
import { get, Problem, post } from "../net/api.js";
import { aboutOf, boardOf } from "../net/games.js";
import { me } from "../net/session.js";
import { recall, remember } from "../net/storage.js";
import { ensurePlayer } from "../shell/guest.js";
import { seek } from "../shell/seeking.js";
import { openDialog } from "../ui/dialog.js";
import { check, choose, form, valuesOf } from "../ui/forms.js";
import { complain } from "../ui/toast.js";
import { friendField } from "./names.js";
import {
  barChoices,
  clockFields,
  clockFrom,
  optionsFrom,
  otherClockFields,
  otherClocksFrom,
  ruleFields,
} from "./terms.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Game } from "../net/types.js" */

/** @typedef {Record<string, string>} Values */
/** @typedef {"ai" | "pair" | "friend"} Way */

const LEVELS = [
  "For your very first match.",
  "Gentle.",
  "Casual.",
  "Steady.",
  "Testing.",
  "Strong.",
  "Very strong.",
  "As well as it can play.",
];
const ORDERS = [
  { value: "first", label: "First" },
  { value: "random", label: "At random" },
  { value: "last", label: "Last" },
];
const STAND_INS = [
  { value: "never", label: "Keep waiting" },
  { value: 30, label: "AI after 30 s", help: "An AI of about your strength takes the empty seats." },
  { value: 120, label: "AI after 2 min", help: "An AI of about your strength takes the empty seats." },
];

/** @param {Values} last @param {Game} [game] Whose measured strengths to give. */
export function levelField(last, game) {
  const levels = LEVELS.map((words, index) => {
    const rung = game?.ai_levels[index];
    if (!rung) return { value: index + 1, help: words };
    const rival = index ? `level ${index}` : "a player who only grabs points";
    const hurried = index === LEVELS.length - 1 ? ", with less time than it has here" : "";
    const result = `${Math.round(100 * rung.score)}% in ${rung.games} games against ${rival}${hurried}`;
    return {
      value: index + 1,
      help: `${words} Rated about ${10 * Math.round(rung.rating / 10)}. It scored ${result}.`,
    };
  });
  return choose("level", "AI level", levels, last.level ?? 2);
}

/** @param {Values} last */
function ratedField(last) {
  if (!me || me.guest) {
    return html(
      "p",
      "help",
      "This match is casual. ",
      html("a", { href: "#/account" }, "Take a name"),
      " to play rated.",
    );
  }
  return check(
    "rated",
    "Rated",
    Boolean(last.rated),
    "Only players with names can join. It needs one of the presets of rules.",
  );
}

/** @param {Values} last @param {string} help */
const takebacksField = (last, help) => check("takebacks", "Allow takebacks", last.takebacks !== "", help);

/**
 * @typedef {object} Sheet
 * @property {string} title
 * @property {string} submit
 * @property {Values} usual
 * @property {(last: Values, game: Game) => {top?: Child, bottom?: Child, more?: Child}} fields
 */

/** @type {Record<Way, Sheet>} */
const SHEETS = {
  ai: {
    title: "against the AI",
    submit: "Start",
    usual: {},
    fields: (last, game) => ({
      top: levelField(last, game),
      more: [choose("order", "You play", ORDERS, last.order), takebacksField(last, "The AI always agrees.")],
    }),
  },
  pair: {
    title: "by quick pairing",
    submit: "Find an opponent",
    // Casual, so that guests and players with names meet.
    usual: { clock: "rapid", bots: "on" },
    fields: (last) => ({
      top: html("p", "help", "You meet whoever asks for the same terms, nearest in rating first."),
      bottom: [otherClockFields(last), choose("standIn", "If nobody comes", STAND_INS, last.standIn), ratedField(last)],
      more: check("bots", "Play bots too", Boolean(last.bots), "Other people's programs. People are offered first."),
    }),
  },
  friend: {
    title: "with a friend",
    submit: "Create the table",
    usual: { order: "random" },
    fields: (last, game) => ({
      top: friendField(last.friend),
      bottom: [
        check("listed", "Show it in the lobby", Boolean(last.listed), "Anybody may then take a free seat, or watch."),
        ratedField(last),
        takebacksField(last, "In a casual match, if the other players agree."),
      ],
      more: [
        choose("order", "You play", ORDERS, last.order),
        game.seat_counts.length > 1 &&
          choose(
            "stands",
            "Seats for the AI",
            range(Math.max(...game.seat_counts) - 1).map((value) => ({ value })),
            0,
          ),
        game.seat_counts.length > 1 && levelField(last, game),
      ],
    }),
  },
};

/** @param {Way} way @param {Values} values @param {number} count @param {AbortSignal} signal */
export async function otherSeats(way, values, count, signal) {
  const ais = way === "ai" ? count : Number(values.stands ?? 0);
  /** @type {object[]} */
  const seats = range(count).map((seat) =>
    seat < count - ais ? { kind: "open" } : { kind: "ai", level: Number(values.level) },
  );
  const name = values.friend?.trim();
  if (name) {
    const [friend] = (await get(`players?${new URLSearchParams({ name })}`, { signal })).players;
    if (!friend) throw new Problem("unknown_player", `Nobody here is called ${name}. Leave it empty to get a link.`);
    seats[0] = { kind: "invite", player: friend.id };
  }
  return seats;
}

/** @param {Game} game @param {Way} way @param {Values} values @param {AbortSignal} signal */
async function start(game, way, values, signal) {
  await ensurePlayer();
  const players = Number(values.players ?? game.seat_counts[0]);
  const options = { ...optionsFrom(game, values), ...(values.players && { players }) };
  const terms = { game: game.name, options, clock: clockFrom(values), rated: Boolean(values.rated) };
  if (way === "pair")
    return seek(
      {
        ...terms,
        bots: Boolean(values.bots),
        ai_after: Number(values.standIn) || null,
        other_clocks: otherClocksFrom(values),
      },
      signal,
    );
  const others = await otherSeats(way, values, players - 1, signal);
  const seats = values.order === "last" ? [...others, { kind: "me" }] : [{ kind: "me" }, ...others];
  const table = { seats, shuffle: values.order === "random", private: way === "friend" && !values.listed };
  const view = await post(
    "matches",
    {
      ...terms,
      ...table,
      ...(values.takebacks && { takebacks: true }),
      ...(values.rated && { accounts_only: true }),
    },
    { signal },
  );
  location.hash = `#/match/${view.id}`;
}

/** @param {Game} game @param {Way} way @param {string} [friend] The name of a player to invite. */
export function openSetup(game, way, friend = "") {
  const [sheet, key, closed] = [SHEETS[way], `setup:${game.name}:${way}`, new AbortController()];
  /** @type {Values} */
  const last = { ...recall(key, sheet.usual), friend };
  const { top, bottom, more } = sheet.fields(last, game);
  const rules = ruleFields(game, last, () => valuesOf(element));
  const counts = game.seat_counts.map((value) => ({ value, help: game.options.properties.players?.description }));
  const fields = [
    top,
    counts.length > 1 && choose("players", "Players", counts, last.players ?? game.options.properties.players?.default),
    rules.chooser,
    clockFields(last),
    bottom,
    html("details", {}, html("summary", {}, "More options"), more, rules.singly),
  ];
  /** @type {HTMLFormElement} */
  const element = form(fields, sheet.submit, async (values) => {
    await start(game, way, values, closed.signal);
    // A box that was merely barred is ticked again next time.
    remember(key, { ...values, takebacks: values.takebacks ?? (values.rated ? "on" : "") });
    dialog.close();
  });
  aboutOf(game.name).then(({ barredOptions }) => {
    const bar = () => barChoices(element, game, barredOptions);
    element.addEventListener("change", bar);
    bar();
  }, complain);
  const dialog = openDialog(`${game.title} ${sheet.title}`, element);
  dialog.addEventListener("close", () => closed.abort());
  // The board loads while the player reads, so that it costs them no time on the clock.
  Promise.allSettled([import("../screens/match.js"), boardOf(game.name)]);
  /** @type {HTMLElement | null} */ (element.querySelector(".submit button"))?.focus({ preventScroll: true });
}
