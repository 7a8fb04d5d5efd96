import { html } from "../boards/common/dom.js";
import { get } from "../net/api.js";
import { button, redraw } from "./controls.js";

/**
 * One of the API's lists, with a button for its next page.
 * @template T
 * @param {string} path With a query. @param {string} field The reply's field that holds the items.
 * @param {(items: T[]) => HTMLElement} draw @param {AbortSignal} signal
 * @param {(page: any) => unknown} [note] Is given each reply before it is drawn.
 */
export async function paged(path, field, draw, signal, note) {
  const element = html("div", "paged");
  /** @type {T[]} */
  const items = [];
  let cursor = "";
  const more = async () => {
    const had = items.length;
    // A page can be empty and still have a next.
    do {
      const page = await get(cursor ? `${path}&cursor=${cursor}` : path, { signal });
      note?.(page);
      items.push(...page[field]);
      cursor = page.next;
    } while (cursor && items.length === had);
    redraw(element, draw(items), cursor && button("Show more", more));
  };
  await more();
  return element;
}
