// A form in a dialog. What was typed is kept until the change is taken, however the dialog closes.

/** @import { Child } from "./dom.js" */
/** @import { Change } from "./replies.js" */

import { button, failure, h } from "./dom.js";
import { announce } from "./outcome.js";
import { current } from "./route.js";
import { refresh } from "./survey.js";
import { submit, submitLabel } from "./writer.js";

/** @typedef {Record<string, string>} Values  By the name of each control, trimmed. */

/** The values of the forms that were closed unsent. @type {Map<string, Values>} */
const unsent = new Map();

/**
 * @param {{title: string, about?: string}} name  `about` tells apart forms with one title.
 * @param {Child[]} fields
 * @param {(values: Values) => Change} change
 */
export function compose({ title, about }, fields, change) {
  if (document.querySelector("dialog")) return;
  announce();
  const [name, refusal] = [`${title} ${about}`, h("div", "")];
  const close = button({}, "Close", () => dialog.close());
  const actions = h("footer", "", close, h("button", "primary", submitLabel()));
  const form = h("form", "", h("h2", { id: "form-title" }, title), fields, refusal, actions);
  const dialog = h("dialog", { "aria-labelledby": "form-title" }, form);
  const controls = [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea")];
  restore(controls, unsent.get(name));

  form.oninput = () => unsent.set(name, valuesOf(controls));
  form.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    // The browser takes spaces for an answer.
    for (const control of controls) if (!control.value.trim()) control.value = "";
    if (!form.reportValidity()) return;
    const onTaken = () => {
      unsent.delete(name);
      dialog.close();
    };
    const how = { downloads: current().view !== "review", onTaken };
    submit([change(valuesOf(controls))], how).catch((error) => {
      refusal.replaceChildren(failure(error));
      if (error.code !== "target_changed") return;
      refusal.append(h("p", "why", "Close this to read it as it is now. Your text is kept."));
      refresh();
    });
  };
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** @type {(label: string, control: HTMLElement, help?: string) => HTMLElement} */
export const field = (label, control, help) =>
  h("label", "", label, control, help && h("small", "", help));

/** @type {(name: string, label: string) => HTMLElement} */
export const tick = (name, label) =>
  h("label", "tick", h("input", { name, type: "checkbox" }), label);

/** @param {(HTMLInputElement | HTMLTextAreaElement)[]} controls */
const valuesOf = (controls) =>
  Object.fromEntries(
    controls.map((control) => [control.name, isUnticked(control) ? "" : control.value.trim()]),
  );

/** @param {HTMLInputElement | HTMLTextAreaElement} control */
const isUnticked = (control) => control.matches("[type=checkbox]:not(:checked)");

/** @type {(controls: (HTMLInputElement | HTMLTextAreaElement)[], values?: Values) => void} */
function restore(controls, values) {
  if (!values) return;
  for (const control of controls) {
    if (control.type === "checkbox")
      control.toggleAttribute("checked", Boolean(values[control.name]));
    else control.value = values[control.name];
  }
}
