// The list of claims: by status and scope, or by search.

/** @import { Found } from "./replies.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { subjectRow } from "./detail.js";
import { h } from "./dom.js";
import { empty, numberedPager, tone } from "./parts.js";
import { to } from "./route.js";
import { claimRow } from "./standing.js";
import { survey } from "./survey.js";

/** What needs attention comes first. */
const STATUSES = [
  "unapproved",
  "stale",
  "conflicted",
  "unknown",
  "pending",
  "holds",
  "anchored",
  "unchecked",
  "retracted",
  "erased",
  "superseded",
];

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function claimList(route) {
  const { q, status, scope, page } = route;
  /** @type {Found} */
  const found = await (q
    ? api.search(q, page)
    : api.claims({ status, scope, page, private: route.private }));
  return h(
    "div",
    "",
    !q && filters(route),
    found.partial && h("p", "notice", "No claim has all of those words. These come closest."),
    ...(found.warnings ?? []).map((warning) => h("p", "notice", warning)),
    found.named && subjectRow(found.named),
    found.items.map(claimRow),
    found.items.length === 0 && !found.named && empty(whyEmpty(route)),
    numberedPager(page, found.more),
  );
}

/** @param {Route} route */
function filters({ view, status, scope, private: isPrivate }) {
  /** @type {(label: string, isOn: boolean, change: Partial<Route>, count?: number) => HTMLElement} */
  const chip = (label, isOn, change, count) =>
    h(
      "a",
      {
        class: `chip ${tone(change.status ?? "")}`,
        href: to({ view, status, scope, private: isPrivate, ...change }),
        "aria-current": isOn && "true",
      },
      label,
      // The counts are those of the whole ledger.
      count !== undefined && !scope && !isPrivate && h("b", "", count.toLocaleString()),
    );
  /** @type {(own: string, count?: number) => HTMLElement} */
  const statusChip = (own, count) => chip(own, own === status, { status: own }, count);

  const live = chip("live", !status, { status: undefined });
  // Counting examines every citation, so the list does not wait for it.
  survey.health.then(
    ({ claims, corrections }) => {
      /** @param {string} own */
      const occurs = (own) => (own === "superseded" ? corrections : claims[own]) > 0;
      const offered = STATUSES.filter((own) => own === status || occurs(own));
      live.after(...offered.map((own) => statusChip(own, claims[own])));
    },
    () => live.after(...STATUSES.map((own) => statusChip(own))),
  );
  return h(
    "nav",
    { class: "filters", "aria-label": "Filters" },
    scope && chip(`in ${scope} ×`, true, { scope: undefined }),
    live,
    chip("private notes", Boolean(isPrivate), { private: isPrivate ? undefined : "true" }),
  );
}

/** @param {Route} route */
function whyEmpty({ q, status, scope, page, private: isPrivate }) {
  if (page > 0) return "There are no more.";
  if (q) return "No claim has any of those words, that id or that path.";
  const subject = (isPrivate ? "No private note" : "No claim") + (scope ? ` in ${scope}` : "");
  if (status || scope) return `${subject} is ${status ?? "live"}.`;
  if (isPrivate) return "There are no private notes. holo remember --private writes one.";
  return "Nothing is remembered yet. Try holo remember.";
}
