// How a claim came about, as a graph. Versions run down the left, and a conflict forks them.
// Whatever is about a version, or depends on it, hangs off to its right.

/** @import { Claim, Entry, Lineage } from "./replies.js" */
/** @import { Edge, Vertex } from "./graph.js" */

import { h } from "./dom.js";
import { graph } from "./graph.js";
import {
  badge,
  byline,
  counted,
  excerpt,
  kindOf,
  meta,
  prose,
  row,
  shortId,
  tone,
} from "./parts.js";

/** A longer history starts folded to its latest entries. */
const SHOWN = 60;
const VERSIONS = ["claim", "correction", "retraction"];

/** @type {Record<string, string>} */
const CAUSES = { changed: "the world changed", wrong: "it was wrong" };

/** @type {(lineage: Lineage, shown?: number) => HTMLElement} */
export function lineageGraph(lineage, shown = SHOWN) {
  const { claim, dependents } = lineage;
  const history = claim.history.slice(-shown);
  const live = new Map([claim, ...claim.rivals].map((side) => [side.id, side.status]));
  const lanes = versionLanes(history.filter(({ kind }) => VERSIONS.includes(kind)));
  const aside = Math.max(0, ...lanes.values()) + 1;

  /** @type {Vertex[]} */
  const vertices = [];
  /** @type {Edge[]} */
  const edges = [];
  let latest = claim.claim;
  for (const entry of history) {
    const { id, replaces, about } = entry;
    const [lane, status] = [lanes.get(id), live.get(id)];
    const isVersion = lane !== undefined;
    const look = status ? tone(status) : isVersion ? "quiet hollow" : "accent small";
    vertices.push({ id, lane: lane ?? aside, look, content: step(entry, isVersion, status) });
    const parents = replaces ?? about ?? (isVersion ? [] : [latest]);
    edges.push(...parents.map((upper) => ({ upper, lower: id })));
    if (isVersion) latest = id;
  }

  for (const dependent of dependents.items) {
    const upper = dependent.depends?.find((id) => lanes.has(id));
    const look = `${tone(dependent.status)} hollow`;
    const content = dependentStep(dependent, upper !== undefined);
    // Just before the next version, so that it reads as part of the one it relied on.
    const own = vertices.findIndex(({ id }) => id === upper);
    const next = vertices.findIndex(({ id }, index) => own >= 0 && index > own && lanes.has(id));
    vertices.splice(next < 0 ? vertices.length : next, 0, {
      id: dependent.id,
      lane: aside,
      look,
      content,
    });
    if (upper) edges.push({ upper, lower: dependent.id, dashed: true });
  }

  const hidden = claim.history.length - history.length;
  const unfold = h("button", "", `Show ${counted(hidden, "earlier entry", "earlier entries")}`);
  const figure = h(
    "div",
    "lineage",
    hidden > 0 && unfold,
    graph(vertices, edges),
    dependents.more &&
      h("p", "notice", "More claims depend on it; holo show --json lists them all."),
  );
  unfold.onclick = () => figure.replaceWith(lineageGraph(lineage, Infinity));
  return figure;
}

/**
 * The first successor of a version takes over its lane; any other opens a new one.
 * @param {Entry[]} versions
 */
function versionLanes(versions) {
  /** @type {string[]} The last version in each lane. */
  const tips = [];
  return new Map(
    versions.map(({ id, replaces }) => {
      const inherited = tips.findIndex((tip) => replaces?.includes(tip));
      const lane = inherited < 0 ? tips.length : inherited;
      tips[lane] = id;
      return [id, lane];
    }),
  );
}

/** @type {(entry: Entry, isVersion: boolean, status?: string) => HTMLElement} */
function step(entry, isVersion, status) {
  const label = entry.kind === "claim" ? "original" : kindOf(entry);
  const cause = entry.kind === "correction" && CAUSES[entry.cause ?? ""];
  const standing = status ?? entry.verdict;
  return h(
    "div",
    isVersion && !status ? "step replaced" : "step",
    meta(h("b", "", label), standing && badge(standing), shortId(entry.id), ...byline(entry)),
    entry.text && prose(entry.text),
    entry.reason && h("p", "why", h("q", { dir: "auto" }, entry.reason), cause && ` · ${cause}`),
    entry.citations && meta("cites", ...entry.citations.map((cite) => h("code", "", cite))),
  );
}

/** @type {(dependent: Claim, attached: boolean) => HTMLElement} */
const dependentStep = ({ id, status, text }, attached) =>
  row(
    id,
    meta(h("b", "", attached ? "dependent" : "earlier dependent"), badge(status), shortId(id)),
    excerpt(text),
  );
