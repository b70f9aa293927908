// A group of the review queue: what changed, the claims that it made stale, and their drafts.

/** @import { Child } from "./dom.js" */
/** @import { Commit, EvidenceChange, Group, Item } from "./replies.js" */

import { diff, redline } from "./diff.js";
import { button, h } from "./dom.js";
import { draftedBadge } from "./draft.js";
import { keepButton, optionBar } from "./options.js";
import { badge, byline, counted, meta, prose, section, shortId, toRun } from "./parts.js";
import { vary } from "./route.js";
import { citationCard, lost, marks, otherReasons, sentence } from "./standing.js";

/** A longer list of claims starts folded. */
const SHOWN = 40;

const HAPPENED = {
  value: "changed",
  edited: "changed",
  renamed: "was renamed",
  removed: "is gone",
};

/** @param {Group} group */
export function groupDetail(group) {
  const { key, title, cause, claims, why } = group;
  const ids = claims.map(({ id }) => id.slice(0, 8)).join(" ");
  return h(
    "article",
    "group",
    meta(badge(claims[0].status), sizeOfGroup(group), ...why, draftedBadge(key)),
    h("h2", "", prose(titleOf(title))),
    optionBar(group, key),
    claims.length > 1 && h("p", "why", "To answer for one of them alone, open its id."),
    cause === "unapproved" &&
      toRun("To accept them, a person with a key runs:", `holo proposal approve ${ids}`),
    cause === "conflict" ? sides(group, key) : folded(claims, runs),
    dependentsOf(group),
  );
}

/** What the queue adds to the detail of one claim, which comes first in `group`. @param {Group} group */
export function adviceOn(group) {
  const [item] = group.claims;
  const commits = new Map(
    item.changes.flatMap(({ commit }) => (commit ? [[commit.id, commit]] : [])),
  );
  return [
    meta(draftedBadge(item.key), ...[...commits.values()].map(commitLine)),
    optionBar(group, item.key),
    item.advice?.action === "correct" && section("Draft", wording(item), meta(adviceNote(item))),
    group.cause === "conflict" && sides(group, item.key),
    dependentsOf(group),
  ];
}

/** @param {Group} group */
export const sizeOfGroup = ({ cause, claims, dependents }) =>
  counted(claims.length, cause === "conflict" ? "side" : "claim") +
  (dependents.length > 0 ? `, ${counted(dependents.length, "dependent")}` : "");

/** A title that starts with a word of holo's own gets a capital; a path keeps its case. @param {string} title */
export const titleOf = (title) =>
  title.replace(
    /^(commit \w+:|claim \w+ |expired$|in conflict$|arrived |could not )/,
    (opening) => opening[0].toUpperCase() + opening.slice(1),
  );

/** @type {(items: Item[], draw: (items: Item[]) => HTMLElement[]) => HTMLElement} */
function folded(items, draw) {
  const holder = h("div", "", draw(items.slice(0, SHOWN)));
  const label = `Show the other ${counted(items.length - SHOWN, "claim")}`;
  const unfold = button({ class: "more" }, label, () => holder.replaceChildren(...draw(items)));
  if (items.length > SHOWN) holder.append(unfold);
  return holder;
}

/** Each change once, with the claims that it made stale under it. @param {Item[]} items */
function runs(items) {
  /** @type {Map<string, Item[]>} */
  const byChanges = new Map();
  for (const item of items) {
    const changes = JSON.stringify(item.changes);
    byChanges.set(changes, [...(byChanges.get(changes) ?? []), item]);
  }
  return [...byChanges.values()].map((run) =>
    h("section", "run", run[0].changes.map(changeBlock), h("ul", "items", run.map(itemLine))),
  );
}

/** @param {EvidenceChange} change */
const changeBlock = ({ kind, place, was, now, commit }) =>
  h(
    "div",
    "cause",
    meta(
      h("span", "", h("code", "cite", place), ` ${HAPPENED[kind]}`),
      commit && commitLine(commit),
    ),
    now === null ? !place.startsWith(was) && lost(was) : diff(was, now),
  );

/** @param {Commit} commit */
const commitLine = ({ id, date, subject }) =>
  h("span", "commit", shortId(id), ` ${date} `, h("q", { dir: "auto" }, subject));

/** @param {Item} item */
function itemLine(item) {
  const unchecked = item.citations.filter(({ status }) => status === "unknown");
  return h(
    "li",
    "",
    h(
      "div",
      "",
      wording(item),
      otherReasons(item).map((reason) => sentence(reason)),
      unchecked.map(({ cite, why }) => h("p", "why", h("code", "", cite), `: ${why}`)),
    ),
    meta(adviceNote(item), draftedBadge(item.key), ...marks(item), openLink(item)),
  );
}

/** @param {Item} item */
const wording = ({ text, advice }) =>
  advice?.action === "correct" && text ? redline(text, advice.text) : prose(text);

/** @type {(item: Item) => Child} */
function adviceNote({ advice }) {
  if (advice?.action === "correct" && advice.proposal) {
    return h("a", { href: vary({ id: advice.proposal }) }, "waits as a proposal");
  }
  if (advice?.action === "follow") return "keeps its text";
  const isDoubtful = advice?.action === "correct" && !advice.certain;
  return isDoubtful && h("span", "badge doubt", "read it first");
}

/** @param {Item} item */
const openLink = ({ id }) =>
  h("a", { class: "aside", href: vary({ id }), title: "Open it, to answer it alone" }, shortId(id));

/** @type {(group: Group, key: string) => HTMLElement} */
function sides(group, key) {
  /** @param {Item} side */
  const card = (side) =>
    h(
      "li",
      "card side",
      meta(side.withdraws && h("b", "", "withdraws"), ...byline(side), openLink(side)),
      prose(side.text),
      side.citations.length > 0 &&
        h(
          "ul",
          "cards",
          side.citations.map((citation) => citationCard(citation, side)),
        ),
      keepButton(group, key, side),
    );
  return section("Sides", h("ul", "cards", group.claims.map(card)));
}

/** @param {Group} group */
const dependentsOf = ({ dependents }) =>
  dependents.length > 0 &&
  section(
    "Stale only because they depend on those",
    folded(dependents, (items) => [h("ul", "items", items.map(dependentLine))]),
  );

/** Its reasons would only repeat what is shown above it. @param {Item} item */
const dependentLine = (item) => itemLine({ ...item, reasons: [] });
