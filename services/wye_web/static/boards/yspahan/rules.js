/** Yspahan in three minutes, under the options of the match. */

import { arrow, capital, circle, html, place, range, rect, scaled, svg, text } from "../common/dom.js";
import { picture, rulesSheet } from "../common/rules.js";
import { cardIcon, die, icon, pictogram } from "./art.js";
import { at, cubeIn, drawSouk, ground, supervisor } from "./city.js";
import { amount, BUILDINGS, CARDS, LOADING_POINTS, SOUKS } from "./facts.js";
import { packCamel } from "./panels.js";

/** @import { Child } from "../common/dom.js" */

/**
 * A part of the city.
 * @type {(viewBox: string, label: string, city: Record<string, number>, ...children: Child[]) => SVGElement}
 */
const district = (viewBox, label, city, ...children) =>
  picture(
    viewBox,
    label,
    ground(),
    SOUKS.map((souk) => drawSouk({ city }, souk)),
    Object.entries(city).map(([shop, seat]) => cubeIn(shop, seat)),
    ...children,
  );

/** @type {[string, number, number, string][]} */
const SAMPLE_ROWS = [
  ["gold", 6, 2, "2 gold"],
  ["sack", 3, 3, "3 cubes"],
  ["camel", 1, 4, "4 camels"],
];

const towerPicture = () =>
  picture(
    "0 0 300 130",
    "Two sixes give 2 gold, three threes give 3 cubes, and four ones give 4 camels",
    rect("yspahan-sand", [0, 0], 300, 130),
    SAMPLE_ROWS.map(([row, face, count, gives], index) =>
      place(
        [30, 25 + 40 * index],
        scaled(1.3, pictogram(row)),
        range(count).map((each) => place([26 + 27 * each, -12], die(face, false))),
        text("yspahan-area", [205, 0], gives),
      ),
    ),
  );

const caravanPicture = () =>
  picture(
    "0 0 300 130",
    "A caravan of three rows. Red has three cubes and has reached the second row",
    rect("yspahan-sand", [0, 0], 300, 130),
    LOADING_POINTS.map((points, row) =>
      place(
        [34, 25 + 40 * row],
        range(3).map((index) => place([42 * index, 0], packCamel([0, 1, 0, 0][3 * row + index]))),
        text("yspahan-area", [186, 0], `+${points}, later ×${row + 1}`),
      ),
    ),
  );

/** @param {[SVGElement, string, string][]} entries */
const legend = (entries) =>
  html(
    "ul",
    "yspahan-legend",
    entries.map(([sign, name, words]) => html("li", {}, sign, html("span", {}, html("b", {}, name), ` ${words}`))),
  );

/** @type {import("../contract.js").RulesModule["rules"]} */
export function rules(options = {}, version = 2) {
  const two = options.players === 2;
  return rulesSheet("yspahan", [
    {
      title: "Pick dice",
      words: [
        `Score the most points in three weeks of seven days. ${options.long_days ? "Each day everyone rolls in turn." : "Each day one player rolls, in turn."} The dice are sorted by face onto the tower: the lowest on the camel row, the highest on gold, the rest on the neighbourhoods.`,
        "Then each player picks a row, and takes a camel, a gold or a cube for each die. A row can instead walk the supervisor, or be traded for one card. A player who finds no dice left draws a card.",
        `The roller picks first, and before rolling may buy up to three yellow dice for 1 gold each. They count for nobody else, and ${two ? "stay all day" : "leave the tower once the roller has picked"}. Everybody starts with 2 gold.`,
      ],
      picture: towerPicture(),
    },
    {
      title: "Fill souks",
      words: [
        "Cubes go in the shops of the row’s neighbourhood. A souk holds one player’s cubes, and you must finish yours before you start another in that neighbourhood.",
        "You must place every cube that you can, and those with nowhere to go are lost. A neighbourhood with no souk open to you cannot be taken.",
        "At the end of each week, every full souk scores the points on its star. Then all cubes leave the city, those of unfinished souks with no points, and the supervisor returns to the crossroads.",
      ],
      picture: district("420 180 288 124", "Red has filled two souks. Blue has half of a third, which scores nothing", {
        "barrel-a1": 0,
        "barrel-a2": 0,
        "barrel-b1": 0,
        "barrel-b2": 0,
        "barrel-b3": 0,
        "barrel-c1": 1,
        "barrel-c3": 1,
      }),
    },
    {
      title: "Walk the supervisor",
      words: [
        "He walks as many spaces as the dice show. Each space more or fewer costs 1 gold. He may turn at the crossroads, but never turns back.",
        "A cube beside the space where he stops goes to the caravan. Its owner may pay a camel to keep it there, and send a new cube instead. If he stops between two cubes, you choose which goes first.",
      ],
      picture: district(
        "378 92 282 136",
        "The supervisor walks four spaces, to a shop with a blue cube",
        { "barrel-c1": 1 },
        svg(
          "g",
          {},
          arrow("b-go", at("c0"), at("e4"), 20),
          supervisor("e4"),
          circle("yspahan-visit", 22, at("barrel-c1")),
        ),
      ),
    },
    {
      title: "Load the caravan",
      words: [
        "A cube scores 2 at once in the first row, and 1 in the second.",
        "At the end of each week you also score your cubes there, times the highest row that you have reached, and they stay. A full caravan is scored at once, and emptied.",
      ],
      picture: caravanPicture(),
    },
    {
      title: "Build",
      words: [
        `${two ? "Building takes your whole turn, and uses up a row of dice." : "You may end each turn with one building."} Your third, fourth and fifth score 5 points each, and your sixth scores 10.`,
        "You may have one of each. The Hoist’s extra cube may be declined.",
        Boolean(options.caravanserai_always) &&
          `The Caravanserai also gives a card when you play the Caravan card${version === 1 ? "" : ", unless the deck is empty"}.`,
      ],
      below: legend(
        Object.entries(BUILDINGS).map(([name, { camels, gold, effect }]) => [
          icon(name),
          capital(name),
          `(${amount(camels, "camel")}${gold ? `, ${gold} gold` : ""}). ${effect}.`,
        ]),
      ),
    },
    {
      title: "Play cards",
      words: [
        "Play any number in your turn: before rolling, or before or after using your dice. Or discard one, once a turn, to count one more die when you take.",
        "The deck has two of each. When it runs out, the used cards become the deck. Nobody else sees your hand, which has no limit.",
      ],
      below: legend(
        Object.entries(CARDS).map(([card, { title, effect }]) => [cardIcon(card), `${title}.`, `${effect}.`]),
      ),
    },
    {
      title: "The last day",
      words: [
        options.long_days || options.players === 3
          ? "The last day is played in the usual order."
          : two
            ? "On the last day the player with fewer points rolls. If the scores are level, Red does."
            : "With four players, the last day’s turns go from the lowest score to the highest, and the lowest rolls. Of equal scores, whoever played later the day before goes first.",
        "After the third week is scored, the most points win, and players who tie for the most share the win. Gold, camels and cards that are left over are worth nothing.",
      ],
    },
    ...(two || !options.players
      ? [
          {
            title: "With two players",
            words: [
              "Eight white dice are rolled instead of nine. The roller picks twice, first and last, and yellow dice count in both turns.",
              "A building uses up a row of dice, and is the whole turn. On the last day the lower score rolls. There are no long days.",
            ],
          },
        ]
      : []),
  ]);
}
