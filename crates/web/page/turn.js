// One question and its answer. The model's words are text; links and statuses come from the ledger.

/** @import { Progress, Source, Step, Suggestion, Turn } from "./replies.js" */

import { h } from "./dom.js";
import { badge, counted, idLink, meta, prose, shortId } from "./parts.js";
import { vary } from "./route.js";
import { claimRow } from "./standing.js";
import { whenNamed } from "./versions.js";
import { actionButton, isEditing } from "./writer.js";

/** What may be an id, with any brackets around it. */
const MENTION = /(\[[0-9a-f]{8,64}\]|\b[0-9a-f]{8,64}\b)/i;

/** @param {Turn} turn */
export function answered(turn) {
  const cited = turn.sources.filter((source) => source.cited);
  const given = turn.sources.filter((source) => !source.cited);
  const others = `${counted(given.length, cited.length > 0 ? "other claim" : "claim")} given to the model`;
  return h(
    "article",
    "turn",
    h("p", "question", prose(turn.question)),
    h("ul", "steps", turn.steps.map(step), refusals(turn.refused_calls)),
    h("p", { class: "answer text", dir: "auto" }, linked(turn.answer)),
    warnings(turn).map((warning) => h("p", "notice warn", warning)),
    cited.length > 0 && h("ul", "cards cited", cited.map(source)),
    given.length > 0 &&
      h(
        "details",
        // With nothing cited, these are all there is to check the answer by.
        { open: cited.length === 0 && turn.drafts.length === 0 },
        h("summary", "", others),
        h("ul", "cards", given.map(source)),
      ),
    turn.drafts.map(({ draft }) => drafted(draft.change)),
  );
}

/** A turn under way, and the function that adds to it. @param {string} question */
export function underWay(question) {
  const [steps, answer] = [h("ul", "steps"), h("p", { class: "answer text", dir: "auto" })];
  const asked = h("p", "question", prose(question));
  const element = h("article", { class: "turn", "aria-busy": "true" }, asked, steps, answer);
  /** @param {Progress} progress */
  const advance = (progress) => {
    if (progress.waiting) steps.append(h("li", "", "waiting for another turn to end"));
    if (progress.step) steps.append(step(progress.step));
    if (progress.text) answer.append(h("span", "", progress.text));
  };
  return { element, advance };
}

/** @param {Step} step */
const step = ({ tool, about, error }) =>
  h("li", "", `${tool} `, about && h("q", "", about), error && h("bdi", "", `: ${error}`));

/** @param {number} count */
const refusals = (count) => count > 0 && h("li", "", `${counted(count, "call")} refused`);

/** Each id gets the status of the very version that it names. @param {string} answer */
const linked = (answer) =>
  answer.split(MENTION).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const id = piece.replace(/[[\]]/g, "").toLowerCase();
    return whenNamed(id, piece, (named) =>
      h("a", { class: "mention", href: vary({ id: named.id }) }, shortId(id), badge(named.status)),
    );
  });

/** @param {Source} claim */
const source = (claim) =>
  h(
    "li",
    "card",
    claimRow(claim),
    claim.changed && h("p", "notice warn", "This has changed since the model saw it."),
  );

/** @param {Turn} turn */
function warnings({ sources, drafts, unknown_ids, ledger_changed }) {
  const found = unknown_ids.map((id) => `It cites ${id}, which is no claim.`);
  if (sources.length + drafts.length === 0) found.push("No claim stands behind this answer.");
  if (ledger_changed)
    found.push("The ledger changed during this turn, so the answer may be behind.");
  return found;
}

/** @param {Suggestion} change */
function drafted(change) {
  const correction = change.kind === "correction" && change;
  return h(
    "div",
    "card draft",
    correction
      ? meta(h("b", "", "draft correction of"), idLink(correction.target.version))
      : meta(h("b", "", "draft note")),
    prose(change.text),
    correction && h("p", "why", correction.reason),
    change.cite.length > 0 && meta("cites", ...change.cite),
    actionButton({}, isEditing ? "Apply draft" : "Download draft", [change], { downloads: true }),
  );
}
