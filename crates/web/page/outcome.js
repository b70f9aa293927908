// The line at the foot of the page that says what came of the last action.

/** @import { Child } from "./dom.js" */

import { button, byId, h } from "./dom.js";
import { withLocalTimes } from "./parts.js";

/** @type {(...content: (Child | Child[])[]) => void} */
export function announce(...content) {
  const dismiss = button({ "aria-label": "Dismiss" }, "×", () => announce());
  const shown = content.flat().filter(Boolean);
  byId("outcome").replaceChildren(...(shown.length > 0 ? [h("div", "", shown), dismiss] : []));
}

/** A warning that is repeated for each claim of a group is given once. @param {string[]} warnings */
export function warningList(warnings) {
  /** @type {Map<string, string[]>} */
  const idsByText = new Map();
  for (const warning of warnings) {
    const [, id = "", text = warning] = warning.match(/^([0-9a-f]{8}): (.*)$/s) ?? [];
    idsByText.set(text, [...(idsByText.get(text) ?? []), id].filter(Boolean));
  }
  return [...idsByText].map(([text, ids]) =>
    h("p", "notice warn", ids.length > 0 && `${ids.join(", ")}: `, withLocalTimes(text)),
  );
}
