// The two panes: a list on the left, one thing on the right. Each returns to where it was scrolled.

import { byId, failure } from "./dom.js";
import { keep, recall } from "./session.js";

/** How many scroll positions a pane keeps. */
const PLACES = 50;

class Pane {
  /** Settles once what was last asked for is shown. */
  ready = Promise.resolve();
  /** @type {string | undefined} */
  #wanted;
  /** @type {string | undefined} */
  #shown;
  #requests = 0;
  /** @type {Map<string, number>} */
  #places;

  /** @param {string} id */
  constructor(id) {
    this.element = byId(id);
    this.#places = new Map(recall(id, []));
    addEventListener("pagehide", () => {
      this.notePlace();
      keep(id, [...this.#places].slice(-PLACES));
    });
  }

  /**
   * Fills the pane, unless it already shows `key`. A slow reply never replaces a later one.
   * @type {(key: string, build: () => Promise<HTMLElement>) => void}
   */
  show(key, build) {
    if (key === this.#wanted) return this.#returnToPlace();
    const request = ++this.#requests;
    this.#wanted = key;
    this.element.ariaBusy = "true";
    this.ready = build()
      .catch(failure)
      .then((content) => (request === this.#requests ? this.#fill(key, content) : this.ready));
  }

  /** Makes the next `show` build its content anew. */
  outdate() {
    this.#wanted = undefined;
  }

  /** A hidden pane has no position, so this comes before anything that may hide it. */
  notePlace() {
    if (this.#shown === undefined || this.element.clientHeight === 0) return;
    this.#places.delete(this.#shown);
    this.#places.set(this.#shown, this.element.scrollTop);
  }

  /** @type {(key: string, content: HTMLElement) => void} */
  #fill(key, content) {
    const heldFocus = this.element.contains(document.activeElement);
    this.notePlace();
    this.element.replaceChildren(content);
    this.element.ariaBusy = null;
    this.#shown = key;
    this.#returnToPlace();
    if (heldFocus) this.element.focus();
  }

  #returnToPlace() {
    this.element.scrollTop = this.#places.get(this.#shown ?? "") ?? 0;
  }
}

export const listPane = new Pane("list");
export const detailPane = new Pane("detail");
