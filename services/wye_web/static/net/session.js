/** Who is playing in this browser. All its tabs are the same player. */

import { recall, remember, whenChangedElsewhere } from "./storage.js";
import { Topic } from "./topic.js";

/** @typedef {{id: string, name: string, guest: boolean, bot: boolean, role?: string, token: string}} Me */

/** @type {() => Me | null} */
const stored = () => recall("me", null);

/** Null until somebody first plays or signs in. */
export let me = stored();

/** Tells whether what is on screen was meant for somebody else. @type {Topic<boolean>} */
export const meChanged = new Topic();

/** @param {Me | null} next */
export function become(next) {
  const replaced = me !== null && me.id !== next?.id;
  me = next && { id: next.id, name: next.name, guest: next.guest, bot: next.bot, role: next.role, token: next.token };
  remember("me", me);
  meChanged.tell(replaced);
}

whenChangedElsewhere("me", () => {
  const before = me;
  me = stored();
  meChanged.tell(before?.id !== me?.id);
});
