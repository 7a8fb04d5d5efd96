export const blurb = "Pick dice to fill the souks, load the caravan and build, over three weeks of trade.";
export const colour = "#3f9c9a";

/** @param {number} players */
export const barredOptions = (players) => (players === 2 ? ["long_days"] : []);
