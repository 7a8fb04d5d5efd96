/** The parts of the form that say what is played: the rules and the clock. */

import { capital, html, many } from "../boards/common/dom.js";
import { presetOf, presetOptions, ruleOptions } from "../net/games.js";
import { check, choose, field, input, valuesOf } from "../ui/forms.js";
import { clockName, presetName, span } from "../ui/words.js";

/** @import { Clock, Game, Options, OptionSchema } from "../net/types.js" */

/** @type {Record<string, Clock | null>} */
const CLOCKS = {
  none: null,
  blitz: { initial: 180, increment: 2 },
  quick: { initial: 300, increment: 5 },
  rapid: { initial: 600, increment: 10 },
  slow: { initial: 1800, increment: 20 },
  daily: { days: 3 },
};
const FIRST_MOVE = "Each first move must come within 30 seconds.";

/** @param {Clock | null} clock */
const clockLabel = (clock) => (clock?.days ? many(clock.days, "day") : clock ? clockName(clock) : "None");

/** @param {Clock | null} clock @param {string} firstMove */
function clockHelp(clock, firstMove) {
  if (!clock) return "Take as long as you like.";
  if (clock.days) return `Up to ${many(clock.days, "day")} for each turn. You can close the page between turns.`;
  return `${span(clock.initial ?? 0)} each, and ${span(clock.increment ?? 0)} more after each turn. ${firstMove}`;
}

/** @param {Record<string, string>} last The form's values last time. */
export function clockFields(last, firstMove = FIRST_MOVE) {
  const choices = Object.entries(CLOCKS).map(([value, clock]) => ({
    value,
    label: clockLabel(clock),
    help: clockHelp(clock, firstMove),
  }));
  const number = (/** @type {string} */ name, /** @type {number[]} */ [min, max, usual]) =>
    input(name, { type: "number", required: true, min, max, value: last[name] ?? usual });
  const other = html(
    "fieldset",
    { class: "pair", "aria-label": "Your own clock" },
    field("Minutes each", number("minutes", [1, 1440, 15])),
    field("Seconds added a turn", number("increment", [0, 3600, 10])),
  );
  const own = { value: "other", label: "Other", help: firstMove };
  const both = html("div", {}, choose("clock", "Clock", [...choices, own], last.clock), other);
  const update = () => {
    other.hidden = other.disabled = !both.querySelector("[value=other]:checked");
  };
  both.addEventListener("change", update);
  update();
  return both;
}

/** More clocks that would suit a search. @param {Record<string, string>} last */
export function otherClockFields(last) {
  const boxes = Object.entries(CLOCKS).map(([value, clock]) => {
    const box = input(`also-${value}`, { type: "checkbox", checked: Boolean(last[`also-${value}`]) });
    return html("label", {}, box, html("span", {}, clock ? clockLabel(clock) : "No clock"));
  });
  return html("fieldset", "field", html("legend", "label", "Also accept"), html("div", "choices", boxes));
}

/** @param {Record<string, string>} values */
export const otherClocksFrom = (values) =>
  Object.entries(CLOCKS).flatMap(([name, clock]) => (values[`also-${name}`] ? [clock] : []));

/** @type {(values: Record<string, string>) => Clock | null} */
export const clockFrom = ({ clock = "none", minutes, increment }) =>
  clock === "other" ? { initial: Number(minutes) * 60, increment: Number(increment) } : (CLOCKS[clock] ?? null);

/** @param {string | number} value */
const valueName = (value) => capital(String(value).replaceAll("_", " "));

/** @param {string} name @param {OptionSchema} option @param {Options[string] | undefined} value */
function optionField(name, { type, title, description, enum: values, minimum, maximum }, value) {
  if (type === "boolean") return check(name, title, Boolean(value), description);
  if (values) {
    const choices = values.map((each) => ({ value: each, label: valueName(each), help: description }));
    return choose(name, title, choices, value);
  }
  return field(title, input(name, { type: "number", required: true, min: minimum, max: maximum, value }), description);
}

/** @param {Game} game @param {string} preset */
function presetHelp(game, preset) {
  const changed = ruleOptions(game).filter(([name]) => name in (game.presets[preset] ?? {}));
  const told = changed.map(([name, { title, description }]) => {
    const value = game.presets[preset]?.[name];
    if (value === true) return description;
    return value ? `${title}: ${valueName(value).toLowerCase()}.` : `No ${title.toLowerCase()}.`;
  });
  return told.join(" ") || "The usual rules.";
}

/** @type {(game: Game, values: Record<string, string>) => Options} */
export const optionsFrom = (game, values) =>
  Object.fromEntries(
    ruleOptions(game).map(([name, { type }]) => {
      const value = values[`option-${name}`] ?? "";
      return [name, type === "boolean" ? Boolean(value) : type === "integer" ? Number(value) : value];
    }),
  );

/**
 * A choice of presets, and each option singly. Changing either brings the other into line.
 * @param {Game} game @param {Record<string, string>} last @param {() => Record<string, string>} values
 */
export function ruleFields(game, last, values) {
  const presets = Object.keys(game.presets).map((value) => ({
    value,
    label: presetName(value),
    help: presetHelp(game, value),
  }));
  const chooser = choose("preset", "Rules", presets, last.preset);
  const singly = html("div");
  const fill = (/** @type {string} */ preset) => {
    const options = presetOptions(game, preset);
    const fields = ruleOptions(game).map(([name, option]) => optionField(`option-${name}`, option, options[name]));
    singly.replaceChildren(...fields);
  };
  fill(last.preset ?? "default");
  chooser.addEventListener("change", () => fill(values().preset ?? "default"));
  singly.addEventListener("change", () => {
    const preset = presetOf(game, optionsFrom(game, values()));
    for (const radio of chooser.querySelectorAll("input")) radio.checked = radio.value === preset;
    const help = preset ? presetHelp(game, preset) : "Your own rules, which are never rated.";
    chooser.querySelector(".help")?.replaceChildren(help);
  });
  return { chooser, singly };
}

/**
 * Disables the choices that cannot go with the rest, and moves off any that is chosen.
 * @param {HTMLFormElement} form @param {Game} game @param {(players: number) => string[]} [barredOptions]
 */
export function barChoices(form, game, barredOptions) {
  const values = valuesOf(form);
  const players = Number(values.players ?? game.seat_counts[0]);
  const barred = barredOptions?.(players) ?? [];
  /** @param {HTMLInputElement} input */
  const bars = ({ name, value }) => {
    if (name === "preset") return barred.some((option) => game.presets[value]?.[option]);
    if (name === "stands") return Number(value) > players - 2;
    if (name === "rated") return !presetOf(game, optionsFrom(game, values));
    if (name === "takebacks") return Boolean(values.rated);
    return barred.includes(name.replace("option-", ""));
  };
  const inputs = [...form.querySelectorAll("input")];
  const wrong = inputs.find((input) => input.checked && input.name !== "takebacks" && bars(input));
  // The click is a change, which brings the rest of the form into line and comes back here.
  if (wrong) (wrong.type === "radio" ? inputs.find(({ name }) => name === wrong.name) : wrong)?.click();
  else for (const input of inputs) input.disabled = bars(input);
}
