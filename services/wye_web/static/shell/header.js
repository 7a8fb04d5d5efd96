/** The bar at the top of every screen. */

import { html } from "../boards/common/dom.js";
import { offline } from "../net/api.js";
import { club, isShutOut } from "../net/club.js";
import { mineChanged } from "../net/live.js";
import { me, meChanged } from "../net/session.js";
import { button, named, redraw } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { wantingMe } from "./alerts.js";
import { openSettings } from "./settings.js";

const OFFLINE = "Offline. Reconnecting… Your moves will be sent.";

export function header() {
  const [links, account] = [html("nav", { "aria-label": "Main" }), html("div", "account")];
  const connection = html("p", { class: "offline", role: "alert" });
  const brand = html("span");
  const draw = () => {
    redraw(brand, named(club.club_name || "Wye"));
    const screen =
      location.hash
        .split(/[/?]/)[1]
        ?.replace(/learn|study|puzzles/, "rules")
        .replace(/ment$/, "ments") ?? "";
    const link = (/** @type {string} */ name, /** @type {string} */ label, count = 0) =>
      html(
        "a",
        { href: `#/${name}`, "aria-current": name === screen && "page" },
        label,
        count > 0 && html("span", "count", String(count), html("span", "unseen", " waiting for you")),
      );
    const elsewhere = wantingMe().filter(({ id }) => !location.hash.startsWith(`#/match/${id}`));
    redraw(
      links,
      !isShutOut() && [
        link("", "Play", elsewhere.length),
        link("rules", "Learn"),
        link("tournaments", "Tournaments"),
        link("leaders", "Leaders"),
        link("history", "History"),
      ],
    );
    const name = html("span", {}, me ? named(me.name) : "Sign in");
    redraw(account, html("a", { class: "button quiet", href: "#/account" }, icon("person"), name));
  };
  draw();
  mineChanged.listen(draw);
  meChanged.listen(draw);
  addEventListener("hashchange", draw);
  offline.listen((is) => redraw(connection, is && OFFLINE));
  const logo = html("img", { src: new URL("../icon.svg", import.meta.url).href, width: 28, height: 28 });
  logo.alt = "";
  const element = html(
    "header",
    "top",
    html("a", { class: "brand", href: "#/" }, logo, brand),
    links,
    account,
    button("", openSettings, { kind: "quiet", icon: "settings", name: "Settings" }),
    connection,
  );
  return { element, draw };
}
