// The detail pane: a claim with its evidence and lineage, or whatever else an id names.

/** @import { Citation, Entry, Lineage, Proposal, Question } from "./api.js" */

import * as api from "./api.js";
import { h } from "./dom.js";
import { draftCorrection } from "./draft.js";
import { handoffDetail } from "./handoffs.js";
import { lineageGraph } from "./lineage.js";
import { badge, bullets, byline, claimRow, kindOf, meta, prose, section } from "./parts.js";
import { shortId, wasAndNow, when } from "./parts.js";

/** @param {string} id */
export async function detail(id) {
  const subject = await api.show(id);
  switch (subject.type) {
    case "claim":
      return claimDetail(subject, id);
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

/** @type {(lineage: Lineage, named: string) => HTMLElement} */
function claimDetail(lineage, named) {
  const { dependencies, claim: latest } = lineage;
  const claim = latest.rivals.find((rival) => rival.id.startsWith(named)) ?? latest;
  const { id, status, scope, pinned, expires, offered } = claim;
  const correct = h("button", "", "Draft a correction");
  correct.onclick = () => draftCorrection(lineage);
  const grounds = [
    ...claim.citations.map(citationCard),
    ...(claim === latest ? dependencies.items : []).map((it) =>
      h("li", "card", meta("depends on"), claimRow(it)),
    ),
  ];
  // A reason that opens with a citation says what that citation's card already shows.
  const reasons = claim.reasons.filter(
    (it) => !claim.citations.some(({ cite }) => it.startsWith(cite)),
  );
  return h(
    "article",
    "",
    h(
      "header",
      "",
      meta(
        badge(status),
        shortId(id),
        scope,
        pinned && "pinned",
        claim.private && "private",
        expires && h("span", "", "expires ", when(expires)),
      ),
      status !== "erased" && status !== "retracted" && correct,
    ),
    h("h2", (claim.text?.length ?? 0) > 200 ? "long" : "", prose(claim.text)),
    reasons.length > 0 && bullets(reasons),
    offered && section("What applies in this checkout", prose(offered.text)),
    grounds.length > 0 && section("Evidence", h("ul", "cards", grounds)),
    dependencies.more && h("p", "notice", "It depends on more claims; holo show lists them all."),
    section("Lineage", lineageGraph(lineage)),
  );
}

/** @param {Citation} citation */
function citationCard(citation) {
  const { cite, status, was, why, moved_to } = citation;
  return h(
    "li",
    "card",
    meta(status && badge(status), h("code", "cite", cite), moved_to && `moved to ${moved_to}`),
    was !== undefined ? wasAndNow(citation) : why && h("p", "why", why),
  );
}

/** @param {Question} question */
const questionDetail = (question) =>
  h(
    "article",
    "",
    meta(h("b", "", "question"), badge(question.status), shortId(question.id), ...byline(question)),
    h("h2", "", prose(question.text)),
    question.answer && section("Answer", prose(question.answer)),
  );

/** @param {Proposal} proposal */
function proposalDetail(proposal) {
  const { id, status, change, text, reason, why, targets, citations } = proposal;
  return h(
    "article",
    "",
    meta(
      h("b", "", change ? `proposal: ${change}` : "proposal"),
      badge(status),
      shortId(id),
      proposal.private && "private",
      ...byline(proposal),
    ),
    h("h2", "", prose(text ?? reason)),
    text && reason && section("Reason", prose(reason)),
    why && h("p", "why", why),
    targets.length > 0 && section("What it changes", bullets(targets.map((it) => it.text ?? it.id))),
    citations.length > 0 && section("Evidence", bullets(citations)),
    status === "open" && h("p", "notice", `holo proposal approve ${id.slice(0, 8)} applies it.`),
  );
}

/** @param {Entry} entry */
const entryDetail = (entry) =>
  h(
    "article",
    "",
    meta(h("b", "", kindOf(entry)), shortId(entry.id), ...byline(entry)),
    h("h2", "", prose(entry.text ?? entry.reason)),
  );
