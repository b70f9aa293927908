// Where the reader is. It all lives in the fragment, so Back, reload and new tabs work.

import { encode } from "./api.js";

/**
 * @typedef {object} Route
 * @property {"claims" | "timeline" | "handoffs" | "chat"} view
 * @property {number} page
 * @property {string} [status]
 * @property {string} [q]
 * @property {string} [before]  The timeline's cursor.
 * @property {string} [conversation]
 * @property {string} [id]  What the detail pane shows.
 */

/** @returns {Route} */
export function current() {
  const { view, page, status, q, before, conversation, id } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  return {
    view: view === "timeline" || view === "handoffs" || view === "chat" ? view : "claims",
    page: Math.max(0, Number.parseInt(page, 10) || 0),
    status,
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
