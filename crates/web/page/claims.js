// The list of claims: by status, or by search.

/** @import { Survey } from "./api.js" */
/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { h } from "./dom.js";
import { claimRow, empty, numberedPager, tone } from "./parts.js";
import { to } from "./route.js";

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

/** @type {(route: Route, survey: Survey) => Promise<HTMLElement>} */
export async function claimList({ q, status, page }, survey) {
  const found = await (q ? api.search(q, page) : api.claims(status, page));
  return h(
    "div",
    "",
    !q && filters(status, survey),
    found.partial && h("p", "notice", "No claim has all of those words. These come closest."),
    ...(found.warnings ?? []).map((warning) => h("p", "notice", warning)),
    found.items.map(claimRow),
    found.items.length === 0 && empty(whyEmpty(q, status, page)),
    numberedPager(page, found.more),
  );
}

/** @type {(chosen: string | undefined, survey: Survey) => HTMLElement} */
function filters(chosen, survey) {
  /** @type {(status?: string, count?: number) => HTMLElement} */
  const chip = (status, count) =>
    h(
      "a",
      {
        class: `chip ${tone(status ?? "")}`,
        href: to({ view: "claims", status }),
        "aria-current": status === chosen && "true",
      },
      status ?? "live",
      count !== undefined && h("b", "", count.toLocaleString()),
    );

  const bar = h("nav", { class: "filters", "aria-label": "Status" }, chip());
  // Counting examines every citation, so the list does not wait for it.
  survey.health.then(
    ({ claims, corrections }) => {
      /** @param {string} status */
      const occurs = (status) => (status === "superseded" ? corrections : claims[status]) > 0;
      const offered = STATUSES.filter((status) => status === chosen || occurs(status));
      bar.append(...offered.map((status) => chip(status, claims[status])));
    },
    () => bar.append(...STATUSES.map((status) => chip(status))),
  );
  return bar;
}

/** @type {(q: string | undefined, status: string | undefined, page: number) => string} */
function whyEmpty(q, status, page) {
  if (page > 0) return "There are no more.";
  if (q) return "No claim has any of those words.";
  return status ? `No claim is ${status}.` : "Nothing is remembered yet. Try holo remember.";
}
