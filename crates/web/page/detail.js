// Whatever an id names, in the detail pane or as a row of the search's results.

/** @import { Entry, Episode, Subject } from "./replies.js" */

import * as api from "./api.js";
import { claimDetail } from "./claim.js";
import { h } from "./dom.js";
import { handoffDetail, handoffRow } from "./handoffs.js";
import { badge, bullets, byline, heading, kindOf, meta, section, shortId, toRun } from "./parts.js";
import { proposalDetail, proposalRow } from "./proposals.js";
import { questionDetail, questionRow } from "./questions.js";
import { groupByKey } from "./review.js";
import { claimRow } from "./standing.js";
import { entryRow } from "./timeline.js";

/** @param {string} id  Or the key of a group, which starts with a letter that no id has. */
export async function detail(id) {
  if (id.startsWith("g")) return groupByKey(id);
  const subject = await api.show(id);
  switch (subject.type) {
    case "claim":
      return claimDetail(subject);
    case "handoff":
      return handoffDetail(subject);
    case "question":
      return questionDetail(subject);
    case "proposal":
      return proposalDetail(subject);
    case "other":
      return entryDetail(subject.entry);
  }
}

/** @param {Subject} subject */
export function subjectRow(subject) {
  switch (subject.type) {
    case "claim":
      return claimRow(subject.claim);
    case "handoff":
      return handoffRow(subject);
    case "question":
      return questionRow(subject);
    case "proposal":
      return proposalRow(subject);
    case "other":
      return entryRow(subject.entry);
  }
}

/** @param {Entry & {episode?: Episode}} entry */
const entryDetail = (entry) =>
  h(
    "article",
    "",
    meta(
      h("b", "", kindOf(entry)),
      entry.episode && badge(entry.episode.status),
      shortId(entry.id),
      ...byline(entry),
    ),
    heading(entry.episode?.name ?? entry.text ?? entry.reason),
    entry.episode && disturbance(entry.episode),
  );

/** @param {Episode} episode */
const disturbance = ({ id, disturbed }) =>
  disturbed.length > 0 &&
  section(
    "Its condition for reopening is met",
    bullets(disturbed),
    toRun(
      "To reopen it, which takes a permit:",
      `holo episode reopen ${id.slice(0, 8)} --reason WHY`,
    ),
    toRun("To stop watching it:", `holo episode dismiss ${id.slice(0, 8)}`),
  );
