/** A room's messages, with the box to write in. */

import { html, loadSheet } from "../boards/common/dom.js";
import { get, post } from "../net/api.js";
import { chatNews } from "../net/live.js";
import { me, meChanged } from "../net/session.js";
import { recall, remember } from "../net/storage.js";
import { every } from "../net/waiting.js";
import { ensurePlayer } from "../shell/guest.js";
import { button, named, nothing, redraw } from "../ui/controls.js";
import { form, input } from "../ui/forms.js";
import { announce } from "../ui/toast.js";

/** @typedef {{id: string, player: string, name: string, text: string, at: number}} Message */

const LOOK_MS = 4000;
/** @type {Record<string, string>} */
const TITLES = { lobby: "Chat", players: "Chat", spectators: "Spectators' chat" };

class Chat {
  title = html("b", {}, "Chat");
  latest = html("small", "latest");
  list = html("div", { class: "messages", tabindex: 0, role: "group", "aria-label": "Messages" });
  writing = html("div", "writing");
  room = "";
  /** @type {Set<string> | undefined} */
  #seen;
  #looks = 0;

  /** @param {string} path @param {AbortSignal} signal */
  constructor(path, signal) {
    this.path = path;
    this.signal = signal;
  }

  async look() {
    const look = ++this.#looks;
    /** @type {{room: string, messages: Message[], phrases: string[]} | null} */
    const chat = await get(this.path, { signal: this.signal, once: true }).catch(() => null);
    if (!chat || look !== this.#looks) return;
    const { list } = this;
    const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 20;
    const last = chat.messages.at(-1);
    this.title.textContent = TITLES[chat.room] ?? "Chat";
    redraw(
      list,
      chat.messages.length ? chat.messages.map((one) => this.#line(one)) : nothing("Nothing has been said."),
    );
    redraw(this.latest, last && [named(last.name), ": ", named(last.text)]);
    redraw(this.writing, me && !me.guest ? this.#box() : this.#phrases(chat.phrases));
    if (wasAtEnd) list.scrollTop = list.scrollHeight;
    for (const { id, player, name, text } of chat.room === "players" ? chat.messages : []) {
      if (this.#seen?.has(id) === false && player !== me?.id) announce(`${name} says: ${text}`);
    }
    [this.room, this.#seen] = [chat.room, new Set(chat.messages.map(({ id }) => id))];
  }

  /** @param {string} text */
  async #say(text) {
    await ensurePlayer();
    await post(this.path, { text }, { signal: this.signal });
    await this.look();
    this.list.scrollTop = this.list.scrollHeight;
  }

  /** @param {Message} message */
  #line(message) {
    const options = async () => (await import("./message.js")).openMessage(message, () => this.look());
    const author = button("", options, { kind: "author", name: `${message.name}: options for this message` });
    author.append(named(message.name));
    return html("p", { "data-message": message.id }, author, " ", named(message.text));
  }

  #box() {
    const box = input("text", { required: true, maxlength: 300, autocomplete: "off", "aria-label": "Your message" });
    const send = async () => {
      const text = box.value;
      await this.#say(text);
      // The player may have typed on while it was being sent.
      if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    };
    return form([box], "Send", send, "");
  }

  /** @param {string[]} phrases */
  #phrases(phrases) {
    return [
      html(
        "div",
        "phrases",
        phrases.map((phrase) => button(phrase, () => this.#say(phrase))),
      ),
      html("small", {}, html("a", { href: "#/account" }, "Take a name"), " to write freely."),
    ];
  }
}

/** @param {AbortSignal} signal */
export async function lobbyChat(signal) {
  const chat = new Chat("lobby/chat", signal);
  await loadSheet("styles/social.css");
  chat.look();
  every(LOOK_MS, () => document.hidden || chat.look(), signal);
  return html("section", "panel chat", html("h2", {}, chat.title), chat.list, chat.writing);
}

/** Folded, it shows the latest message. @param {import("../match/feed.js").Feed} feed */
export async function tableChat(feed) {
  const { signal } = feed;
  const chat = new Chat(`matches/${feed.view.id}/chat`, signal);
  await loadSheet("styles/social.css");
  const summary = html("summary", {}, chat.title, " ", chat.latest);
  const element = html("details", { class: "chat", open: recall("chat", false) }, summary, chat.list, chat.writing);
  element.addEventListener("toggle", () => {
    remember("chat", element.open || null);
    chat.list.scrollTop = chat.list.scrollHeight;
    chat.look();
  });
  meChanged.listen(() => chat.look(), signal);
  // Players are told of each message. Spectators can be many, so they look only while they read.
  chatNews.listen((id) => (!id || id === feed.view.id) && chat.look(), signal);
  every(LOOK_MS, () => chat.room !== "players" && element.open && !document.hidden && chat.look(), signal);
  let { you } = feed.view;
  feed.changed.listen(() => {
    if (you !== feed.view.you) chat.look();
    ({ you } = feed.view);
  }, signal);
  chat.look();
  return element;
}
