// The changes that a page which cannot write has gathered, until they leave as one file for
// `holo apply`.

/** @import { Change, Draft } from "./replies.js" */

import * as api from "./api.js";
import { button, byId, failure, h } from "./dom.js";
import { announce } from "./outcome.js";
import { counted, toRun } from "./parts.js";
import { keep, recall } from "./session.js";
import { redraw } from "./survey.js";

const FORMAT = "holo-draft/2";

/** Each step is what one answer added. An undo takes the last away. @type {Change[][]} */
let steps = recall("steps", []);

/** A change stands in place of any earlier one about the same thing. */
const gathered = () => [
  ...new Map(steps.flat().map((change) => [subjectOf(change), change])).values(),
];

/** @type {(changes: Change[]) => Promise<Draft>} */
export const draftOf = async (changes) => ({ format: FORMAT, head: await api.head(), changes });

/** @param {Change[]} changes */
export const gather = (changes) => replace([...steps, changes]);

/** The words that are drafted for this id or key, if any are. @param {string} subject */
export function draftedText(subject) {
  const change = gathered().find((change) => subjectOf(change) === subject);
  return change && "text" in change ? change.text : undefined;
}

/** A badge, if a change to one of these ids or keys is drafted. @param {string[]} subjects */
export function draftedBadge(...subjects) {
  const change = gathered().find((change) => subjects.includes(subjectOf(change)));
  return change && h("span", "badge accent drafted", `drafted: ${nameOf(change)}`);
}

/** Downloads all that was gathered, and returns a notice of what to do with it. */
export async function download() {
  const taken = steps.length;
  const draft = await draftOf(gathered());
  // A name of its own, so that the browser need not alter it and the command shown is right.
  const name = `holo-draft-${crypto.randomUUID().slice(0, 8)}.json`;
  const file = new Blob([JSON.stringify(draft, null, 2), "\n"], { type: "application/json" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  replace(steps.slice(taken));
  const nextStep =
    "Nothing is written yet. In the workspace, run this with the path of the download:";
  return toRun(nextStep, `holo apply ${name}`, "good");
}

export function showDraft() {
  if (steps.length === 0) return byId("draft").replaceChildren();
  const undo = button({ "aria-keyshortcuts": "u" }, "Undo the last", () => {
    announce();
    replace(steps.slice(0, -1));
  });
  const save = button({ class: "primary" }, "Download draft", async () => {
    save.disabled = true;
    announce(await download().catch(failure));
    save.disabled = false;
  });
  const size = [h("b", "", counted(gathered().length, "change")), " drafted, and not written"];
  /** @param {Change} change */
  const line = (change) =>
    h("li", { dir: "auto" }, nameOf(change), "text" in change && change.text && `: ${change.text}`);
  const contents = h("details", "", h("summary", "", size), h("ul", "", gathered().map(line)));
  byId("draft").replaceChildren(contents, undo, save);
}

/** @param {Change[][]} changed */
function replace(changed) {
  steps = changed;
  keep("steps", steps);
  redraw();
}

/** @param {Change} change */
const nameOf = (change) =>
  change.kind === "settlement" ? change.option.replace(/^keep-.*/, "keep") : change.kind;

/** @param {Change} change */
function subjectOf(change) {
  switch (change.kind) {
    case "note":
      return `${change.scope} ${change.text}`;
    case "correction":
    case "confirmation":
    case "retraction":
      return change.target.version;
    case "settlement":
      return change.key;
    case "answer":
      return change.question;
    case "approval":
    case "rejection":
      return change.proposal;
    case "closing":
      return change.handoff;
  }
}
