/** The shared worker that holds the hub. Unlike Web Locks, browsers offer one on plain HTTP too. */

import { Hub } from "./hub.js";

const hub = new Hub();

addEventListener("connect", (event) => {
  for (const port of /** @type {MessageEvent} */ (event).ports) port.onmessage = ({ data }) => hub.hear(port, data);
});
