/** Choosing how to be told of a turn when no tab is open. */

import { html } from "../boards/common/dom.js";
import { del, get, Problem, post } from "../net/api.js";
import { club } from "../net/club.js";
import { workerAddress } from "../net/scripts.js";
import { me } from "../net/session.js";
import { route } from "../shell/router.js";
import { button, named, panel } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { check, field, form, input, valuesOf } from "../ui/forms.js";
import { complain, toast } from "../ui/toast.js";

/** @typedef {{kinds: string[], email: string | null, pending_email: string | null, by_email: boolean, browsers: string[], push_key: string | null}} Alerts */

const KINDS = { turn: "My turn", invitation: "An invitation", deadline: "A deadline that is near", result: "A result" };

const subscription = async () => (await navigator.serviceWorker?.getRegistration())?.pushManager?.getSubscription();

/** @param {string} applicationServerKey */
async function subscribe(applicationServerKey) {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Problem("denied", "Your browser blocks this site's notifications. Allow them in its settings.");
  await navigator.serviceWorker.register(workerAddress("service"));
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be another player's, or be for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => {
    throw new Problem("no_push", "Your browser could not reach its push service.");
  });
  const { endpoint, keys } = made.toJSON();
  await post("me/push", { endpoint, ...keys });
  await route();
}

/** @param {Alerts} alerts */
async function pushPart({ push_key, browsers }) {
  if (!push_key) return null;
  if (!isSecureContext) return html("p", "help", "Browsers offer notifications only on localhost and HTTPS.");
  if (!("PushManager" in window))
    return html("p", "help", "This browser has no push. On an iPhone, first add this page to the Home Screen.");
  const own = await subscription().catch(() => null);
  const stop = async () => {
    await del("me/push", { endpoint: own?.endpoint });
    await own?.unsubscribe();
    await route();
  };
  const isOn = own && browsers.includes(own.endpoint);
  const toggle = isOn
    ? button("Stop notifying this device", stop)
    : button("Notify this device", () => subscribe(push_key));
  return html("div", "buttons", toggle);
}

function askForAddress() {
  const fields = [
    field(
      "E-mail address",
      input("email", { type: "email", required: true, autocomplete: "email" }),
      "Nobody else sees it. It can also reset your password.",
    ),
    field("Your password", input("password", { type: "password", required: true, autocomplete: "current-password" })),
  ];
  const send = (/** @type {object} */ values) => post("me/email", values).then(route);
  openDialog("Alerts by e-mail", form(fields, "Send me a link", send), "narrow");
}

/** @param {Alerts} alerts */
function mailPart({ email, pending_email }) {
  if (me?.guest) return html("p", "help", "Take a name to get alerts by e-mail.");
  const remove = () => del("me/email").then(route);
  return [
    pending_email && html("p", {}, "Open the link that is on its way to ", named(pending_email), "."),
    html(
      "div",
      "buttons",
      button(email ? "Change the address" : "Add an e-mail address", askForAddress),
      (email || pending_email) && button("Erase the address", remove),
    ),
  ];
}

/** @param {AbortSignal} signal */
export async function alertsPanel(signal) {
  /** @type {Alerts} */
  const alerts = await get("me/alerts", { signal });
  if (!alerts.push_key && !club.mail) return null;
  const boxes = Object.entries(KINDS).map(([kind, label]) => check(kind, label, alerts.kinds.includes(kind)));
  const sheet = html(
    "form",
    {},
    boxes,
    alerts.email && check("mail", "By e-mail", alerts.by_email, `To ${alerts.email}`),
  );
  sheet.addEventListener("change", () => {
    const values = valuesOf(sheet);
    const kinds = Object.keys(KINDS).filter((kind) => values[kind]);
    post("me/alerts", { kinds, ...(alerts.email && { by_email: Boolean(values.mail) }) }).then(
      () => toast("Saved."),
      complain,
    );
  });
  return panel(
    "Alerts when you are away",
    html("p", "help", "Be told of your turn, an invitation, a deadline and a result, with no tab open."),
    await pushPart(alerts),
    club.mail && mailPart(alerts),
    (alerts.email || alerts.browsers.length > 0) && sheet,
  );
}

export function askForReset() {
  const send = async (/** @type {object} */ values) => {
    await post("password-reset-requests", values, { once: true });
    dialog.close();
    toast("If that account has a confirmed address, a link is on its way to it.");
  };
  const name = field("Name", input("name", { required: true, autocomplete: "username" }));
  const dialog = openDialog("Set a new password", form([name], "Send the link", send), "narrow");
}
