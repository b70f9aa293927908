// Keeps the page in step with the address.

/** @import { Route, View } from "./route.js" */

import { showSurvey, showTabs } from "./bar.js";
import { chat } from "./chat.js";
import { claimList } from "./claims.js";
import { focusContent, markOpenRow } from "./cursor.js";
import { detail } from "./detail.js";
import { byId, failure, h } from "./dom.js";
import { showDraft } from "./draft.js";
import { findingList } from "./findings.js";
import { noteForm } from "./forms.js";
import { handoffList } from "./handoffs.js";
import { onKey } from "./keys.js";
import { overview } from "./overview.js";
import { detailPane, listPane } from "./panes.js";
import { proposalList } from "./proposals.js";
import { questionList } from "./questions.js";
import { reviewGuide, reviewList } from "./review.js";
import { current, MOVED, to, vary } from "./route.js";
import { scopeTree } from "./scopes.js";
import { startSearch } from "./search.js";
import { OUTDATED, refresh } from "./survey.js";
import { timeline } from "./timeline.js";

/** @type {Record<View, (route: Route) => Promise<HTMLElement>>} */
const LISTS = {
  review: reviewList,
  claims: claimList,
  scopes: scopeTree,
  instructions: findingList,
  questions: questionList,
  proposals: proposalList,
  handoffs: handoffList,
  timeline,
  chat,
};
/** Stands in the address where an id would, for the overview. */
const WHOLE_LEDGER = "ledger";

addEventListener("hashchange", () => {
  // Whoever comes to settle things should see the queue as it is now.
  const entersReview = current().view === "review" && document.body.dataset.view !== "review";
  if (entersReview) refresh();
  else render();
});
addEventListener(MOVED, render);
addEventListener(OUTDATED, redraw);
addEventListener("keydown", onKey);
byId("skip").onclick = focusContent;
byId("note").onclick = noteForm;
byId("refresh").onclick = refresh;
startSearch();
redraw();

function redraw() {
  listPane.outdate();
  detailPane.outdate();
  showSurvey();
  showDraft();
  render();
}

function render() {
  const route = current();
  const { id, ...listing } = route;
  listPane.notePlace();
  detailPane.notePlace();
  document.body.dataset.view = route.view;
  document.body.classList.toggle("reading", Boolean(id));
  showTabs(route);
  detailPane.show(to(route), () => opened(route));
  listPane.show(to(listing), () => LISTS[route.view](listing));
  listPane.ready.then(markOpenRow);
}

/** @param {Route} route */
async function opened({ view, id }) {
  if (!id) return view === "review" ? reviewGuide() : overview();
  const back = h("a", { class: "back", href: vary({ id: undefined }) }, "← Back to the list");
  return h("div", "", back, id === WHOLE_LEDGER ? overview() : await detail(id).catch(failure));
}
