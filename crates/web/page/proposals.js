// Proposals, the open ones first, and deciding one.

/** @import { Entry, Proposal } from "./replies.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { redline } from "./diff.js";
import { button, h } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { rejectionForm } from "./forms.js";
import { KEYS, withKey } from "./options.js";
import { badge, bullets, byline, empty, excerpt, heading, kindOf, meta } from "./parts.js";
import { numberedPager, prose, row, section, shortId, toRun } from "./parts.js";
import { sentence } from "./standing.js";
import { actionButton } from "./writer.js";

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function proposalList({ page }) {
  const { items, more } = await api.proposals(page);
  const none = "There are no proposals here. A write that a guard covers becomes one.";
  return h(
    "div",
    "",
    items.map(proposalRow),
    items.length === 0 && empty(none),
    numberedPager(page, more),
  );
}

/** @param {Proposal} proposal */
export function proposalRow(proposal) {
  const { id, status, change } = proposal;
  return row(
    id,
    excerpt(subjectOf(proposal)),
    meta(badge(status), shortId(id), change, draftedBadge(id)),
  );
}

/** @param {Proposal} proposal */
export function proposalDetail(proposal) {
  const { id, status, change, text, reason, why, targets, also, citations } = proposal;
  const replaced = targets.length === 1 && targets[0].text;
  return h(
    "article",
    "",
    meta(
      h("b", "", change ? `proposal: ${change}` : "proposal"),
      badge(status),
      shortId(id),
      proposal.private && "private",
      ...byline(proposal),
      draftedBadge(id),
    ),
    heading(subjectOf(proposal)),
    why && sentence(why),
    status === "open" && decisions(proposal),
    text && replaced && section("The change", redline(replaced, text)),
    reason && section("Reason", prose(reason)),
    targets.length > 0 && section("What it changes", h("ul", "cards", targets.map(entryCard))),
    also && section("What it withdraws too", h("ul", "cards", also.map(entryCard))),
    citations.length > 0 && section("Evidence", bullets(citations)),
  );
}

/** @param {Proposal} proposal */
const subjectOf = ({ text, targets, reason }) => text ?? targets[0]?.text ?? reason;

/** The page holds no key, so it applies only what needs no permit. @param {Proposal} proposal */
function decisions({ id, needs_verification, guarded }) {
  const { adopt, retract } = KEYS;
  const apply = actionButton({ "aria-keyshortcuts": adopt }, withKey("Apply it", adopt), [
    { kind: "approval", proposal: id },
  ]);
  const reject = button({ "aria-keyshortcuts": retract }, withKey("Reject it", retract), () =>
    rejectionForm(id),
  );
  const when = needs_verification
    ? "It must be checked and signed for:"
    : "A guard covers it, so a person with a key signs for it:";
  const needsKey = needs_verification || guarded;
  return [
    h("div", "actions", !needsKey && apply, reject),
    needsKey && toRun(when, `holo proposal approve ${id.slice(0, 8)}`),
  ];
}

/** @param {Entry} entry */
const entryCard = (entry) =>
  h(
    "li",
    "card",
    row(entry.id, excerpt(entry.text ?? entry.reason), meta(kindOf(entry), shortId(entry.id))),
  );
