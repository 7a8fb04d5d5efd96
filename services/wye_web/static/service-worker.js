/** Shows pushed alerts. It answers no request and keeps no cache, so it can never serve an old page. */

const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, path } = event.data.json();
  event.waitUntil(worker.registration.showNotification(title, { body, tag: path, renotify: true }));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(new URL(event.notification.tag, worker.registration.scope).href));
});
