/** The addresses of the page's workers, which its policy lets nothing else name. */

/** @type {Record<string, string>} */
const WORKERS = {
  shared: new URL("worker.js", import.meta.url).href,
  service: new URL("../../../service-worker.js", import.meta.url).href,
};

const createScriptURL = (/** @type {string} */ name) => WORKERS[name];
const policy = /** @type {any} */ (window).trustedTypes?.createPolicy("wye", { createScriptURL }) ?? {
  createScriptURL,
};

/** @type {(name: "shared" | "service") => string} */
export const workerAddress = (name) => policy.createScriptURL(name);
