// The line at the foot of the page that says what came of the last action.

/** @import { Child } from "./dom.js" */

import { button, byId, h } from "./dom.js";
import { when } from "./parts.js";

const TIME = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)/;

/** @type {(...content: (Child | Child[])[]) => void} */
export function announce(...content) {
  const dismiss = button({ "aria-label": "Dismiss" }, "×", () => announce());
  const shown = content.flat().filter(Boolean);
  byId("outcome").replaceChildren(...(shown.length > 0 ? [h("div", "", shown), dismiss] : []));
}

/** @param {string} piece */
const localised = (piece) => (TIME.test(piece) ? when(piece) : piece);

/** A warning that is repeated for each claim of a group is given once. @param {string[]} warnings */
export function warningList(warnings) {
  /** @type {Map<string, string[]>} */
  const idsByText = new Map();
  for (const warning of warnings) {
    const [, id = "", text = warning] = warning.match(/^([0-9a-f]{8}): (.*)$/s) ?? [];
    idsByText.set(text, [...(idsByText.get(text) ?? []), id].filter(Boolean));
  }
  return [...idsByText].map(([text, ids]) =>
    h("p", "notice warn", ids.length > 0 && `${ids.join(", ")}: `, text.split(TIME).map(localised)),
  );
}
