/** Becoming a player, with no questions unless the server is a club's. */

import { Problem, post } from "../net/api.js";
import { become, me } from "../net/session.js";
import { openDialog } from "../ui/dialog.js";
import { field, form, input } from "../ui/forms.js";

/** @param {Problem} error @returns {never} */
export function inOwnWords(error) {
  throw error.code === "club_code_needed" ? new Problem(error.code, "That is not the club's code.") : error;
}

export async function ensurePlayer() {
  if (me) return;
  const register = async (club_code = "") => become(await post("players", { club_code }, { once: true }));
  try {
    await register();
  } catch (error) {
    if (!(error instanceof Problem && error.code === "club_code_needed")) throw error;
    await askForCode(register);
  }
}

/** @type {(register: (code: string) => Promise<void>) => Promise<void>} */
const askForCode = (register) =>
  new Promise((resolve, reject) => {
    const code = input("code", { required: true, autocomplete: "off" });
    const enter = async () => {
      await register(code.value).catch(inOwnWords);
      resolve();
      dialog.close();
    };
    const fields = [field("Club code", code, "Whoever runs this server can give it to you.")];
    const dialog = openDialog("This server is for a club", form(fields, "Enter", enter), "narrow");
    dialog.addEventListener("close", () => reject(new DOMException("No code was given", "AbortError")));
    code.focus();
  });
