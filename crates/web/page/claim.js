// One version of a claim: its evidence, its lineage, and what can be done about it.

/** @import { Claim, Lineage } from "./replies.js" */

import * as api from "./api.js";
import { button, h, later } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { correctionForm, retractionForm } from "./forms.js";
import { adviceOn } from "./group.js";
import { lineageGraph } from "./lineage.js";
import { KEYS, withKey } from "./options.js";
import { badge, heading, meta, section, shortId, toRun, when } from "./parts.js";
import { citationCard, claimRow, marks, otherReasons, sentence } from "./standing.js";
import { version } from "./versions.js";
import { actionButton } from "./writer.js";

/** The statuses that put a claim in the review queue, whose options it then has. */
const QUEUED = ["stale", "conflicted", "unknown", "unapproved"];
const ENDED = ["retracted", "erased", "superseded"];

/** @param {Lineage} lineage */
export async function claimDetail(lineage) {
  const latest = lineage.claim;
  const today = [latest, ...latest.rivals];
  const claim = lineage.version ?? latest;
  const { id, status, expires, offered } = claim;
  const isLatest = today.some((side) => side.id === id);
  const dependencies = await Promise.all((claim.depends ?? []).map(version));
  const grounds = [
    ...claim.citations.map((citation) => citationCard(citation, claim)),
    ...dependencies.map((on) => on && h("li", "card", meta("depends on"), claimRow(on))),
  ];
  const expiry =
    expires && Date.parse(expires) > Date.now() && h("span", "", "expires ", when(expires));
  return h(
    "article",
    "",
    meta(badge(status), shortId(id), ...marks(claim), expiry, draftedBadge(id)),
    heading(claim.text),
    otherReasons(claim).map((reason) => sentence(reason)),
    latest.erasure_waits && erasureNotice(),
    isLatest && !ENDED.includes(status) && actions(claim, lineage),
    !isLatest && section("Today", h("ul", "cards today", today.map(card))),
    offered && section("What applies in this checkout", h("ul", "cards", card(offered))),
    grounds.length > 0 && section("Evidence", h("ul", "cards", grounds)),
    section("Lineage", lineageGraph(lineage)),
  );
}

/** @param {Claim} claim */
const card = (claim) => h("li", "card", claimRow(claim));

const erasureNotice = () =>
  toRun(
    "An erasure from another copy hides its text. This prints it; --restore-erased remembers it " +
      "again, and --accept-erasures destroys it:",
    "holo sync --show-erased",
    "warn",
  );

/** @type {(claim: Claim, lineage: Lineage) => HTMLElement} */
function actions(claim, lineage) {
  if (!QUEUED.includes(claim.status)) return ownActions(claim, lineage);
  return later(
    api.group(claim.id).then((group) => (group ? adviceOn(group) : ownActions(claim, lineage))),
  );
}

/** @type {(claim: Claim, lineage: Lineage) => HTMLElement} */
function ownActions(claim, lineage) {
  const target = { ...lineage.target, version: claim.id };
  const { confirm, correct, retract } = KEYS;
  return h(
    "div",
    "actions",
    // Where evidence vouches for the claim, a confirmation would add nothing.
    ["unchecked", "anchored"].includes(claim.status) &&
      actionButton({ "aria-keyshortcuts": confirm }, withKey("Still true", confirm), [
        { kind: "confirmation", target },
      ]),
    button({ "aria-keyshortcuts": correct }, withKey("Correct", correct), () =>
      correctionForm(claim, target),
    ),
    button({ "aria-keyshortcuts": retract }, withKey("Retract", retract), () =>
      retractionForm(target),
    ),
  );
}
