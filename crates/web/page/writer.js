// Carries changes out. Under `holo serve --edit` the server applies them; otherwise it only
// rehearses them, and they join the draft.

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Applied, Change } from "./replies.js" */

import * as api from "./api.js";
import { openUnanswered } from "./cursor.js";
import { button, failure, h } from "./dom.js";
import { download, draftOf, gather } from "./draft.js";
import { announce, warningList } from "./outcome.js";
import { counted, toRun } from "./parts.js";
import { current, go, vary } from "./route.js";
import { refresh } from "./survey.js";

export const isEditing = "editing" in document.body.dataset;

/** What a write of each kind is reported as. */
const DONE = {
  note: "Remembered.",
  correction: "Saved.",
  confirmation: "Marked as still true.",
  retraction: "Retracted.",
  answer: "Answered.",
  approval: "The proposal is applied.",
  rejection: "The proposal is rejected.",
  closing: "The handoff is closed.",
};

/** Until the next thing is shown, another answer would be about the one before. */
let isBusy = false;

/** What the button that ends a form does. */
export function submitLabel() {
  if (isEditing) return "Save";
  return current().view === "review" ? "Add to the draft" : "Download draft";
}

/**
 * A button that carries `changes` out at a click.
 * @type {(attributes: Attributes, label: Child | Child[], changes: Change[],
 *   how?: {downloads?: boolean}) => HTMLElement}
 */
export const actionButton = (attributes, label, changes, how) =>
  button(attributes, label, () =>
    submit(changes, how).catch((error) => {
      announce(failure(error));
      if (error.code === "target_changed") refresh();
    }),
  );

/**
 * Rejects with the refusal, if nothing came of it. `onTaken` runs before the page moves on.
 * @type {(changes: Change[], how?: {downloads?: boolean, onTaken?: () => void}) => Promise<void>}
 */
export async function submit(changes, { downloads = false, onTaken } = {}) {
  if (isBusy) return;
  isBusy = true;
  const from = vary({});
  try {
    const written = await (isEditing ? write(changes) : rehearse(changes, downloads));
    onTaken?.();
    // A reader who has gone elsewhere meanwhile stays there.
    if (from !== vary({})) return;
    if (current().view === "review" && changes[0].kind !== "note") await openUnanswered();
    else if (written) go(vary({ id: written }), { replace: true });
  } finally {
    isBusy = false;
  }
}

/** Returns the id of what now stands, if it is one thing. @param {Change[]} changes */
async function write(changes) {
  try {
    const applied = await api.apply(await draftOf(changes));
    const each = applied.applied ?? [applied];
    const refusals = (applied.refused ?? []).filter((refusal) => typeof refusal !== "string");
    const warnings = each.flatMap(({ warnings = [] }) => warnings);
    announce(summary(changes[0].kind, each), warningList(warnings), refusals.map(failure));
    refresh();
    return applied.id ?? applied.claims?.[0]?.id;
  } catch (error) {
    if (!(error instanceof api.Refusal) || error.proposals.length === 0) throw error;
    const ids = error.proposals.map(({ id }) => id.slice(0, 8)).join(" ");
    announce(
      toRun(
        `${error.message}. A person with a key can run:`,
        `holo proposal approve ${ids}`,
        "warn",
      ),
    );
    refresh();
    return undefined;
  }
}

/** @type {(changes: Change[], downloads: boolean) => Promise<undefined>} */
async function rehearse(changes, downloads) {
  const { warnings } = await api.rehearse(await draftOf(changes)).catch((error) => {
    // Someone who may only read the store can still draft for someone who may write.
    if (error.code === "io") return { warnings: [`It could not be tried out: ${error.message}`] };
    throw error;
  });
  gather(changes);
  announce(downloads && (await download()), warningList(warnings));
}

/** @type {(kind: Change["kind"], each: Applied[]) => Child} */
function summary(kind, each) {
  const settled = each.flatMap(({ claims = [] }) => claims);
  const done = kind === "settlement" ? `Settled ${counted(settled.length, "claim")}.` : DONE[kind];
  if (kind === "settlement" && settled.length === 0) return false;
  const known = each[0]?.duplicate && "That was recorded already, so nothing was written.";
  return h("p", "notice good", known || done);
}
