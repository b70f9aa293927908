// The search box, which keeps the address in step with what is typed.

import { openFirst } from "./cursor.js";
import { byId } from "./dom.js";
import { current, go, to } from "./route.js";

/** How long typing must pause, in milliseconds, before a search is sent. */
const TYPING_PAUSE = 150;

const box = /** @type {HTMLInputElement} */ (byId("search"));
let pause = 0;

export function startSearch() {
  box.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(search, TYPING_PAUSE);
  };
  box.onkeydown = (event) => {
    if (event.key === "Escape" && !box.value) box.blur();
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    search();
    openFirst();
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}

function search() {
  clearTimeout(pause);
  const [q, { q: earlier = "" }] = [box.value.trim(), current()];
  // One search is one step back, however many keys it took.
  if (q !== earlier) go(to({ view: "claims", q }), { replace: Boolean(earlier) });
}

/** The reader went elsewhere, so what was being typed no longer applies. */
function followAddress() {
  clearTimeout(pause);
  box.value = current().q ?? "";
}
