// Building elements. A string only ever becomes a text node, so stored text stays text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** Controls, direction overrides and tag characters: a model reads them, and a person cannot. */
const UNSEEN = /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes  A string is the class.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  assign(element, typeof attributes === "string" ? { class: attributes || null } : attributes);
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? reveal(child) : child);
  }
  return element;
}

/** @type {(tag: string, attributes: Attributes) => SVGElement} */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  return element;
}

/**
 * A button that acts once for a double click: by the second, another may have taken its place.
 * @type {(attributes: Attributes, label: Child | Child[], act: () => void) => HTMLButtonElement}
 */
export function button(attributes, label, act) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.onclick = ({ detail: clicks }) => clicks < 2 && act();
  return element;
}

/** An element that `index.html` is known to have. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {{message: string}} error */
export const failure = (error) => h("p", { class: "notice bad", role: "alert" }, error.message);

/**
 * An element that fills in when `content` arrives, so that a slow part holds up nothing else.
 * @param {Promise<Child | Child[]>} content
 */
export function later(content) {
  const holder = h("div", { "aria-busy": "true" });
  content.catch(failure).then((children) => holder.replaceWith(h("div", "", children)));
  return holder;
}

/** @type {(element: Element, attributes: Attributes) => void} */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @param {string} text */
function reveal(text) {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}
