/** Pauses that end with the screen that began them. */

/** Rejects as soon as `signal` aborts. @type {(ms: number, signal?: AbortSignal) => Promise<void>} */
export const sleep = (ms, signal) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => reject(signal?.reason);
    signal?.addEventListener("abort", stop);
    setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, ms);
  });

/** @type {(ms: number, task: () => void, signal: AbortSignal) => void} */
export function every(ms, task, signal) {
  if (signal.aborted) return;
  const timer = setInterval(task, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/**
 * Milliseconds before the next try. They are short, since a clock may be running, and spread, since everybody
 * loses a server at the same moment.
 * @param {number} failures
 */
export const backoff = (failures) => Math.min(250 * 2 ** failures, 3000) * (0.6 + 0.4 * Math.random());
