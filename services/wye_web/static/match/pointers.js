/** In a browser's first match of a game, a line that says what to look at. It covers nothing, and takes no focus. */

import { html } from "../boards/common/dom.js";
import { hold } from "../boards/common/steady.js";
import { isOver } from "../net/live.js";
import { recall, remember } from "../net/storage.js";
import { button } from "../ui/controls.js";

/** @param {import("./table.js").Table} table */
export function pointers(table) {
  const { game, stage, view } = table;
  // It holds the id of the first match, or "" once the pointers are over.
  const key = `pointers:${view.game}`;
  if (!game.pointer || view.from_position) return null;
  const words = html("p", { role: "status" });
  const close = () => {
    remember(key, "");
    draw();
  };
  const element = html(
    "div",
    "pointer",
    words,
    button("", close, { kind: "quiet", icon: "close", name: "No more tips" }),
  );
  const draw = () => {
    const { status, you, id } = table.view;
    const wanted = status === "playing" && you !== null && recall(key, id) === id;
    const [part = "", text = ""] = (wanted && game.pointer?.(table.shown)) || [];
    if (wanted) remember(key, text && id);
    // A match that ends before all is said leaves the pointers to the next.
    else if (isOver(table.view) && recall(key, "") === id) remember(key, null);
    if (element.isConnected && element.hidden !== !text) hold(stage);
    element.hidden = !text;
    // The words stay while others play, which spares a screen reader their chatter.
    if (text && words.textContent && table.shown.to_act !== you) return;
    stage.dataset.pointer = part;
    if (words.textContent !== text) words.textContent = text;
  };
  table.rested.listen(draw);
  draw();
  return element;
}
