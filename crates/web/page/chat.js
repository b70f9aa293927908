// The chat: a conversation's turns, and the box to ask in.

/** @import { Route } from "./route.js" */

import * as api from "./api.js";
import { failure, h } from "./dom.js";
import { empty, toRun } from "./parts.js";
import { to } from "./route.js";
import { refresh } from "./survey.js";
import { answered, underWay } from "./turn.js";

const MAIN = "main";

/**
 * What outlives a redrawing of the view, by conversation, so that a look at another view loses
 * neither a half-typed question nor an answer under way.
 * @type {Map<string, Composer>}
 */
const composers = new Map();

/** @type {(route: Route) => Promise<HTMLElement>} */
export async function chat({ conversation = MAIN }) {
  const composer = composers.get(conversation) ?? new Composer(conversation);
  composers.set(conversation, composer);
  const { model, conversations, turns, unreadable } = await api.history(conversation);
  composer.turns.replaceChildren(...turns.map(answered));
  if (unreadable) {
    composer.turns.append(
      failure(unreadable),
      empty("Forget deletes it, so that it can start anew."),
    );
  } else if (turns.length === 0 && model) {
    composer.turns.append(empty("Ask about the memory. Each answer shows the claims behind it."));
  }
  composer.note.textContent = `The model (${model}) can search, read and draft, but not write.`;
  return h(
    "div",
    "chat",
    header(conversation, conversations),
    h("div", "scroll", h("div", { class: "turns", role: "log" }, composer.turns, composer.latest)),
    model ? !unreadable && composer.form : noModel(),
  );
}

class Composer {
  turns = h("div", "");
  /** The turn under way, or why the last one failed. */
  latest = h("div", "");
  note = h("small", "");
  #box = h("textarea", {
    rows: 1,
    dir: "auto",
    "aria-label": "Question",
    placeholder: "Ask a question",
  });
  #button = h("button", "primary", "Ask");
  form = h("form", "composer", this.#box, this.#button, this.note);
  /** @type {AbortController | undefined} */
  #asking;

  /** @param {string} conversation */
  constructor(conversation) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (this.#asking) this.#asking.abort();
      else if (this.#box.value.trim()) this.#ask(conversation, this.#box.value.trim());
    };
    this.#box.onkeydown = (event) => {
      if (event.key === "Escape") this.#box.blur();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (!this.#asking) this.form.requestSubmit();
    };
  }

  /** @type {(conversation: string, question: string) => Promise<void>} */
  async #ask(conversation, question) {
    const { signal } = (this.#asking = new AbortController());
    const { element, advance } = underWay(question);
    [this.#box.value, this.#button.textContent] = ["", "Stop"];
    this.turns.querySelector(".empty")?.remove();
    this.latest.replaceChildren(element);
    element.scrollIntoView({ block: "end" });
    try {
      this.turns.append(answered(await api.ask({ conversation, question }, signal, advance)));
      this.latest.replaceChildren();
    } catch (error) {
      // What was streamed is no answer, and the server has kept none of it.
      const stopped = signal.aborted && h("p", "notice", "Stopped.");
      this.latest.replaceChildren(stopped || failure(/** @type {Error} */ (error)));
      this.#box.value ||= question;
    }
    [this.#asking, this.#button.textContent] = [undefined, "Ask"];
  }
}

/** @type {(open: string, names: string[]) => HTMLElement} */
function header(open, names) {
  /** @param {string} conversation */
  const href = (conversation) => to({ view: "chat", conversation });
  const chips = [...new Set([MAIN, ...names, open])].map((name) =>
    h(
      "a",
      { class: "chip accent", href: href(name), "aria-current": name === open && "true" },
      name,
    ),
  );
  const name = h("input", {
    "aria-label": "New conversation",
    placeholder: "New conversation",
    pattern: "[a-z0-9_\\-]{1,48}",
    title: "Lowercase letters, digits, - and _",
    required: true,
  });
  const [start, forget] = [h("form", "", name), h("button", "", "Forget")];
  start.onsubmit = (event) => {
    event.preventDefault();
    location.assign(href(name.value));
  };
  forget.onclick = async () => {
    if (!confirm(`Delete the conversation ${open}?`)) return;
    await api
      .forget(open)
      .then(refresh, (error) => composers.get(open)?.latest.replaceChildren(failure(error)));
  };
  const list = h("nav", { class: "filters", "aria-label": "Conversations" }, chips);
  return h("header", "", list, start, forget);
}

const noModel = () =>
  toRun(
    "Search and drafts need no model. To ask questions, start the page with one:",
    "holo serve --model NAME",
  );
