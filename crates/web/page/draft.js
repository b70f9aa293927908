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

/** @type {Change[]} */
let gathered = recall("draft", []);

/** @type {(changes: Change[]) => Promise<Draft>} */
export const draftOf = async (changes) => ({ format: FORMAT, head: await api.head(), changes });

/** Adds `changes`, each in place of any earlier one about the same thing. @param {Change[]} changes */
export function gather(changes) {
  const subjects = changes.map(subjectOf);
  replace([...gathered.filter((change) => !subjects.includes(subjectOf(change))), ...changes]);
}

/** A badge, if a change to one of these ids or keys is drafted. @param {string[]} subjects */
export function draftedBadge(...subjects) {
  const change = gathered.find((change) => subjects.includes(subjectOf(change)));
  const what = change?.kind === "settlement" ? change.option : change?.kind;
  return what && h("span", "badge accent drafted", `drafted: ${what}`);
}

/** Downloads all that was gathered, and returns a notice of what to do with it. */
export async function download() {
  const draft = await draftOf(gathered);
  // A name of its own, so that the browser need not alter it and the command shown is right.
  const name = `holo-draft-${crypto.randomUUID().slice(0, 8)}.json`;
  const file = new Blob([JSON.stringify(draft, null, 2), "\n"], { type: "application/json" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  replace(gathered.filter((change) => !draft.changes.includes(change)));
  const nextStep =
    "Nothing is written yet. In the workspace, run this with the path of the download:";
  return toRun(nextStep, `holo apply ${name}`, "good");
}

export function showDraft() {
  if (gathered.length === 0) return byId("draft").replaceChildren();
  const undo = button({ "aria-keyshortcuts": "u" }, "Undo the last", () => {
    announce();
    replace(gathered.slice(0, -1));
  });
  const save = button({ class: "primary" }, "Download draft", async () => {
    save.disabled = true;
    announce(await download().catch(failure));
    save.disabled = false;
  });
  const size = h(
    "p",
    "",
    h("b", "", counted(gathered.length, "change")),
    " drafted, and not written",
  );
  byId("draft").replaceChildren(size, undo, save);
}

/** @param {Change[]} changes */
function replace(changes) {
  gathered = changes;
  keep("draft", gathered);
  redraw();
}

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
