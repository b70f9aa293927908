// The small pieces that every view is made of.

/** @import { Child } from "./dom.js" */
/** @import { Entry, Provenance } from "./replies.js" */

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
  applied: "good",
  stale: "warn",
  disturbed: "warn",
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
const GRAPHEMES = new Intl.Segmenter();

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

/** The ledger's sentences give times in UTC. @param {string} text */
export const withLocalTimes = (text) =>
  text
    .split(/\b(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)/)
    .map((piece, at) => (at % 2 === 0 || Number.isNaN(Date.parse(piece)) ? piece : when(piece)));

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

/** A text's characters as a person counts them, so that a cut never splits one. @param {string} text */
export const characters = (text) => Array.from(GRAPHEMES.segment(text), ({ segment }) => segment);

/** @type {(text: string, length?: number) => string} */
export function clipped(text, length = EXCERPT_LENGTH) {
  const cut = GRAPHEMES.segment(text).containing(length)?.index;
  return cut === undefined ? text : `${text.slice(0, cut)}…`;
}

/** @param {?string} text */
export const excerpt = (text) => prose(text && clipped(text));

/** Stored text as the heading of the detail pane. @param {?string} text */
export const heading = (text) => h("h2", (text?.length ?? 0) > 200 ? "long" : "", prose(text));

/** Something to do in a terminal. @type {(what: string, command: string, tone?: string) => HTMLElement} */
export const toRun = (what, command, tone = "quiet") =>
  h("p", `notice ${tone}`, what, h("code", "command", command));

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const section = (title, ...content) => h("section", "", h("h3", "", title), ...content);

/** @param {(string | HTMLElement)[]} lines */
export const bullets = (lines) =>
  h(
    "ul",
    "bullets",
    lines.map((line) => h("li", "", typeof line === "string" ? prose(line) : line)),
  );

/** A row that opens `id` in the detail pane. @type {(id: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const row = (id, ...content) =>
  h("a", { class: "row", href: vary({ id }), "data-id": id }, ...content);

/** @type {(...links: [label: string, href: string | false | undefined, rel?: string][]) => Child} */
export function pager(...links) {
  const offered = links.filter(([, href]) => href);
  const buttons = offered.map(([label, href, rel]) =>
    h("a", { class: "button", href, rel }, label),
  );
  return buttons.length > 0 && h("nav", { class: "pager", "aria-label": "Pages" }, buttons);
}

/** @type {(page: number, more: boolean) => Child} */
export const numberedPager = (page, more) =>
  pager(
    ["Previous", page > 0 && vary({ page: page - 1, id: undefined }), "prev"],
    ["Next", more && vary({ page: page + 1, id: undefined }), "next"],
  );

/** @param {Record<string, string>} keys  What each does. */
export const legend = (keys) =>
  meta(...Object.entries(keys).map(([key, does]) => h("span", "", h("kbd", "", key), does)));
