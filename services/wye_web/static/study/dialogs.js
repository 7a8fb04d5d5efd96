/** The analysis board's dialogs: choosing the dice, choosing the rules, and playing on. */

import { html, range } from "../boards/common/dom.js";
import { friendField } from "../lobby/names.js";
import { levelField, otherSeats } from "../lobby/setup.js";
import { barChoices, clockFields, clockFrom, optionsFrom, ruleFields } from "../lobby/terms.js";
import { post } from "../net/api.js";
import { aboutOf, chanceOf } from "../net/games.js";
import { ensurePlayer } from "../shell/guest.js";
import { openDialog } from "../ui/dialog.js";
import { choose, form, valuesOf } from "../ui/forms.js";

/** @import { Game, Options } from "../net/types.js" */
/** @import { Place } from "./positions.js" */

/** @param {string} game @param {string} roll @param {(roll: string) => Promise<unknown>} chosen */
export async function chooseDice(game, roll, chosen) {
  const { diceOf, rollOf } = await chanceOf(game);
  const colours = diceOf(roll).map(({ name, faces }) => ({
    name,
    dice: faces.map((face, index) => {
      const options = range(6).map((each) => html("option", { selected: each + 1 === face }, String(each + 1)));
      return html("select", { "aria-label": `${name} die ${index + 1}` }, options);
    }),
  }));
  const fields = colours.map(({ name, dice }) =>
    html("fieldset", "field", html("legend", "label", `${name} dice`), html("div", "dice", dice)),
  );
  const use = async () => {
    await chosen(rollOf(colours.map(({ dice }) => dice.map(({ value }) => Number(value)))));
    dialog.close();
  };
  const dialog = openDialog("Choose the dice", form(fields, "Use these", use), "narrow");
}

/** @param {Game} game @param {(options: Options) => void} chosen */
export async function chooseRules(game, chosen) {
  const rules = ruleFields(game, {}, () => valuesOf(element));
  const counts = game.seat_counts.map((value) => ({ value }));
  const fields = [
    counts.length > 1 && choose("players", "Players", counts, game.options.properties.players?.default),
    rules.chooser,
    html("details", {}, html("summary", {}, "More options"), rules.singly),
  ];
  /** @type {HTMLFormElement} */
  const element = form(fields, "Set up the board", (values) => {
    dialog.close();
    chosen({ ...optionsFrom(game, values), ...(values.players && { players: Number(values.players) }) });
  });
  const { barredOptions } = await aboutOf(game.name);
  element.addEventListener("change", () => barChoices(element, game, barredOptions));
  const dialog = openDialog("A new board", element);
}

/**
 * @param {"ai" | "friend"} way @param {Place} place @param {string[]} colours Each seat's.
 * @param {number} seat The one to offer first. @param {AbortSignal} signal
 */
export function playOn(way, { game, options, ...start }, colours, seat, signal) {
  const seats = colours.map((label, value) => ({ value, label }));
  const fields = [
    html("p", "help", "The match is unrated. Any dice are rolled, and any hands dealt, afresh."),
    choose("seat", "You play", seats, seat),
    way === "friend" && friendField(""),
    (way === "ai" || colours.length > 2) && levelField({ level: "4" }),
    clockFields({}),
  ];
  /** @param {Record<string, string>} values */
  const begin = async (values) => {
    await ensurePlayer();
    const others = await otherSeats(way, { ...values, stands: `${colours.length - 2}` }, colours.length - 1, signal);
    const table = { seats: others.toSpliced(Number(values.seat), 0, { kind: "me" }), private: way === "friend" };
    const terms = { game, options, start, clock: clockFrom(values), takebacks: true };
    location.hash = `#/match/${(await post("matches", { ...terms, ...table }, { signal })).id}`;
  };
  const title = `Play on from here ${way === "ai" ? "against the AI" : "with a friend"}`;
  openDialog(title, form(fields, way === "ai" ? "Start" : "Create the table", begin));
}
