// Drafting a note or a correction. The result is a file for `holo apply`, in the format of
// holo-agent's `Draft`; what is typed here is never sent to the server.

/** @import { Lineage } from "./api.js" */
/** @import { Child } from "./dom.js" */

import * as api from "./api.js";
import { failure, h } from "./dom.js";

const FORMAT = "holo-draft/1";

export function draftNote() {
  const [text, scope, cite] = [textArea(""), h("input", { placeholder: "api/auth" }), citations()];
  const fields = [
    field("Note", text),
    field("Scope", scope, "Optional."),
    field("Evidence", cite, "Optional. One citation a line, from the workspace's root."),
  ];
  compose("Draft a note", fields, () => ({
    kind: "note",
    text: text.value.trim(),
    scope:
      scope.value
        .split("/")
        .map((label) => label.trim())
        .filter(Boolean)
        .join("/") || null,
    cite: lines(cite.value),
  }));
}

/** @param {Lineage} lineage */
export function draftCorrection({ claim, target }) {
  const [text, cite] = [textArea(claim.text ?? ""), citations()];
  const [reason, wrong] = [h("input", { required: true }), h("input", { type: "checkbox" })];
  const fields = [
    claim.rivals.length > 0 && h("p", "notice", "This replaces every side of the conflict."),
    field("What is true now", text),
    field("Reason", reason),
    field("Evidence", cite, "One citation a line. Left empty, the old evidence is read afresh."),
    h("label", "tick", wrong, "The old version was wrong, not just out of date"),
  ];
  compose("Draft a correction", fields, () => ({
    kind: "correction",
    target,
    text: text.value.trim(),
    reason: reason.value.trim(),
    wrong: wrong.checked,
    cite: lines(cite.value),
  }));
}

/** @type {(title: string, fields: Child[], change: () => object) => void} */
function compose(title, fields, change) {
  const outcome = h("div", { role: "status" });
  const close = h("button", { type: "button" }, "Close");
  const actions = h("footer", "", close, h("button", "primary", "Download draft"));
  const form = h("form", "", h("h2", { id: "draft-title" }, title), fields, outcome, actions);
  const dialog = h("dialog", { "aria-labelledby": "draft-title" }, form);

  form.onsubmit = async (event) => {
    event.preventDefault();
    const saved = api.health().then(({ head }) => save({ format: FORMAT, head, change: change() }));
    outcome.replaceChildren(await saved.catch(failure));
  };
  close.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** Downloads the draft, and returns a notice of what to do with it. @param {object} draft */
export function save(draft) {
  const json = JSON.stringify(draft, null, 2);
  // A name of its own, so that the browser need not alter it and the command shown is right.
  const download = `holo-draft-${crypto.randomUUID().slice(0, 8)}.json`;
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return nextStep(download);
}

/** @param {string} file */
const nextStep = (file) =>
  h(
    "p",
    "notice good",
    "Nothing is written yet. In the workspace, run this with the path of the download:",
    h("code", "command", `holo apply ${file}`),
  );

/** @type {(label: string, control: HTMLElement, help?: string) => HTMLElement} */
const field = (label, control, help) =>
  h("label", "", label, control, help && h("small", "", help));

/** @param {string} value */
const textArea = (value) =>
  Object.assign(h("textarea", { rows: 4, required: true, dir: "auto" }), { value });

const citations = () =>
  h("textarea", { rows: 2, placeholder: "config.toml#server.port", spellcheck: "false" });

/** @param {string} text */
const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
