// The small pieces that every view is made of.

/** @import { Child } from "./dom.js" */
/** @import { Citation, Claim, Entry, Provenance } from "./api.js" */

import { h } from "./dom.js";
import { vary } from "./route.js";

/** A list shows this much of a text; the detail pane has all of it. */
const EXCERPT_LENGTH = 280;

/** @type {Record<string, string>} */
const TONES = {
  holds: "good",
  anchored: "good",
  current: "good",
  answered: "good",
  stale: "warn",
  unapproved: "bad",
  conflicted: "bad",
  invalid: "bad",
  unknown: "doubt",
  pending: "doubt",
  open: "doubt",
};

/** @type {Record<string, string>} */
const KINDS = { confirmation: "revalidation", verdict: "recheck" };

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} status */
export const tone = (status) => TONES[status] ?? "quiet";

/** @param {string} status */
export const badge = (status) => h("span", `badge ${tone(status)}`, status);

/** @param {Entry} entry */
export const kindOf = ({ kind, act }) => (act ? `${kind}: ${act}` : (KINDS[kind] ?? kind));

/** @param {string} id */
export const shortId = (id) => h("code", { class: "id", title: id }, id.slice(0, 8));

/** @param {string} id */
export const idLink = (id) => h("a", { href: vary({ id }) }, shortId(id));

/** @param {string} time */
export const when = (time) => h("time", { datetime: time }, DATE.format(new Date(time)));

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString()} ${count === 1 ? one : many}`;

/** @param {string} message */
export const empty = (message) => h("p", "empty", message);

/** A line of small print. @param {Child[]} items */
export const meta = (...items) =>
  h(
    "p",
    "meta",
    items.map((item) => (typeof item === "string" ? item && h("bdi", "", item) : item)),
  );

/** @param {Provenance} by */
export function byline({ time, author, client, branch }) {
  const who = [author, client && `via ${client}`, branch && `on ${branch}`];
  return [when(time), who.filter(Boolean).join(" ")];
}

/** Stored text, in full. @param {?string} text */
export const prose = (text) =>
  text ? h("span", { class: "text", dir: "auto" }, text) : h("span", "text absent", "No text");

/** @param {?string} text */
export const excerpt = (text) =>
  prose(text && text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text);

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const section = (title, ...content) => h("section", "", h("h3", "", title), ...content);

/** @param {string[]} lines */
export const bullets = (lines) =>
  h(
    "ul",
    "bullets",
    lines.map((it) => h("li", "", prose(it))),
  );

/** A row that opens `id` in the detail pane. @type {(id: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const row = (id, ...content) =>
  h("a", { class: "row", href: vary({ id }), "data-id": id }, ...content);

/** @param {Claim} claim */
export function claimRow(claim) {
  const changed = claim.citations.find((citation) => citation.was !== undefined);
  return row(
    claim.id,
    excerpt(claim.text),
    changed ? wasAndNow(changed) : claim.reasons.length > 0 && h("p", "why", claim.reasons[0]),
    meta(
      badge(claim.status),
      shortId(claim.id),
      changed?.cite,
      claim.scope,
      claim.pinned && "pinned",
      claim.private && "private",
    ),
  );
}

/** @param {Citation} citation */
export const wasAndNow = ({ was, now, why }) =>
  h(
    "dl",
    "change",
    h("div", "was", h("dt", "", "was"), h("dd", "", was)),
    h("div", "now", h("dt", "", "now"), h("dd", "", now ?? why)),
  );

/** @type {(links: Record<string, string | false | undefined>) => Child} */
export function pager(links) {
  const offered = Object.entries(links).filter(([, href]) => href);
  const buttons = offered.map(([label, href]) => h("a", { class: "button", href }, label));
  return buttons.length > 0 && h("nav", { class: "pager", "aria-label": "Pages" }, buttons);
}

/** @type {(page: number, more: boolean) => Child} */
export const numberedPager = (page, more) =>
  pager({
    Previous: page > 0 && vary({ page: page - 1, id: undefined }),
    Next: more && vary({ page: page + 1, id: undefined }),
  });
