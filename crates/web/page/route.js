// Where the reader is. It all lives in the fragment, so Back, reload and new tabs work.

import { encode } from "./api.js";

/** The views, by their titles and in the order of their tabs. */
export const TITLES = {
  review: "Review",
  claims: "Claims",
  scopes: "Scopes",
  instructions: "Instructions",
  questions: "Questions",
  proposals: "Proposals",
  handoffs: "Handoffs",
  timeline: "Timeline",
  chat: "Chat",
};

/** The event that `go` sends. The browser's own `hashchange` would come only later. */
export const MOVED = "holo:moved";

/**
 * @typedef {keyof typeof TITLES} View
 *
 * @typedef {object} Route
 * @property {View} view
 * @property {number} page
 * @property {string} [status]
 * @property {string} [scope]
 * @property {string} [private]  Given, it lists only private notes.
 * @property {string} [q]
 * @property {string} [before]  The timeline's cursor.
 * @property {string} [conversation]
 * @property {string} [id]  What the detail pane shows.
 */

/** @returns {Route} */
export function current() {
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { view, page, status, scope, q, before, conversation, id } = given;
  return {
    view: Object.hasOwn(TITLES, view) ? /** @type {View} */ (view) : "claims",
    page: Math.max(0, Number.parseInt(page, 10) || 0),
    status,
    scope,
    private: given.private && "true",
    q,
    before,
    conversation,
    id,
  };
}

/** A link to `route`. @param {Partial<Route>} route */
export const to = (route) => `#${encode(route)}`;

/** A link to here, but for `changes`. @param {Partial<Route>} changes */
export const vary = (changes) => to({ ...current(), ...changes });

/**
 * Follows a link at once. With `replace`, Back skips the place that it leaves.
 * @type {(href: string, how?: {replace?: boolean}) => void}
 */
export function go(href, { replace = false } = {}) {
  if (replace || href === vary({})) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  dispatchEvent(new Event(MOVED));
}
