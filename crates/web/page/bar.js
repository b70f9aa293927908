// The top of the page: the tabs, the count of what needs review, and whether the ledger verifies.

/** @import { Route, View } from "./route.js" */

import { byId, h } from "./dom.js";
import { counted } from "./parts.js";
import { sizeOf } from "./review.js";
import { TITLES, to } from "./route.js";
import { keep, recall } from "./session.js";
import { survey } from "./survey.js";

/** Where the reader last was in each view. @type {Partial<Record<View, string>>} */
const lastPlaces = recall("views", {});
const waiting = h("span", "badge warn");
const tabs = /** @type {View[]} */ (Object.keys(TITLES)).map((view) => ({
  view,
  tab: h("a", "", TITLES[view], view === "review" && waiting),
}));

/** A tab leads back to the reader's place, and the open one to its start. @param {Route} route */
export function showTabs(route) {
  lastPlaces[route.view] = to(route);
  keep("views", lastPlaces);
  document.title = `${TITLES[route.view]} · holo`;
  if (!waiting.isConnected) byId("views").append(...tabs.map(({ tab }) => tab));
  for (const { view, tab } of tabs) {
    const isOpen = view === route.view;
    const start = to({ view, conversation: isOpen ? route.conversation : undefined });
    tab.href = isOpen ? start : (lastPlaces[view] ?? start);
    if (isOpen && !tab.ariaCurrent) byId("views").scrollLeft = tab.offsetLeft - innerWidth / 3;
    tab.ariaCurrent = isOpen ? "true" : null;
  }
}

export function showSurvey() {
  const shown = survey;
  /** @type {(tone: string, text: string) => void} */
  const seal = (tone, text) => {
    if (shown === survey)
      Object.assign(byId("seal"), { className: `badge ${tone}`, textContent: text });
  };
  /** @param {number} size */
  const count = (size) => {
    if (shown === survey) waiting.textContent = size > 0 ? size.toLocaleString() : "";
  };
  seal("quiet", "Verifying…");
  shown.verified.then(
    ({ status, entries }) =>
      status === "ok"
        ? seal("good", `${counted(entries, "entry", "entries")} verified`)
        : seal("bad", "Damaged"),
    () => seal("doubt", "Not verified"),
  );
  shown.queue.then(sizeOf, () => 0).then(count);
}
