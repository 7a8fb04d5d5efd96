/** How Yspahan's rules turn random numbers into rolls and cards. */

const CARDS = ["camels", "caravan", "gold", "nocamels", "nogold", "sellcamels", "sellgold", "stall", "swap"];

/** The cards that an action puts on the discard pile. @param {string} action */
function spent(action) {
  const [verb, what = "", waiver] = action.split(":");
  if (verb === "play" || verb === "boost") return [what];
  if (verb !== "build" || !waiver) return [];
  return waiver === "free" ? ["nocamels", "nogold"] : [waiver];
}

/** @type {import("../contract.js").ChanceModule["diceOf"]} */
export const diceOf = (roll) =>
  roll
    .split(":")
    .slice(1)
    .map((faces, colour) => ({ name: colour ? "Yellow" : "White", faces: [...faces].map(Number) }));

/** @type {import("../contract.js").ChanceModule["rollOf"]} */
export const rollOf = (colours) => ["roll", ...colours.map((faces) => faces.toSorted().join(""))].join(":");

/** @type {import("../contract.js").ChanceModule["dealer"]} */
export function dealer(options, start) {
  const white = options.players === 2 ? 8 : 9;
  /** @type {string[]} */
  const discard = [...(start?.discard ?? [])];
  const deck = CARDS.flatMap((card) => [card, card].slice(discard.filter((each) => each === card).length));
  let yellow = start?.pending.yellow ?? 0;
  return {
    see(action) {
      if (action.startsWith("yellow:")) yellow = Number(action.slice("yellow:".length));
      discard.push(...spent(action));
    },
    async deal(type, randrange) {
      if (type === "dealt") {
        if (!deck.length) deck.push(...discard.splice(0).sort());
        return deck.length ? `card:${deck.splice(await randrange(deck.length), 1)}` : "";
      }
      const colours = [];
      for (const count of [white, yellow].filter(Boolean)) {
        const faces = [];
        while (faces.length < count) faces.push((await randrange(6)) + 1);
        colours.push(faces);
      }
      return rollOf(colours);
    },
  };
}
