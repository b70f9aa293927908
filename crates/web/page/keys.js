// Single-key shortcuts. Everything they do can also be reached with Tab.

import { byId } from "./dom.js";
import { current, vary } from "./route.js";

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  "/": () => byId("search").focus(),
  j: () => move(1),
  k: () => move(-1),
  n: () => byId("note").click(),
  r: () => byId("refresh").click(),
  Escape: () => location.assign(vary({ id: undefined })),
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target, altKey, ctrlKey, metaKey, isComposing } = event;
  if (altKey || ctrlKey || metaKey || isComposing || document.querySelector("dialog")) return;
  if (target instanceof Element && target.closest("form")) return;
  const leavesSearch = (key === "ArrowDown" || key === "Enter") && SHORTCUTS.j;
  const action = target === byId("search") ? leavesSearch : SHORTCUTS[key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Opens the row that is `by` away from the open one, or else the first. @param {number} by */
function move(by) {
  const rows = [...byId("list").querySelectorAll("a")].filter((link) => link.dataset.id);
  // The address changes at once, and the rows are marked only later.
  const { id } = current();
  const open = rows.findIndex((row) => row.dataset.id === id);
  const next = rows[open < 0 ? 0 : open + by];
  if (!next) return;
  next.focus();
  // Replacing keeps a walk down the list from filling the browser's history.
  location.replace(next.href);
}
