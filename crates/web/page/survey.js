// The answers that cost a pass over the whole ledger. They are asked for once per refresh.

import * as api from "./api.js";

/** The event that says that whatever is shown may be out of date. */
export const OUTDATED = "holo:outdated";

export let survey = take();

export function refresh() {
  survey = take();
  redraw();
}

/** Has the page drawn again, from the same survey. */
export function redraw() {
  dispatchEvent(new Event(OUTDATED));
}

function take() {
  const taken = { queue: api.review(), health: api.health(), verified: api.verify() };
  // Whichever view uses one reports its failure.
  Promise.allSettled(Object.values(taken));
  return taken;
}
