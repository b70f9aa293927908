// The tree of scopes, with how many claims each has and how many of those are in doubt.

/** @import { ScopeTree } from "./replies.js" */

import * as api from "./api.js";
import { h } from "./dom.js";
import { counted, empty, meta, tone } from "./parts.js";
import { to } from "./route.js";
import { keep, recall } from "./session.js";

const IN_DOUBT = ["unapproved", "conflicted", "stale", "unknown"];
/** A scope with more children starts closed. */
const OPEN_UP_TO = 8;

/** Those that the reader opened or closed. @type {Map<string, boolean>} */
const toggled = new Map(recall("scopes", []));

export async function scopeTree() {
  const root = await api.scopes();
  if (root.children.length === 0)
    return empty("No claim has a scope. holo remember --scope files one.");
  const unfiled = total(root) - root.children.reduce((sum, child) => sum + total(child), 0);
  return h(
    "div",
    "tree",
    branches(root),
    unfiled > 0 && h("p", "why", `${counted(unfiled, "claim")} with no scope`),
  );
}

/** @param {ScopeTree} scope */
const total = ({ claims }) => Object.values(claims).reduce((sum, count) => sum + count, 0);

/** @type {(scope: ScopeTree) => HTMLElement} */
const branches = ({ children }) => h("ul", "", children.map(branch));

/** Its children are drawn once it is opened. @param {ScopeTree} scope */
function branch(scope) {
  const { path, children } = scope;
  if (children.length === 0) return h("li", "leaf", label(scope));
  const details = h("details", "", h("summary", "", label(scope)));
  /** @param {boolean} isOpen */
  const show = (isOpen) => {
    details.open = isOpen;
    if (isOpen && details.childElementCount === 1) details.append(branches(scope));
  };
  show(toggled.get(path) ?? children.length <= OPEN_UP_TO);
  details.ontoggle = () => {
    show(details.open);
    keep("scopes", [...toggled.set(path, details.open)]);
  };
  return h("li", "", details);
}

/** @param {ScopeTree} tree */
function label(tree) {
  const { path: scope, claims } = tree;
  /** @param {string} status */
  const doubts = (status) =>
    h(
      "a",
      { class: `badge ${tone(status)}`, href: to({ view: "claims", scope, status }) },
      `${claims[status]} ${status}`,
    );
  const name = h(
    "a",
    { class: "name", dir: "auto", href: to({ view: "claims", scope }) },
    scope.split("/").at(-1),
  );
  return meta(
    name,
    counted(total(tree), "claim"),
    ...IN_DOUBT.filter((status) => claims[status]).map(doubts),
  );
}
