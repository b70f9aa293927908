// The reader's place among the rows of the list. It outlasts closing a row, and crosses pages.

import { detailPane, listPane } from "./panes.js";
import { current, go, vary } from "./route.js";

/** The row that was open last, and the listing that it was in. */
let last = { listing: "", index: -1, id: "" };
/** Steps wait for each other, so that keys pressed while a page loads are not lost. */
let steps = Promise.resolve();

/** Marks the open row and brings it into view. Tab then passes over the others. */
export function markOpenRow() {
  const [all, { id }] = [rows(), current()];
  const open =
    all.find((row) => row === document.activeElement && row.dataset.id === id) ??
    all.find((row) => row.dataset.id === id);
  if (open) last = { listing: listing(), index: all.indexOf(open), id: id ?? "" };
  for (const row of all) {
    row.ariaCurrent = row === open ? "true" : null;
    row.tabIndex = open && row !== open ? -1 : 0;
  }
  open?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === listPane.element) open?.focus();
}

/** Opens the next row or the previous one, or else the first. @param {1 | -1} by */
export const move = (by) =>
  step(async () => {
    // If the open row has left the list, the next one has moved up into its place.
    const hasLeft = by > 0 && !rows().some((row) => row.dataset.id === last.id);
    const next = rows()[place() < 0 ? 0 : place() + (hasLeft ? 0 : by)];
    if (next) return open(next);
    const onward = listPane.element.querySelector(by > 0 ? "a[rel=next]" : "a[rel=prev]");
    if (!(onward instanceof HTMLAnchorElement)) return;
    go(onward.hash);
    await listPane.ready;
    open(rows().at(by > 0 ? 0 : -1));
  });

export const openFirst = () => step(() => open(rows()[0]));

/** Opens the first row from the reader's place on that is still to be answered, if there is one. */
export const openUnanswered = () =>
  step(() => {
    const all = rows();
    const fromHere = [...all.slice(Math.max(0, place())), ...all];
    const next = fromHere.find((row) => !row.querySelector(".drafted"));
    if (next) open(next);
    else go(vary({ id: undefined }), { replace: true });
  });

/** Closes what is open, and goes back to its row. */
export const close = () =>
  step(() => {
    go(vary({ id: undefined }));
    rows()[place()]?.focus();
  });

/** Takes the keyboard to what is open, or else to the list. */
export function focusContent() {
  (current().id ? detailPane.element : (rows()[0] ?? listPane.element)).focus();
}

/** @param {() => void | Promise<void>} action */
const step = (action) => (steps = steps.then(() => listPane.ready).then(action));

const rows = () => [...listPane.element.querySelectorAll("a")].filter((link) => link.dataset.id);

const listing = () => vary({ id: undefined });

const place = () => (last.listing === listing() ? last.index : -1);

/** @param {HTMLAnchorElement | undefined} row */
function open(row) {
  if (!row) return;
  row.focus();
  // Replacing keeps a walk down the list from filling the browser's history.
  go(row.hash, { replace: Boolean(current().id) });
  markOpenRow();
}
