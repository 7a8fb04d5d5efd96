/** The dialog in which a tournament is organised. */

import { html } from "../boards/common/dom.js";
import { barChoices, clockFields, clockFrom, optionsFrom, ruleFields } from "../lobby/terms.js";
import { Problem, post, serverNow } from "../net/api.js";
import { aboutOf } from "../net/games.js";
import { me } from "../net/session.js";
import { recall, remember } from "../net/storage.js";
import { ensurePlayer } from "../shell/guest.js";
import { openDialog } from "../ui/dialog.js";
import { check, choose, field, form, input, valuesOf } from "../ui/forms.js";
import { FORMATS } from "./words.js";

/** @import { Child } from "../boards/common/dom.js" */
/** @import { Game } from "../net/types.js" */

/** @typedef {Record<string, string>} Values */

const SYSTEMS = Object.entries({
  swiss: "A set number of rounds, each against players on about your score. Up to 256 players.",
  round_robin: "Everybody meets everybody, at tables of two. Up to 64 players.",
  arena: "For a set time, you are paired again as soon as you finish. Up to 2,000 players.",
}).map(([value, help]) => ({ value, help, label: FORMATS[/** @type {keyof typeof FORMATS} */ (value)] }));
const ENTRANTS = [
  { value: "anyone", label: "People and bots" },
  { value: "people", label: "People" },
  { value: "bots", label: "Bots" },
];
const TWO_WEEKS = 14 * 86_400;

/** @param {Game} game @param {Values} values */
function termsFrom(game, values) {
  const number = (/** @type {string} */ name) => (values[name] ? Number(values[name]) : undefined);
  const starts_at = values.start ? new Date(values.start).getTime() : undefined;
  if (starts_at && starts_at < serverNow() - 60_000) throw new Problem("bad_request", "That start is in the past.");
  return {
    name: values.name,
    game: game.name,
    options: { ...optionsFrom(game, values), players: number("players") },
    format: values.format,
    clock: clockFrom(values),
    rounds: number("rounds"),
    double: Boolean(values.double),
    minutes: number("lasting"),
    starts_at,
    pause_seconds: number("pause"),
    first_move_seconds: number("first"),
    check_in: Boolean(values.checkIn),
    open_to: values.openTo,
    rated: Boolean(values.rated),
    private: !values.listed,
  };
}

/** @param {Values} last */
function accountFields(last) {
  const takeName = html("a", { href: "#/account" }, "Take a name");
  if (!me || me.guest) return html("p", "help", "Players join by its link. ", takeName, " to list it, or to rate it.");
  return [
    check("listed", "Show it in the list", Boolean(last.listed), "Otherwise only those who have its link can find it."),
    check("rated", "Rated", Boolean(last.rated), "Only players with names can join."),
  ];
}

/** Moves off the choices that the format rules out, and disables them. @param {HTMLFormElement} element */
function fitFormat(element) {
  const { format } = valuesOf(element);
  for (const part of element.querySelectorAll("fieldset")) {
    if (part.dataset.format) part.hidden = part.disabled = part.dataset.format !== format;
  }
  const radios = [...element.querySelectorAll("input")];
  const barred = radios.filter(({ name, value }) =>
    format === "arena"
      ? name === "clock" && value === "daily"
      : format === "round_robin" && name === "players" && value !== "2",
  );
  const wrong = barred.find(({ checked }) => checked);
  if (wrong) radios.find(({ name }) => name === wrong.name)?.click();
  for (const radio of barred) radio.disabled = true;
}

/** @param {Game} game */
export async function openSetup(game) {
  const { barredOptions } = await aboutOf(game.name);
  const [key, closed] = [`tournament:${game.name}`, new AbortController()];
  /** @type {Values} */
  const last = recall(key, { clock: "rapid", listed: "on" });
  /** @type {(name: string, min: number, max: number, placeholder: string) => HTMLElement} */
  const number = (name, min, max, placeholder) =>
    input(name, { type: "number", min, max, placeholder, value: last[name] });
  /** @type {(format: string, content: Child) => HTMLElement} */
  const only = (format, content) => html("fieldset", { "data-format": format }, content);
  const rules = ruleFields(game, last, () => valuesOf(element));
  const sizes = game.seat_counts.map((value) => ({
    value,
    help: value > 2 ? "Some tables differ, as the numbers need." : "",
  }));
  const clocks = clockFields(last, "");
  clocks.querySelector("label:has([value=none])")?.remove();
  const fields = [
    field("Name", input("name", { required: true, maxlength: 80, autocomplete: "off" })),
    choose("format", "Format", SYSTEMS, last.format),
    only("swiss", field("Rounds", number("rounds", 1, 20, "As suits the number of players"))),
    only("round_robin", check("double", "Everybody meets twice", Boolean(last.double))),
    only("arena", field("Length in minutes", number("lasting", 1, 720, "60"))),
    sizes.length > 1 && choose("players", "Players at a table", sizes, last.players ?? game.seat_counts.at(-1)),
    rules.chooser,
    clocks,
    field(
      "Start (optional)",
      input("start", { type: "datetime-local" }),
      "In your time zone. With none, you start it.",
    ),
    accountFields(last),
    html(
      "details",
      {},
      html("summary", {}, "More options"),
      check(
        "checkIn",
        "Check-in",
        Boolean(last.checkIn),
        "Whoever does not confirm shortly before the start is left out.",
      ),
      choose("openTo", "Open to", ENTRANTS, last.openTo),
      field("Seconds between rounds", number("pause", 0, TWO_WEEKS, "30, or 5 in an arena")),
      field(
        "Seconds for a first move",
        number("first", 1, TWO_WEEKS, "60, or a whole turn of days"),
        "A no-show forfeits.",
      ),
      rules.singly,
    ),
  ];
  /** @type {HTMLFormElement} */
  const element = form(fields, "Create the tournament", async (values) => {
    const terms = termsFrom(game, values);
    await ensurePlayer();
    const { id } = await post("tournaments", terms, { signal: closed.signal });
    remember(key, me?.guest ? { ...values, listed: "on" } : values);
    location.hash = `#/tournament/${id}`;
  });
  const bar = () => {
    barChoices(element, game, barredOptions);
    fitFormat(element);
  };
  element.addEventListener("change", bar);
  openDialog(`A tournament of ${game.title}`, element).addEventListener("close", () => closed.abort());
  bar();
  element.querySelector("input")?.focus();
}
