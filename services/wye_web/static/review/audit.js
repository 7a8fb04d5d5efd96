/** Checks a finished match's record in the browser, trusting the server for nothing but its list of keys. */

import { many } from "../boards/common/dom.js";
import { standing } from "../boards/common/history.js";
import { canonical, firstBreak, fromHex, sha256, toHex, utf8, ZEROS } from "../match/chain.js";
import { lostHeads, lostMoves } from "../match/receipts.js";
import { chanceOf } from "../net/games.js";

/** @import { Receipts } from "../match/receipts.js" */
/** @import { Event } from "../net/types.js" */

/** @typedef {{match: string, game: string, imported: boolean, head: string, count: number, events: Event[], public_key: string, signature: string}} Signed */
/** `sound` is null for what could not be checked. @typedef {{title: string, sound: boolean | null, words: string}} Finding */
/** @typedef {[Finding["sound"], string]} Verdict */

const WORDS = 2 ** 32;

/** @param {Signed} record @param {string} id @returns {Promise<Verdict>} */
async function chain({ events, head, count, match }, id) {
  const broken = await firstBreak(events);
  if (broken) return [false, `Event ${broken} does not follow from those before it.`];
  if (match !== id || events[0]?.match !== id) return [false, "This is the record of another match."];
  if (events.length !== count || events.at(-1)?.hash !== head)
    return [false, "The events do not end at the record's head."];
  return [true, `All ${events.length} events hash to the head ${head.slice(0, 12)}…`];
}

/** @param {Signed} record @param {Receipts} receipts @returns {Verdict} */
function heads({ events }, receipts) {
  const [seen, [lost]] = [Object.values(receipts.heads), lostHeads(receipts, events)];
  if (lost) return [false, `The history up to event ${lost} is not what this browser saw during play.`];
  if (!seen.length) return [null, "This browser kept nothing from the match while it was played."];
  return [
    true,
    `The record has the ${many(seen.length, "head")} that this browser kept, up to event ${Math.max(...seen)}.`,
  ];
}

/** @param {Signed} record @param {Receipts} receipts @returns {Verdict} */
function moves({ events }, receipts) {
  const [{ sent }, [lost]] = [receipts, lostMoves(receipts, events)];
  if (lost) return [false, `Your move ${lost.action}, action ${lost.ply + 1}, is not there as this browser sent it.`];
  if (!sent.length) return [null, "No move was sent from this browser."];
  const nonces = sent[0]?.nonce ? ", with the randomness that you added to the dice" : "";
  return [true, `The record has the ${many(sent.length, "move")} that you sent${nonces}.`];
}

/** @param {Signed} record @returns {Promise<Verdict>} */
async function chance({ events, match, game, imported }) {
  const secret = events.find(({ type }) => type === "ended")?.secret;
  if (imported) return [null, "An imported game's dice are as its file gave them."];
  if (!secret) return [null, "The secret is shown only when the match is over."];
  if ((await sha256(fromHex(secret))) !== events[0]?.commitment) {
    return [false, "The secret is not the one that the server committed to before play."];
  }
  const key = await crypto.subtle.importKey("raw", fromHex(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const mac = (/** @type {unknown[]} */ ...parts) => crypto.subtle.sign("HMAC", key, utf8(parts.join(":")));
  const dealer = (await chanceOf(game)).dealer(events[0].options, events[0].start);
  // A takeback never crosses a roll or a draw, so what it undid has had no effect on the deck.
  const stands = new Set(standing(events).map((event) => event.ply));
  let [nonces, rolls, cards] = [ZEROS, 0, 0];
  for (const { type, ply = 0, action = "", nonce, salt, seal, version } of events) {
    if (type === "acted" && stands.has(ply)) dealer.see(action);
    if (nonce) nonces = await sha256(`${nonces}:${nonce}`);
    if (type !== "rolled" && type !== "dealt") continue;
    let words = 0;
    const randrange = async (/** @type {number} */ n) => {
      for (;;) {
        const word = new DataView(await mac("chance", match, ply, nonces, words++)).getUint32(0);
        if (word < WORDS - (WORDS % n)) return word % n;
      }
    };
    const due = await dealer.deal(type, randrange);
    if (action !== due) return [false, `Event ${version} has ${action}, but the secret gives ${due}.`];
    if (type === "rolled") rolls += 1;
    else if (salt === toHex(await mac("salt", match, ply)).slice(0, 32) && seal === (await sha256(`${salt}:${action}`)))
      cards += 1;
    else return [false, `The card in event ${version} is not the one that was sealed during play.`];
  }
  return [true, `${many(rolls, "roll")} and ${many(cards, "card")} follow from a secret that was fixed before play.`];
}

/** @param {Signed} record @param {{id: string, public_key: string}[]} keys @returns {Promise<Verdict>} */
async function signature(record, keys) {
  const known = keys.find(({ public_key }) => public_key === record.public_key);
  if (!known) return [false, "It is signed by a key that this server does not publish."];
  const key = await crypto.subtle
    .importKey("raw", fromHex(known.public_key), "Ed25519", false, ["verify"])
    .catch(() => null);
  if (!key) return [null, "This browser cannot check Ed25519 signatures."];
  const message = utf8(canonical({ ...record, events: undefined, signature: undefined }));
  const sound = await crypto.subtle.verify("Ed25519", key, fromHex(record.signature), message);
  return [sound, sound ? `Signed by this server's key ${known.id}.` : "The signature does not fit the record."];
}

/**
 * @param {Signed} record
 * @param {{id: string, receipts: Receipts, keys: {id: string, public_key: string}[], hasChance: boolean}} known
 * @returns {Promise<Finding[]>}
 */
export async function audit(record, { id, receipts, keys, hasChance }) {
  /** @type {Record<string, Verdict>} */
  const verdicts = {
    "The chain": await chain(record, id),
    "What you saw": heads(record, receipts),
    "What you played": moves(record, receipts),
    ...(hasChance && { "Dice and cards": await chance(record) }),
    "The signature": await signature(record, keys),
  };
  return Object.entries(verdicts).map(([title, [sound, words]]) => ({ title, sound, words }));
}
