// One question and its answer. The model's words are text; links and statuses come from the ledger.

/** @import { Draft, Progress, Source, Step, Turn } from "./api.js" */

import { h } from "./dom.js";
import { save } from "./draft.js";
import { badge, claimRow, counted, idLink, meta, prose, shortId } from "./parts.js";
import { vary } from "./route.js";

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
    h("p", { class: "answer text", dir: "auto" }, linked(turn.answer, cited)),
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
    turn.drafts.map((it) => drafted(it.draft)),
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

/** @type {(answer: string, cited: Source[]) => (string | HTMLElement)[]} */
const linked = (answer, cited) =>
  answer.split(MENTION).map((piece, at) => {
    const id = piece.replace(/[[\]]/g, "").toLowerCase();
    const claim = at % 2 === 1 && cited.find((it) => [it.id, it.claim].some((it) => it.startsWith(id)));
    if (!claim) return piece;
    const link = { class: "mention", href: vary({ id: claim.id }) };
    return h("a", link, shortId(id), badge(claim.status));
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
  if (ledger_changed) found.push("The ledger changed during this turn, so the answer may be behind.");
  return found;
}

/** @param {Draft} draft */
function drafted(draft) {
  const { text, reason, target, cite } = draft.change;
  const [download, outcome] = [h("button", "", "Download draft"), h("div", { role: "status" })];
  download.onclick = () => outcome.replaceChildren(save(draft));
  return h(
    "div",
    "card draft",
    meta(h("b", "", target ? "draft correction of" : "draft note"), target && idLink(target.version)),
    prose(text),
    reason && h("p", "why", reason),
    cite.length > 0 && meta("cites", ...cite),
    download,
    outcome,
  );
}
