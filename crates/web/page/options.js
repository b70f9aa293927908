// The buttons that answer a group of the review queue. They are the group's own options, no more.

/** @import { Child } from "./dom.js" */
/** @import { Group, Item, Option } from "./replies.js" */

import { button, h } from "./dom.js";
import { rewordingForm } from "./forms.js";
import { actionButton } from "./writer.js";

/**
 * A key means the same in every group, and the sides of a conflict are kept by their numbers. As
 * on a terminal, `y` only ever takes a draft or advice, so a habit of pressing it confirms nothing.
 */
export const KEYS = {
  adopt: "y",
  "adopt-all": "a",
  confirm: "t",
  correct: "e",
  retract: "x",
  "retract-all": "X",
};

/**
 * The options that are not about one side of a conflict.
 * @param {Group} group
 * @param {string} key  Names the group, or its first claim alone.
 */
export function optionBar(group, key) {
  const isAboutOne = group.claims.length === 1 || key !== group.key;
  /** @param {Option} option */
  const fits = ({ choice }) =>
    isAboutOne ? choice !== "keep" : group.cause !== "conflict" && choice !== "correct";
  const buttons = group.options.filter(fits).map((option) => optionButton(group, key, option));
  const advised = group.options.find(({ name }) => name === group.recommended);
  const advice =
    advised &&
    group.cause !== "conflict" &&
    h("p", "why", `“${labelOf(group, advised)}” is recommended, as ${group.because}.`);
  return buttons.length > 0 && h("div", "", h("div", "actions", buttons), advice);
}

/** The button that keeps one side of a conflict. @type {(group: Group, key: string, side: Item) => Child} */
export function keepButton(group, key, side) {
  const option = group.options.find(({ version }) => version === side.id);
  const advice =
    option?.name === group.recommended && h("p", "why", `Recommended, as ${group.because}.`);
  return option && h("div", "actions", optionButton(group, key, option), advice);
}

/** @type {(label: string, shortcut?: string) => Child[]} */
export const withKey = (label, shortcut) => [
  h("span", "", label),
  shortcut && h("kbd", { "aria-hidden": "true" }, shortcut),
];

/** @type {(group: Group, key: string, option: Option) => HTMLElement} */
function optionButton(group, key, option) {
  const { name, choice } = option;
  // The options keep their order whichever side is open, so a number means one side.
  const number = String(group.options.indexOf(option) + 1);
  const own = choice === "keep" ? number : KEYS[/** @type {keyof typeof KEYS} */ (choice)];
  const isRecommended = name === group.recommended;
  const shortcuts = isRecommended ? [KEYS.adopt, own] : [own];
  const attributes = {
    class: isRecommended && "primary",
    title: option.label,
    "aria-keyshortcuts": shortcuts.join(" "),
  };
  const label = withKey(labelOf(group, option), shortcuts[0]);
  if (choice === "correct") return button(attributes, label, () => rewordingForm(group, key));
  return actionButton(attributes, label, [{ kind: "settlement", key, option: name }]);
}

/** The queue's own label, which may quote a whole text, is the button's tooltip. @type {(group: Group, option: Option) => string} */
function labelOf({ cause, claims }, { choice, label }) {
  const isSeveral = claims.length > 1 && cause !== "conflict";
  const hasDrafts = claims.some(({ advice }) => advice?.action === "correct");
  /** @type {Record<string, string>} */
  const labels = {
    adopt: hasDrafts ? `Take the draft${isSeveral ? "s" : ""}` : "Follow the new name",
    "adopt-all": "Take, and confirm dependents",
    confirm: isSeveral ? "All still true" : "Still true",
    correct: "Correct",
    retract: isSeveral ? "Retract all" : "Retract",
    "retract-all": "Retract with dependents",
    keep: "Keep this side",
  };
  return labels[choice] ?? label;
}
