// The changes that need words: their fields, and the change that those make.

/** @import { Claim, Group, Target } from "./replies.js" */

import { compose, field, tick } from "./dialog.js";
import { h } from "./dom.js";
import { draftedText } from "./draft.js";
import { current } from "./route.js";

export function noteForm() {
  const scope = h("input", { name: "scope", placeholder: "api/auth", value: current().scope });
  const fields = [
    field("Note", textArea("")),
    field("Scope", scope, "Optional."),
    field("Evidence", citations(), "Optional. One citation a line, from the workspace's root."),
    tick("private", "Keep it private: never send it to anyone"),
  ];
  compose({ title: "New note" }, fields, (values) => ({
    kind: "note",
    text: values.text,
    scope: pieces(values.scope, "/").join("/") || null,
    cite: pieces(values.cite, "\n"),
    private: Boolean(values.private),
  }));
}

/** For a claim that is not in the review queue. @type {(claim: Claim, target: Target) => void} */
export function correctionForm(claim, target) {
  const fields = [
    field("What is true now", textArea(claim.text ?? "")),
    field("Reason", reason(true)),
    evidence(claim),
  ];
  compose({ title: "Correct the claim", about: claim.claim }, fields, (values) => ({
    kind: "correction",
    target,
    text: values.text,
    reason: values.reason,
    cite: pieces(values.cite, "\n"),
  }));
}

/** For the first claim of a group, starting from its draft. @type {(group: Group, key: string) => void} */
export function rewordingForm({ claims: [first, ...others] }, key) {
  const advised = first.advice?.action === "correct" ? first.advice.text : first.text;
  const start = draftedText(key) ?? advised;
  const hasRivals = others.some((side) => side.claim === first.claim);
  const fields = [
    hasRivals && h("p", "notice", "This replaces every side of the conflict."),
    field("What is true now", textArea(start ?? "")),
    field("Reason", reason(false), "Optional. Left empty, it is what changed."),
    evidence(first),
  ];
  compose({ title: "Correct the claim", about: first.id }, fields, (values) => ({
    kind: "settlement",
    key,
    option: "correct",
    text: values.text,
    reason: values.reason || undefined,
    cite: pieces(values.cite, "\n"),
  }));
}

/** @param {Target} target */
export const retractionForm = (target) =>
  compose(
    { title: "Retract the claim", about: target.version },
    [field("Reason", reason(true))],
    (values) => ({ kind: "retraction", target, reason: values.reason }),
  );

/** @param {string} question */
export const answerForm = (question) =>
  compose(
    { title: "Answer the question", about: question },
    [field("Your answer", textArea(""))],
    (values) => ({ kind: "answer", question, text: values.text }),
  );

/** @param {string} proposal */
export const rejectionForm = (proposal) =>
  compose(
    { title: "Reject the proposal", about: proposal },
    [field("Reason", reason(true))],
    (values) => ({ kind: "rejection", proposal, reason: values.reason }),
  );

/** @param {Claim} claim */
function evidence(claim) {
  const cited = claim.citations.map(({ cite }) => cite).join(", ");
  const kept = cited && ` What it cites is read afresh and kept, unless you are told: ${cited}`;
  return field("More evidence", citations(), `Optional. One citation a line.${kept}`);
}

/** @param {string} value */
const textArea = (value) =>
  Object.assign(h("textarea", { name: "text", rows: 4, required: true, dir: "auto" }), { value });

/** @param {boolean} required */
const reason = (required) =>
  h("input", { name: "reason", required, dir: "auto", autocomplete: "off" });

const citations = () =>
  h("textarea", {
    name: "cite",
    rows: 2,
    placeholder: "config.toml#server.port",
    spellcheck: "false",
  });

/** @type {(text: string, separator: string) => string[]} */
const pieces = (text, separator) =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
