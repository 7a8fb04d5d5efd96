/** The player's preferences, which all tabs share. */

import { html } from "../boards/common/dom.js";
import { recall, remember, whenChangedElsewhere } from "../net/storage.js";
import { openDialog } from "../ui/dialog.js";
import { check, choose, valuesOf } from "../ui/forms.js";

const USUAL = {
  theme: "system",
  confirm: /** @type {"touch" | "always" | "never"} */ ("touch"),
  pace: 1,
  sound: true,
  notify: false,
};

export const settings = { ...USUAL };

function load() {
  Object.assign(settings, USUAL, recall("settings", {}));
  document.documentElement.dataset.theme = settings.theme;
}

load();
whenChangedElsewhere("settings", load);

function notifyHelp() {
  if (!isSecureContext) return "Browsers offer notifications only on localhost and HTTPS.";
  if (!("Notification" in window)) return "This browser has no notifications.";
  if (Notification.permission === "denied") return "Your browser blocks this site's notifications.";
  return "When it is your turn and you are looking elsewhere. A tab must stay open: your account has alerts that need none.";
}

export function openSettings() {
  const themes = [
    { value: "system", label: "As my device" },
    { value: "light", label: "Light" },
    { value: "dark", label: "Dark" },
  ];
  const paces = [
    { value: 1.6, label: "Slow" },
    { value: 1, label: "Normal" },
    { value: 0.5, label: "Fast" },
    { value: 0, label: "None", help: "The board jumps to each new position." },
  ];
  const confirms = [
    { value: "touch", label: "By touch", help: "A tap shows what a move would do, and a second tap plays it." },
    { value: "always", label: "Always", help: "With a mouse and the keyboard too." },
    { value: "never", label: "Never", help: "A move is played at the first tap or click." },
  ];
  const notify = check("notify", "Notifications", settings.notify, notifyHelp());
  const box = /** @type {HTMLInputElement} */ (notify.querySelector("input"));
  box.disabled = !isSecureContext || !("Notification" in window);
  const sheet = html(
    "form",
    {},
    choose("theme", "Theme", themes, settings.theme),
    choose("pace", "Animation", paces, settings.pace),
    choose("confirm", "Confirm moves", confirms, settings.confirm),
    check("sound", "Sounds", settings.sound, "For moves, your turn, a low clock and the end."),
    notify,
  );
  sheet.addEventListener("change", async ({ target }) => {
    if (target === box && box.checked) {
      box.checked = (await Notification.requestPermission()) === "granted";
      notify.querySelector(".help")?.replaceChildren(notifyHelp());
    }
    const { theme, confirm, pace, sound } = valuesOf(sheet);
    remember("settings", { theme, confirm, pace: Number(pace), sound: Boolean(sound), notify: box.checked });
    load();
  });
  openDialog("Settings", sheet);
}
