// Keeps the two panes in step with the address: a list on the left, one thing on the right.

import * as api from "./api.js";
import { chat } from "./chat.js";
import { claimList } from "./claims.js";
import { detail } from "./detail.js";
import { byId, failure, h } from "./dom.js";
import { draftNote } from "./draft.js";
import { handoffList } from "./handoffs.js";
import { onKey } from "./keys.js";
import { overview } from "./overview.js";
import { counted } from "./parts.js";
import { current, to, vary } from "./route.js";
import { timeline } from "./timeline.js";

const LISTS = { claims: claimList, timeline, handoffs: handoffList, chat };
/** Stands in the address where an id would, for the overview. */
const WHOLE_LEDGER = "ledger";
/** How long typing must pause, in milliseconds, before a search is sent. */
const TYPING_PAUSE = 150;

const search = /** @type {HTMLInputElement} */ (byId("search"));
const [showList, showDetail] = [pane(byId("list")), pane(byId("detail"))];
let survey = takeSurvey();
let refreshes = 0;
let typing = 0;

addEventListener("hashchange", render);
addEventListener("keydown", onKey);
byId("note").onclick = draftNote;
byId("refresh").onclick = () => {
  survey = takeSurvey();
  refreshes += 1;
  render();
};
search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const href = to({ view: "claims", q: search.value.trim() });
    // One search is one step back, however many keys it took.
    if (current().q) location.replace(href);
    else location.assign(href);
  }, TYPING_PAUSE);
};
render();

function render() {
  const { id, ...listing } = current();
  if (document.activeElement !== search) search.value = listing.q ?? "";
  document.body.classList.toggle("reading", Boolean(id));
  document.body.classList.toggle("chatting", listing.view === "chat");
  mark("[data-view]", ({ view }) => view === listing.view);

  showDetail(`${refreshes} ${to({ ...listing, id })}`, async () => {
    const back =
      id && h("a", { class: "back", href: vary({ id: undefined }) }, "← Back to the list");
    return h(
      "div",
      "",
      back,
      id && id !== WHOLE_LEDGER ? await detail(id).catch(failure) : overview(survey),
    );
  });
  const listed = showList(`${refreshes} ${to(listing)}`, () =>
    LISTS[listing.view](listing, survey),
  );
  const markOpenRow = () => mark("#list .row", (row) => row.id === current().id);
  markOpenRow();
  listed.then(markOpenRow);
}

/**
 * Fills `element`, unless it already shows `key`. A slow reply never replaces a later one.
 * @param {HTMLElement} element
 * @returns {(key: string, build: () => Promise<HTMLElement>) => Promise<void>}
 */
function pane(element) {
  let wanted = "";
  return async (key, build) => {
    if (key === wanted) return;
    wanted = key;
    element.ariaBusy = "true";
    const content = await build().catch(failure);
    if (key !== wanted) return;
    const heldFocus = element.contains(document.activeElement);
    element.replaceChildren(content);
    element.ariaBusy = null;
    element.scrollTop = 0;
    if (heldFocus) element.focus();
  };
}

/** @type {(selector: string, isCurrent: (data: DOMStringMap) => boolean) => void} */
function mark(selector, isCurrent) {
  for (const link of document.querySelectorAll(selector)) {
    if (link instanceof HTMLElement) link.ariaCurrent = isCurrent(link.dataset) ? "true" : null;
  }
}

function takeSurvey() {
  const taken = api.survey();
  seal("quiet", "Verifying…");
  taken.verified.then(
    ({ status, entries }) =>
      status === "ok"
        ? seal("good", `${counted(entries, "entry", "entries")} verified`)
        : seal("bad", "Damaged"),
    () => seal("doubt", "Not verified"),
  );
  // Whichever view uses it reports its failure.
  taken.health.catch(() => {});
  return taken;
}

/** @type {(tone: string, text: string) => void} */
function seal(tone, text) {
  byId("seal").className = `badge ${tone}`;
  byId("seal").textContent = text;
}
