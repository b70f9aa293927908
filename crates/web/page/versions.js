// Looks up the versions that ids name. Those that one drawing asks for go in one request.

/** @import { Claim } from "./replies.js" */

import * as api from "./api.js";

/** So many full ids still make a short address. */
const BATCH = 60;

/** @type {{ids: string[], reply: Promise<(?Claim)[]>} | undefined} */
let gathering;

/**
 * The version as it itself stands: one that was replaced has its own text, and is superseded.
 * @param {string} id
 */
export async function version(id) {
  if (!gathering || gathering.ids.length === BATCH) gathering = gather();
  const { ids, reply } = gathering;
  if (!ids.includes(id)) ids.push(id);
  return (await reply)[ids.indexOf(id)];
}

/**
 * Shows `id` as text, until it turns out to name a version.
 * @type {(id: string, text: string, draw: (named: Claim) => Node) => Node}
 */
export function whenNamed(id, text, draw) {
  const node = document.createTextNode(text);
  // If the lookup fails, the id is still there to read.
  version(id).then(
    (named) => named && node.replaceWith(draw(named)),
    () => {},
  );
  return node;
}

function gather() {
  /** @type {string[]} */
  const ids = [];
  const reply = Promise.resolve().then(() => {
    gathering = undefined;
    return api.versions(ids);
  });
  return { ids, reply };
}
