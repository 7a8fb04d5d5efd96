/** Requests to the public API. Whatever may not have arrived is sent again until it has. */

import { become, me } from "./session.js";
import { Topic } from "./topic.js";
import { backoff, sleep } from "./waiting.js";

const PATIENCE_MS = 20_000;
export const SIGNED_OUT = "You have been signed out. Sign in again to go on.";
const GATEWAY_FAULTS = [502, 503, 504];

/** A refusal, with the server's words for it. */
export class Problem extends Error {
  /** @param {string} code @param {string} detail */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/** @type {Set<unknown>} */
const stalled = new Set();
/** Tells whether anything is waiting for the server to come back. @type {Topic<boolean>} */
export const offline = new Topic();

export const sessionEnded = new Topic();

/** @param {unknown} what @param {boolean} stuck */
export function reportStalled(what, stuck) {
  if (stuck) stalled.add(what);
  else stalled.delete(what);
  offline.tell(stalled.size > 0);
}

let skew = 0;
/** The time by the server's clock, which is the one that flags fall by. */
export const serverNow = () => Date.now() + skew;

/** `crypto.randomUUID` is missing on plain HTTP, but this is not. */
export const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @typedef {object} Sending
 * @property {AbortSignal} [signal]
 * @property {boolean} [once] For what is not safe to repeat, or not worth waiting for.
 * @property {boolean} [file] Give the reply as a `Blob`.
 */

/**
 * @param {string} method @param {string} path After `/v1/`. @param {unknown} body @param {Sending} sending
 * @returns {Promise<any>}
 */
async function request(method, path, body, { signal, once, file }) {
  const token = me?.token;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  // An action's ply already makes it safe to repeat.
  if (method !== "GET" && !path.endsWith("/actions")) headers.set("Idempotency-Key", randomHex());
  const init = { method, headers, body: body instanceof Blob ? body : JSON.stringify(body) };
  const slow = file || body instanceof Blob;
  try {
    for (let failures = 0; ; failures += 1) {
      const limits = [AbortSignal.timeout(slow ? 30 * PATIENCE_MS : PATIENCE_MS), ...(signal ? [signal] : [])];
      const reply = await attempt(`v1/${path}`, { ...init, signal: AbortSignal.any(limits) }, file);
      signal?.throwIfAborted();
      if (reply?.ok) return reply.content;
      const { code = "failed", detail = "The server could not do that." } = reply?.content ?? {};
      if (code === "bad_token" && token === me?.token) {
        become(null);
        sessionEnded.tell();
      }
      if (code === "bad_token" || code === "no_token") throw new Problem(code, SIGNED_OUT);
      if (reply && code !== "busy") throw new Problem(code, detail);
      if (once) throw new Problem("offline", "The server cannot be reached. Try again in a moment.");
      reportStalled(init, !reply);
      await sleep(backoff(failures), signal);
    }
  } finally {
    reportStalled(init, false);
  }
}

/** Null if the outcome is unknown. @param {string} url @param {RequestInit} init @param {boolean} [file] */
async function attempt(url, init, file) {
  try {
    const sent = Date.now();
    const response = await fetch(url, init);
    const [time, took] = [Number(response.headers.get("Wye-Time")), Date.now() - sent];
    // A slow reply says little about when it was stamped, unless we are further out than it was slow.
    const measured = time - (sent + took / 2);
    if (time && Math.abs(measured - skew) > took / 2) skew = measured;
    const json = response.headers.get("Content-Type")?.includes("json");
    const content = file && response.ok ? await response.blob() : json ? await response.json() : null;
    // Play goes on without the archive, so its outage is told as a refusal and not as a lost connection.
    if (GATEWAY_FAULTS.includes(response.status) && content?.code !== "archive_unavailable") return null;
    return { ok: response.ok, content };
  } catch {
    return null;
  }
}

/** @type {(path: string, sending?: Sending) => Promise<any>} */
export const get = (path, sending = {}) => request("GET", path, undefined, sending);

/** For what a page can do without on a server that has no archive. @param {unknown} error */
export function unlessNoArchive(error) {
  if (error instanceof Problem && error.code === "no_archive") return null;
  throw error;
}

/** @type {(path: string, body?: unknown, sending?: Sending) => Promise<any>} */
export const post = (path, body = {}, sending = {}) => request("POST", path, body, sending);

/** @type {(path: string, body?: unknown, sending?: Sending) => Promise<any>} */
export const del = (path, body = {}, sending = {}) => request("DELETE", path, body, sending);
