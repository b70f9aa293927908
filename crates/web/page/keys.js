// Single-key shortcuts. Everything they do can also be reached with Tab and Enter.

import { close, focusContent, move } from "./cursor.js";
import { byId } from "./dom.js";
import { detailPane } from "./panes.js";
import { go } from "./route.js";

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  "/": () => /** @type {HTMLInputElement} */ (byId("search")).select(),
  j: () => move(1),
  k: () => move(-1),
  Escape: close,
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { target, altKey, ctrlKey, metaKey, isComposing } = event;
  if (altKey || ctrlKey || metaKey || isComposing || document.querySelector("dialog")) return;
  if (target instanceof Element && target.closest("form, input")) return;
  const action = onRow(event) ?? SHORTCUTS[event.key] ?? onButton(event);
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {KeyboardEvent} event */
function onRow({ key, target }) {
  if (!(target instanceof HTMLAnchorElement && target.matches("#list [data-id]"))) return;
  if (key === "ArrowDown") return SHORTCUTS.j;
  if (key === "ArrowUp") return SHORTCUTS.k;
  if (key !== "Enter") return;
  return () => {
    go(target.hash);
    focusContent();
  };
}

/**
 * A key that is held down, or pressed while the pane loads, would answer what nobody has read.
 * @param {KeyboardEvent} event
 */
function onButton({ key, repeat }) {
  const buttons = [...document.querySelectorAll("button")];
  const button = buttons.find((button) => button.ariaKeyShortcuts?.split(" ").includes(key));
  if (!button || repeat) return;
  if (detailPane.element.contains(button) && detailPane.element.ariaBusy) return;
  return () => button.click();
}
