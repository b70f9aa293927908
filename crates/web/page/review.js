// The review queue: all that needs a person, as `holo review` lists it.

/** @import { Change, Episode, Erasure, Group, Queue } from "./replies.js" */

import { h } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { groupDetail, sizeOfGroup, titleOf } from "./group.js";
import { KEYS } from "./options.js";
import { badge, clipped, counted, empty, excerpt, legend, meta, row, section } from "./parts.js";
import { shortId, toRun } from "./parts.js";
import { proposalRow } from "./proposals.js";
import { questionRow } from "./questions.js";
import { survey } from "./survey.js";
import { actionButton, isEditing } from "./writer.js";

export async function reviewList() {
  const queue = await survey.queue;
  const { groups, proposals, questions, erasures, episodes = [], unreviewed = [] } = queue;
  const parts = Object.entries({
    Claims: groups.map(groupRow),
    Proposals: proposals.map(proposalRow),
    Questions: questions.map(questionRow),
    "Erasures that wait": erasures.map(erasureRow),
    "Disturbed episodes": episodes.map(episodeRow),
    "Not approved yet": unreviewed.map(unreviewedRow),
  });
  return h(
    "div",
    "queue",
    sizeOf(queue) === 0 && empty("Nothing needs review."),
    acceptDrafts(groups),
    parts.map(([title, rows]) => rows.length > 0 && section(title, rows)),
  );
}

/** What the detail pane shows until something is opened. */
export async function reviewGuide() {
  const queue = await survey.queue;
  const claims = queue.groups.flatMap((group) => [...group.claims, ...group.dependents]);
  const size = `${counted(claims.length, "claim")}, in ${counted(queue.groups.length, "group")}`;
  const effect = isEditing
    ? "Each answer is written at once."
    : "Your answers gather in one draft for holo apply. With holo serve --edit they are written at once.";
  if (sizeOf(queue) === 0) return h("article", "", h("h2", "", "All settled"));
  return h(
    "article",
    "",
    h("h2", "", claims.length > 0 ? size : "No claim needs review"),
    h("p", "why", `Claims with one cause are grouped, and one answer settles a group. ${effect}`),
    section(
      "Keys",
      legend({
        j: "next",
        k: "previous",
        [KEYS.adopt]: "take the drafts or the advice",
        [KEYS.confirm]: "still true",
        [KEYS.correct]: "correct",
        [KEYS.retract]: "retract",
        "1–9": "keep a side",
      }),
    ),
  );
}

/** @param {string} key */
export async function groupByKey(key) {
  const group = (await survey.queue).groups.find((group) => group.key.startsWith(key));
  return group ? groupDetail(group) : empty("That group is settled, or has changed since.");
}

/** How many answers would empty it. @param {Queue} queue */
export const sizeOf = (queue) => Object.values(queue).flat().length;

/** @param {Group} group */
function groupRow(group) {
  const { key, title, claims } = group;
  return row(
    key,
    excerpt(titleOf(title)),
    h("p", { class: "why sample", dir: "auto" }, clipped(claims[0].text ?? "")),
    meta(badge(claims[0].status), sizeOfGroup(group), draftedBadge(key) || adviceIn(group)),
  );
}

/** @param {Group} group */
function adviceIn({ recommended, options }) {
  if (recommended) return recommended === "adopt" ? "certain drafts" : "has advice";
  return options.some(({ choice }) => choice === "adopt") && "drafts to read";
}

/** As `holo review --accept-drafts` does. @param {Group[]} groups */
function acceptDrafts(groups) {
  const certain = groups.filter(
    ({ key, recommended }) => recommended === "adopt" && !draftedBadge(key),
  );
  if (certain.length === 0) return undefined;
  /** @type {Change[]} */
  const changes = certain.map(({ key }) => ({ kind: "settlement", key, option: "adopt" }));
  const claims = counted(certain.flatMap((group) => group.claims).length, "claim");
  const offer = h("p", "", `For ${claims}, only a value or a name changed.`);
  return h(
    "div",
    "offer notice accent",
    offer,
    actionButton({}, "Take all certain drafts", changes),
  );
}

/** @param {Erasure} erasure */
const erasureRow = ({ claim, erased_by, reason }) =>
  row(
    claim,
    excerpt(reason),
    meta(badge("erased"), shortId(claim), erased_by && `by ${erased_by}`),
  );

/** @param {Episode} episode */
const episodeRow = ({ id, name, disturbed }) =>
  row(
    id,
    excerpt(name),
    disturbed.map((change) => h("p", "why", change)),
    meta(badge("disturbed"), shortId(id)),
  );

/** @param {{id: string, kind: string}} entry */
const unreviewedRow = ({ id, kind }) =>
  row(
    id,
    meta(h("b", "", kind), shortId(id)),
    toRun("A person with a key can run:", `holo proposal approve ${id.slice(0, 8)}`),
  );
