/** Forms, each of whose controls has a label and room for an explanation. */

import { html } from "../boards/common/dom.js";
import { busyWith, button } from "./controls.js";
import { explain, toast } from "./toast.js";

/** @import { Attributes, Child } from "../boards/common/dom.js" */

let lastId = 0;
export const newId = () => `id${++lastId}`;

/** @param {HTMLElement} control @param {string} [help] */
function helpFor(control, help) {
  if (help === undefined) return null;
  const note = html("small", { id: newId(), class: "help" }, help);
  control.setAttribute("aria-describedby", note.id);
  return note;
}

/** @type {(label: string, control: HTMLElement, help?: string) => HTMLElement} */
export const field = (label, control, help) =>
  html("div", "field", html("label", {}, html("span", "label", label), control), helpFor(control, help));

/** @type {(name: string, attributes?: Attributes) => HTMLInputElement} */
export const input = (name, attributes = {}) => html("input", { name, ...attributes });

/** @type {(name: string, label: string, checked: boolean, help?: string) => HTMLElement} */
export function check(name, label, checked, help) {
  const box = input(name, { type: "checkbox", checked });
  return html("div", "field check", html("label", {}, box, html("span", "label", label)), helpFor(box, help));
}

/** @typedef {{value: string | number, label?: string, help?: string}} Choice */

/**
 * Radio buttons in a row. The chosen one's `help` is shown beneath.
 * @param {string} name @param {string} legend @param {Choice[]} choices @param {unknown} chosen
 */
export function choose(name, legend, choices, chosen) {
  const start = choices.find(({ value }) => String(value) === String(chosen)) ?? choices[0];
  const group = html("fieldset", "field", html("legend", "label", legend));
  const note = helpFor(group, start?.help ?? "");
  const radios = choices.map((choice) => {
    const radio = input(name, { type: "radio", value: choice.value, checked: choice === start });
    radio.addEventListener("change", () => note?.replaceChildren(choice.help ?? ""));
    return html("label", {}, radio, html("span", {}, choice.label ?? String(choice.value)));
  });
  group.append(html("div", "choices", radios), note ?? "");
  return group;
}

/** Each named control's value. A box that is not ticked has none. @param {HTMLFormElement} form */
export const valuesOf = (form) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/**
 * @param {Child[]} fields @param {string} label
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} task What it throws is shown.
 */
export function form(fields, label, task, kind = "primary") {
  const submit = html("button", `button ${kind}`, label);
  const fault = html("p", { class: "fault", role: "alert" });
  const element = html("form", {}, ...fields, html("div", "submit", fault, submit));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fault.textContent = "";
    busyWith(submit, () => task(valuesOf(element), element)).catch((error) => fault.append(explain(error)));
  });
  return element;
}

/** Text to hand on, with a button that copies it. @param {string} label @param {string} text */
export function copyable(label, text) {
  const box = input("", { readonly: true, value: text, "aria-label": label });
  box.addEventListener("focus", () => box.select());
  const copy = async () => {
    box.select();
    // Plain HTTP has no `navigator.clipboard`.
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    toast(copied || document.execCommand("copy") ? "Copied." : "It is selected: copy it from there.");
  };
  return html("div", "copyable", box, button("Copy", copy, { kind: "primary" }));
}
