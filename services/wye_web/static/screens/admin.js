/** The staff's page. */

import { health } from "../admin/health.js";
import { invitations, log, members, reports } from "../admin/lists.js";
import { member } from "../admin/member.js";
import { html, loadSheet } from "../boards/common/dom.js";
import { Problem } from "../net/api.js";
import { isStaff } from "../net/club.js";
import { tabs } from "../ui/controls.js";

const PARTS = [
  { name: "", label: "Reports", draw: reports },
  { name: "members", label: "Members", draw: members },
  { name: "invitations", label: "Invitations", draw: invitations },
  { name: "log", label: "Log", draw: log },
  { name: "health", label: "Health", draw: health },
];

/** @param {import("../shell/router.js").Visit} visit */
export async function open({ parts: [name = "", id], signal, show }) {
  if (!isStaff()) throw new Problem("unknown_screen", "This page is for the club's staff. Sign in as one of them.");
  const part = PARTS.find((each) => each.name === (id ? "members" : name));
  const [content] = await Promise.all([id ? member(id, signal) : part?.draw(signal), loadSheet("styles/admin.css")]);
  const links = PARTS.map((each) => ({ label: each.label, href: `#/admin/${each.name}`, current: each === part }));
  show(
    "Run the club",
    html("div", "page prose admin", html("h1", {}, "Run the club"), tabs("The staff's work", links), content),
  );
}
