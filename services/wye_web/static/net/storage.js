/** What this browser remembers. Where storage is full or forbidden, it lasts as long as the tab. */

const PREFIX = "wye:";
/** @type {Map<string, string>} */
const unsaved = new Map();

/** @type {<T>(key: string, fallback: T) => T} */
export function recall(key, fallback) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** Null forgets. @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
}

/** @param {string} key @param {() => void} listener Called when another tab changes it. */
export function whenChangedElsewhere(key, listener) {
  addEventListener("storage", (event) => {
    if (event.key === null || event.key === PREFIX + key) listener();
  });
}

/** Forgets all that tells of the player who is leaving. */
export function forgetPlayer() {
  const isPersonal = (/** @type {string} */ key) => !["settings", "notation"].includes(key);
  const keys = [...unsaved.keys()];
  try {
    keys.push(...Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])));
  } catch {
    // Storage is forbidden, so nothing is in it.
  }
  for (const key of keys.filter(isPersonal)) remember(key, null);
}
