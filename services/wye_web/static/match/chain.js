/** The hash chain, as the page on records defines it. */

/** @import { Event } from "../net/types.js" */

export const ZEROS = "0".repeat(64);

/** Browsers offer their cryptography only on localhost and HTTPS. */
export const canHash = () => Boolean(crypto.subtle);

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {ArrayBuffer} bytes */
export const toHex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {string | Uint8Array<ArrayBuffer>} data */
export const sha256 = async (data) =>
  toHex(await crypto.subtle.digest("SHA-256", typeof data === "string" ? utf8(data) : data));

/** RFC 8785. Fields that are undefined are left out. @param {any} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names.sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

/**
 * The version of the first event that does not follow from the one before, or 0 if all do.
 * @param {Event[]} events @param {number} from How many are known to be sound.
 */
export async function firstBreak(events, from = 0) {
  const sound = events.slice(from).map(async (event, offset) => {
    const index = from + offset;
    const hidden = event.type === "dealt" ? { action: undefined, salt: undefined } : {};
    const hashed = {
      ...event,
      ...hidden,
      hash: undefined,
      text: undefined,
      notes: undefined,
      prev: events[index - 1]?.hash ?? ZEROS,
    };
    return event.version === index + 1 && event.hash === (await sha256(canonical(hashed)));
  });
  const broken = (await Promise.all(sound)).indexOf(false);
  return broken < 0 ? 0 : from + broken + 1;
}
