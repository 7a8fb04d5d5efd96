import { html } from "../boards/common/dom.js";
import { club } from "../net/club.js";

/** The club's own words, as plain text. */
export const clubNotice = () =>
  club.notice !== "" && html("p", { class: "panel club-notice", dir: "auto" }, club.notice);
