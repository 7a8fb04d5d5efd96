import { svg } from "../boards/common/dom.js";

const PATHS = {
  ai: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8V4M9 13v1M15 13v1",
  pair: "M13 3L5 14h6l-1 7 9-11h-6z",
  friend: "M10 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM3 20c0-7 14-7 14 0M19 8v6M16 11h6",
  person: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21c0-8 16-8 16 0",
  book: "M12 7c-2-2-5-2-9-2v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 4v6h4V4zM7 14v6h4v-6z",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  draw: "M5 9h14M5 15h14",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  again: "M19 13a7 7 0 1 1-3-7l3 2M19 3v5h-5",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  flip: "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
  link: "M9 15l6-6M11 7l1-1a4.2 4.2 0 0 1 6 6l-1 1M13 17l-1 1a4.2 4.2 0 0 1-6-6l1-1",
  chart: "M4 4v16h16M8 15l4-6 3 3 5-6",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  tick: "M5 13l5 5 9-11",
  fork: "M7 4v16M7 15c0-5 10-2 10-8V4M14 7l3-3 3 3",
  dash: "M7 12h10",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
