// How a claim stands and why, in plain words: as a row of a list, and as parts of its detail.

/** @import { Child } from "./dom.js" */
/** @import { Citation, Claim } from "./replies.js" */

import { diff } from "./diff.js";
import { h } from "./dom.js";
import { badge, clipped, counted, excerpt, meta, row, shortId, withLocalTimes } from "./parts.js";
import { vary } from "./route.js";
import { whenNamed } from "./versions.js";

/** The ledger's sentences name entries by eight digits. */
const ID = /\b([0-9a-f]{8})\b/;
/** How much of another claim's text stands for its id. */
const QUOTED_LENGTH = 120;
/** So few characters before a difference keep it on the first line of a narrow row. */
const ROW_CONTEXT = 16;
const ROW_CHANGES = 4;

/** @param {Claim} claim */
export function claimRow(claim) {
  const isPending = claim.status === "pending";
  // A pending claim's evidence differs only because its branch is not here yet.
  const changed = isPending ? [] : claim.citations.filter(({ was, why }) => was ?? why);
  const unshown = changed.length - ROW_CHANGES;
  return row(
    claim.id,
    excerpt(claim.text),
    changed.slice(0, ROW_CHANGES).flatMap(changeInRow),
    unshown > 0 && h("p", "why", `and ${counted(unshown, "more change")}`),
    otherReasons(claim).map((reason) => sentence(reason, quoted)),
    meta(badge(claim.status), shortId(claim.id), ...marks(claim)),
  );
}

/** @param {Claim} claim */
export const marks = (claim) => [
  claim.status === "pending" && claim.branch && `on ${claim.branch}`,
  claim.scope,
  claim.pinned && "pinned",
  claim.private && "private",
];

/** The reasons for its status, less those that its citations show. @param {Claim} claim */
export function otherReasons({ reasons, citations }) {
  const openings = citations.flatMap(({ cite, was }) =>
    was ? [`${cite} `, `${was}: `] : [`${cite} `],
  );
  return reasons.filter((reason) => !openings.some((opening) => reason.startsWith(opening)));
}

/**
 * One of the ledger's sentences, with local times, and each claim's text in place of its id.
 * @type {(text: string, name?: (claim: Claim) => Node) => HTMLElement}
 */
export function sentence(text, name = linked) {
  /** @type {(piece: string, at: number) => Child[]} */
  const draw = (piece, at) =>
    at % 2 === 0 ? withLocalTimes(piece) : [whenNamed(piece, piece, name)];
  return h("p", "why", text.split(ID).flatMap(draw));
}

/** @type {(citation: Citation, claim: Claim) => HTMLElement} */
export function citationCard(citation, { status, branch }) {
  const { was, now, why, moved_to } = citation;
  const isAwaited = status === "pending" && was !== undefined;
  /** @type {[string, string] | undefined} */
  const labels = isAwaited ? [branch ? `on ${branch}` : "there", "here"] : undefined;
  const found = isAwaited ? "pending" : citation.status;
  const place = was === undefined ? citation.cite : placeOf(citation);
  return h(
    "li",
    "card",
    meta(found && badge(found), h("code", "cite", place), moved_to && `moved to ${moved_to}`),
    was !== undefined && now !== undefined && diff(was, now, { labels }),
    why && h("p", "why", why),
    why && was && !citation.cite.startsWith(was) && lost(was, labels?.[0]),
  );
}

/** What was there before it was removed. @type {(was: string, label?: string) => HTMLElement} */
export const lost = (was, label = "was") =>
  h("dl", "change", h("div", "was", h("dt", "", label), h("dd", "", was)));

/** @type {(citation: Citation) => Child[]} */
function changeInRow(citation) {
  const { was, now, why } = citation;
  const place = h("code", "", placeOf(citation));
  if (was === undefined || now === undefined) return [h("p", "why", place, `: ${why}`)];
  return [h("p", "why", place, " changed"), diff(was, now, { context: ROW_CONTEXT })];
}

/** Such a citation is spelled as an assertion, which no longer holds. @param {Citation} citation */
const placeOf = ({ cite, kind, path }) =>
  ((kind === "exists" || kind === "absent") && path) || cite.replace(/ exists$/, "");

/** @param {Claim} claim */
const quoted = ({ id, text }) =>
  text ? h("q", { dir: "auto" }, clipped(text, QUOTED_LENGTH)) : shortId(id);

/** @param {Claim} claim */
const linked = (claim) => h("a", { class: "link", href: vary({ id: claim.id }) }, quoted(claim));
